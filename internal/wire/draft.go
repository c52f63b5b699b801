package wire

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
)

// A PieceName is the fields pieces and betza of an item.
type PieceName struct{ Pieces, Betza string }

// A Draft is a SolveBatchRequest being written, for items of one kind. They all
// have sizes, or none does. It can be reused.
type Draft struct {
	Kind      chess.Kind
	WithRoute bool
	Board     []byte // the encoded Board of items that have no size, or nil

	dictionary []PieceName
	indexes    []byte
	numbers    [numberColumns][]byte
}

// MaxDraftPieces is the size of a draft's dictionary: the indexes that take one byte.
const MaxDraftPieces = 128

// MaxDraftItemBytes bounds what an item adds to a draft as columns, and as a row
// without its piece's name. MaxDraftNameBytes bounds what a name adds.
const (
	MaxDraftItemBytes = 88
	MaxDraftNameBytes = chess.MaxPieceBytes + 16
)

// Len returns the number of items.
func (d *Draft) Len() int { return len(d.indexes) }

// Pieces returns the size of the dictionary.
func (d *Draft) Pieces() int { return len(d.dictionary) }

// Define adds a piece to the dictionary, and returns its index.
func (d *Draft) Define(name PieceName) byte {
	d.dictionary = append(d.dictionary, name)
	return byte(len(d.dictionary) - 1)
}

// Add adds an item.
func (d *Draft) Add(piece byte, from, to chess.Square) {
	d.indexes = append(d.indexes, piece)
	d.put(fromRow, from.Row)
	d.put(fromColumn, from.Column)
	d.put(toRow, to.Row)
	d.put(toColumn, to.Column)
}

// AddSize gives the last item an empty board of its own.
func (d *Draft) AddSize(rows, columns int64) {
	d.put(sizeRows, rows)
	d.put(sizeColumns, columns)
}

func (d *Draft) put(column int, n int64) {
	d.numbers[column] = binary.LittleEndian.AppendUint64(d.numbers[column], uint64(n))
}

// Take returns the request, as columns unless routes need rows, and empties d.
func (d *Draft) Take() *Frame {
	var frame *Frame
	if d.WithRoute {
		frame = newFrame(len(d.Board)+MaxDraftItemBytes*d.Len(), d.appendRows)
	} else {
		frame = d.columnsFrame()
	}
	d.dictionary, d.indexes = d.dictionary[:0], d.indexes[:0]
	for column := range d.numbers {
		d.numbers[column] = d.numbers[column][:0]
	}
	return frame
}

func (d *Draft) columnsFrame() *Frame {
	var dictionary []byte
	for _, name := range d.dictionary {
		b, start := begin(dictionary, columnsDictionary)
		dictionary = end(appendBytes(appendBytes(b, piecePieces, name.Pieces), pieceBetza, name.Betza), start)
	}
	size := len(dictionary) + sizeOfBytes(d.indexes)
	for _, numbers := range d.numbers {
		size += sizeOfBytes(numbers)
	}
	return newFrame(len(d.Board)+size+16, func(b []byte) []byte {
		b = appendVarint(appendBytes(b, chunkBoard, d.Board), chunkColumns[d.Kind], uint64(size))
		b = appendBytes(append(b, dictionary...), columnsPieceIndex|delimited, d.indexes)
		for column, numbers := range d.numbers {
			b = appendBytes(b, tag(columnsFirstNumber+column)<<3|delimited, numbers)
		}
		return b
	})
}

func (d *Draft) appendRows(b []byte) []byte {
	b = appendBytes(appendVarint(b, chunkWithRoute, 1), chunkBoard, d.Board)
	l, c := &itemLayouts[d.Kind], columns{numbers: d.numbers}
	for i, index := range d.indexes {
		var start int
		b, start = begin(b, chunkRows[d.Kind])
		b = appendBytes(appendBytes(b, l.pieces, d.dictionary[index].Pieces), l.betza, d.dictionary[index].Betza)
		b = appendSquare(b, l.from, chess.Square{Row: c.number(fromRow, i), Column: c.number(fromColumn, i)})
		b = appendSquare(b, l.to, chess.Square{Row: c.number(toRow, i), Column: c.number(toColumn, i)})
		if len(d.numbers[sizeRows]) > 0 {
			var boardStart int
			b, boardStart = begin(b, l.board)
			b = appendVarint(b, boardRows, uint64(c.number(sizeRows, i)))
			b = end(appendVarint(b, boardColumns, uint64(c.number(sizeColumns, i))), boardStart)
		}
		b = end(b, start)
	}
	return b
}
