package rpc

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
)

// A PieceName is the fields pieces and betza of an item.
type PieceName struct{ Pieces, Betza string }

// A Draft is a SolveBatchRequest being written, for items of one kind. Its items
// are set by place, so that Frame may read some while later ones are being set.
type Draft struct {
	Kind       chess.Kind
	WithRoute  bool
	Sized      bool   // each item has an empty board of its own
	Board      []byte // or else this encoded Board, if not nil, is that of them all
	Dictionary []PieceName

	indexes [MaxDraftItems]byte
	numbers [numberColumns][8*MaxDraftItems + 320]byte // staggered, so that they do not compete for cache lines
}

// The capacity of a Draft. Its dictionary has the indexes that take one byte.
const (
	MaxDraftItems  = 8192
	MaxDraftPieces = 128
)

// MaxDraftItemBytes bounds what an item adds to a draft as columns, and as a row
// without its piece's name. MaxDraftNameBytes bounds what a name adds.
const (
	MaxDraftItemBytes = 88
	MaxDraftNameBytes = chess.MaxPieceBytes + 16
)

// The setters are small enough to be inlined, and i must be below MaxDraftItems.

// SetPiece sets item i's piece, as an index into the dictionary.
func (d *Draft) SetPiece(i uint, index byte) { d.indexes[i%MaxDraftItems] = index }

// SetFrom sets where item i's piece starts.
func (d *Draft) SetFrom(i uint, row, column int64) { d.put(fromRow, i, row, column) }

// SetTo sets item i's pawn or target.
func (d *Draft) SetTo(i uint, row, column int64) { d.put(toRow, i, row, column) }

// SetSize sets the size of item i's board.
func (d *Draft) SetSize(i uint, rows, columns int64) { d.put(sizeRows, i, rows, columns) }

func (d *Draft) put(column int, i uint, first, second int64) {
	binary.LittleEndian.PutUint64(d.numbers[column][i%MaxDraftItems*8:], uint64(first))
	binary.LittleEndian.PutUint64(d.numbers[column+1][i%MaxDraftItems*8:], uint64(second))
}

// Frame returns the request for the first so many items: as columns, unless routes need rows.
func (d *Draft) Frame(items int, buffer *Buffer) *Frame {
	c := columns{rawIndexes: d.indexes[:items]}
	for column := range c.numbers {
		if column < sizeRows || d.Sized {
			c.numbers[column] = d.numbers[column][:8*items]
		}
	}
	if d.WithRoute {
		return newFrame(buffer, len(d.Board)+MaxDraftItemBytes*items, func(b []byte) []byte { return d.appendRows(b, &c) })
	}

	var dictionary []byte
	for _, name := range d.Dictionary {
		b, start := begin(dictionary, columnsDictionary)
		dictionary = end(appendBytes(appendBytes(b, piecePieces, name.Pieces), pieceBetza, name.Betza), start)
	}
	size := len(dictionary) + sizeOfBytes(c.rawIndexes)
	for _, numbers := range c.numbers {
		size += sizeOfBytes(numbers)
	}
	return newFrame(buffer, len(d.Board)+size+16, func(b []byte) []byte {
		b = appendVarint(appendBytes(b, chunkBoard, d.Board), chunkColumns[d.Kind], uint64(size))
		b = appendBytes(append(b, dictionary...), columnsPieceIndex|delimited, c.rawIndexes)
		for column, numbers := range c.numbers {
			b = appendBytes(b, tag(columnsFirstNumber+column)<<3|delimited, numbers)
		}
		return b
	})
}

func (d *Draft) appendRows(b []byte, c *columns) []byte {
	b = appendBytes(appendVarint(b, chunkWithRoute, 1), chunkBoard, d.Board)
	l := &itemLayouts[d.Kind]
	for i, index := range c.rawIndexes {
		var start int
		b, start = begin(b, chunkRows[d.Kind])
		b = appendBytes(appendBytes(b, l.pieces, d.Dictionary[index].Pieces), l.betza, d.Dictionary[index].Betza)
		b = appendSquare(b, l.from, chess.Square{Row: c.number(fromRow, i), Column: c.number(fromColumn, i)})
		b = appendSquare(b, l.to, chess.Square{Row: c.number(toRow, i), Column: c.number(toColumn, i)})
		if d.Sized {
			var boardStart int
			b, boardStart = begin(b, l.board)
			b = appendVarint(b, boardRows, uint64(c.number(sizeRows, i)))
			b = end(appendVarint(b, boardColumns, uint64(c.number(sizeColumns, i))), boardStart)
		}
		b = end(b, start)
	}
	return b
}
