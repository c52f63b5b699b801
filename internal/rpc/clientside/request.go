// Package clientside is the client's codec for SolveBatch. A [RequestBuilder] writes
// a request, and [ReadAnswers] reads a response.
//
// The codec is written by hand because the generated code allocates several times for
// each item, which costs more than most items take to solve. It handles only the usual
// results by itself, and passes any other to the generated code. Fuzz tests compare the two.
package clientside

import (
	"encoding/binary"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/rpc"
)

// A RequestBuilder collects items of one kind for a SolveBatchRequest. Either they
// are all on Board, or each has an empty board of its own size.
//
// It keeps the items as columns that are already encoded, so a request is little more than a copy
// of them. It can write the request for the items from any index on, as a resumed chunk needs.
type RequestBuilder struct {
	Kind    chess.Kind
	Options chess.Options

	// Board has encoded Board messages, which protobuf merges into one. It is empty if the request has no board.
	Board [][]byte

	// Dictionary has the pieces that the items refer to by index.
	Dictionary []piecename.Name

	indexes  []byte                    // indexes has each item's index in Dictionary.
	numbers  [rpc.NumberColumns][]byte // Each column has eight bytes for every item that indexes has capacity for.
	hasSizes bool
}

// These bounds let a caller keep a request within a server's limits.
const (
	// MaxPieces is the most pieces in a dictionary. Each index is then a varint of one byte.
	MaxPieces = 128

	// MaxItemBytes bounds the size of an item, in columns or as a row without its piece's name.
	MaxItemBytes = 88

	// MaxNameBytes bounds the size of a piece's name, in a dictionary or in a row.
	MaxNameBytes = chess.MaxPieceBytes + 16
)

// Reset empties r, and keeps its buffers.
func (r *RequestBuilder) Reset() {
	clear(r.Dictionary)
	r.Board, r.Dictionary, r.indexes = nil, r.Dictionary[:0], r.indexes[:0]
	r.hasSizes = false
}

// Len returns the number of items.
func (r *RequestBuilder) Len() int { return len(r.indexes) }

// Add adds an item whose piece has the given index in the dictionary.
func (r *RequestBuilder) Add(piece byte, from, to chess.Square) {
	i := r.Len()
	if i == cap(r.indexes) {
		r.grow(max(8, i))
	}
	r.indexes = append(r.indexes, piece)
	r.set(rpc.FromRow, i, from.Row)
	r.set(rpc.FromColumn, i, from.Column)
	r.set(rpc.ToRow, i, to.Row)
	r.set(rpc.ToColumn, i, to.Column)
}

// AddSize gives the last item an empty board of its own. Either every item must have one, or none.
func (r *RequestBuilder) AddSize(rows, columns int64) {
	r.hasSizes = true
	r.set(rpc.SizeRows, r.Len()-1, rows)
	r.set(rpc.SizeColumns, r.Len()-1, columns)
}

// SetColumns gives an empty builder all its items. If there are no indexes, all have the first piece.
func (r *RequestBuilder) SetColumns(indexes []byte, numbers [rpc.NumberColumns][]int64) {
	items := len(numbers[rpc.FromRow])
	if items > cap(r.indexes) {
		r.grow(items)
	}
	r.indexes = r.indexes[:items]
	clear(r.indexes[copy(r.indexes, indexes):])
	r.hasSizes = len(numbers[rpc.SizeRows]) > 0
	for column, numbers := range numbers {
		encoded := r.numbers[column]
		for i, n := range numbers {
			binary.LittleEndian.PutUint64(encoded[8*i:8*i+8], uint64(n))
		}
	}
}

// grow makes room for more items in all the columns at once, so that Add has only one capacity to check.
func (r *RequestBuilder) grow(items int) {
	r.indexes = slices.Grow(r.indexes, items)
	for column, numbers := range r.numbers {
		r.numbers[column] = make([]byte, 8*cap(r.indexes))
		copy(r.numbers[column], numbers)
	}
}

func (r *RequestBuilder) set(column, i int, n int64) {
	binary.LittleEndian.PutUint64(r.numbers[column][8*i:8*i+8], uint64(n))
}

// Frame returns the request for the items from first on: as columns, unless routes need rows.
func (r *RequestBuilder) Frame(first int) *rpc.Frame {
	if r.Options.Route {
		size := BoardBytes(r.Board) + MaxItemBytes*(r.Len()-first)
		return rpc.NewFrame(size, func(b []byte) []byte { return r.appendRows(b, first) })
	}

	// The columns are measured first, so that the long ones are written once, in their final place.
	dictionary := r.appendDictionary(nil)
	size := len(dictionary) + rpc.SizeOfBytes(rpc.ColumnsPieceIndex, r.indexes[first:])
	for column, t := range rpc.ColumnTags {
		size += rpc.SizeOfBytes(t, r.column(column, first))
	}
	const tagsAndLengths = 16
	return rpc.NewFrame(BoardBytes(r.Board)+size+tagsAndLengths, func(b []byte) []byte {
		b = r.appendBoard(b)
		b = rpc.AppendVarint(b, rpc.TagsOf[r.Kind].Columns, uint64(size))
		b = append(b, dictionary...)
		b = rpc.AppendBytes(b, rpc.ColumnsPieceIndex, r.indexes[first:])
		for column, t := range rpc.ColumnTags {
			b = rpc.AppendBytes(b, t, r.column(column, first))
		}
		return b
	})
}

// column returns a column from item first on, or nil if it is not in use.
func (r *RequestBuilder) column(column, first int) []byte {
	if column >= rpc.SizeRows && !r.hasSizes {
		return nil
	}
	return r.numbers[column][8*first : 8*r.Len()]
}

// BoardBytes returns how much of a request the parts of a board take.
func BoardBytes(parts [][]byte) (bytes int) {
	for _, part := range parts {
		bytes += rpc.SizeOfBytes(rpc.RequestBoard, part)
	}
	return bytes
}

func (r *RequestBuilder) appendBoard(b []byte) []byte {
	for _, part := range r.Board {
		b = rpc.AppendBytes(b, rpc.RequestBoard, part)
	}
	return b
}

func (r *RequestBuilder) appendDictionary(b []byte) []byte {
	for _, name := range r.Dictionary {
		var start int
		b, start = rpc.BeginMessage(b, rpc.ColumnsDictionary)
		b = rpc.AppendBytes(b, rpc.PiecePieces, name.Pieces)
		b = rpc.AppendBytes(b, rpc.PieceBetza, name.Betza)
		b = rpc.EndMessage(b, start)
	}
	return b
}

func (r *RequestBuilder) appendRows(b []byte, first int) []byte {
	b = rpc.AppendVarint(b, rpc.RequestWithRoute, 1)
	b = r.appendBoard(b)
	for i := first; i < r.Len(); i++ {
		b = r.appendRow(b, i)
	}
	return b
}

func (r *RequestBuilder) appendRow(b []byte, i int) []byte {
	tags, name := &rpc.TagsOf[r.Kind], r.Dictionary[r.indexes[i]]
	number := func(column int) int64 { return rpc.NumberAt(r.numbers[column], i) }

	b, start := rpc.BeginMessage(b, tags.Rows)
	b = rpc.AppendBytes(b, tags.Pieces, name.Pieces)
	b = rpc.AppendBytes(b, tags.Betza, name.Betza)
	b = rpc.AppendSquare(b, tags.From, number(rpc.FromRow), number(rpc.FromColumn))
	b = rpc.AppendSquare(b, tags.To, number(rpc.ToRow), number(rpc.ToColumn))
	if r.hasSizes {
		var boardStart int
		b, boardStart = rpc.BeginMessage(b, tags.Board)
		b = rpc.AppendVarint(b, rpc.BoardRows, uint64(number(rpc.SizeRows)))
		b = rpc.AppendVarint(b, rpc.BoardColumns, uint64(number(rpc.SizeColumns)))
		b = rpc.EndMessage(b, boardStart)
	}
	return rpc.EndMessage(b, start)
}
