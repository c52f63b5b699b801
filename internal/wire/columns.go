package wire

import (
	"cmp"
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/fault"
)

// MaxDictionaryEntries bounds the pieces that one set of columns may name.
const MaxDictionaryEntries = 256

// columns is a GameColumns or a QueryColumns, which have the same field numbers.
type columns struct {
	dictionary []piece
	rawIndexes []byte // varints
	indexes    []uint32
	numbers    [numberColumns][]byte // read in place
}

func columnsPath(kind chess.Kind) string { return [...]string{"game_columns", "query_columns"}[kind] }

func (c *columns) len() int { return len(c.numbers[fromRow]) / 8 }

func (c *columns) merge(message []byte, kind chess.Kind, d *decoder) *fault.Error {
	for f := (fields{rest: message}); f.next(); {
		column, wireType := f.tag>>3-columnsFirstNumber, f.tag&typeMask
		switch {
		case f.tag == columnsDictionary:
			if len(c.dictionary) == MaxDictionaryEntries {
				return fault.New(fault.LimitExceeded, columnsPath(kind)+".dictionary", "has more than max_dictionary_entries, %d", MaxDictionaryEntries)
			}
			c.dictionary = append(c.dictionary, dictionaryEntry(f.bytes, kind, d))
		case f.tag == columnsPieceIndex|delimited, f.tag == columnsPieceIndex|varint:
			if len(f.bytes) > 0 && f.bytes[len(f.bytes)-1] >= 0x80 {
				return malformed(columnsPath(kind))
			}
			c.rawIndexes = extend(c.rawIndexes, f.bytes)
		case column < numberColumns && (wireType == delimited || wireType == fixed64):
			if len(f.bytes)%8 != 0 {
				return malformed(columnsPath(kind))
			}
			c.numbers[column] = extend(c.numbers[column], f.bytes)
		default:
			return f.unknown(columnsPath(kind))
		}
	}
	return nil
}

// extend copies only if a column comes in several parts, which protobuf allows.
func extend(column, part []byte) []byte {
	if column == nil {
		return part[:len(part):len(part)]
	}
	return append(column, part...)
}

func dictionaryEntry(message []byte, kind chess.Kind, d *decoder) piece {
	var letters, notation []byte
	for f := (fields{rest: message}); f.next(); {
		switch f.tag {
		case piecePieces:
			letters = f.bytes
		case pieceBetza:
			notation = f.bytes
		default:
			return piece{err: f.unknown("dictionary")}
		}
	}
	return d.piece(kind, letters, notation)
}

// finish checks that the columns have one length, and reads the piece indexes.
func (c *columns) finish(kind chess.Kind, d *decoder) *fault.Error {
	sized := len(c.numbers[sizeRows])+len(c.numbers[sizeColumns]) > 0
	for column, numbers := range c.numbers {
		if len(numbers) != 8*c.len() && (column < sizeRows || sized) {
			from, to := kind.FromField(), kind.ToField()
			names := [numberColumns]string{from + "_row", from + "_column", to + "_row", to + "_column", "board_rows", "board_columns"}
			return c.unequal(kind, names[column], len(numbers)/8)
		}
	}
	if len(c.dictionary) == 0 && c.len() > 0 {
		c.dictionary = append(c.dictionary, d.piece(kind, nil, nil))
	}

	count, indexes := 0, c.indexes
	for rest := c.rawIndexes; len(rest) > 0; count++ {
		index, n := uint64(rest[0]), 1
		if index >= 0x80 {
			if index, n = protowire.ConsumeVarint(rest); n < 0 {
				return malformed(columnsPath(kind))
			}
		}
		if rest = rest[n:]; count < c.len() {
			indexes = append(indexes, uint32(index))
		}
	}
	if c.indexes = indexes; count != c.len() && (count > 0 || len(c.dictionary) > 1) {
		return c.unequal(kind, "piece_index", count)
	}
	return nil
}

func (c *columns) unequal(kind chess.Kind, name string, length int) *fault.Error {
	return fault.New(fault.Malformed, join(columnsPath(kind), name),
		"has %d values, but %s_row has %d: columns must have one length", length, kind.FromField(), c.len())
}

func (c *columns) number(column, i int) int64 { return number(c.numbers[column], i) }

func number(column []byte, i int) int64 {
	return int64(binary.LittleEndian.Uint64(column[8*i : 8*i+8]))
}

func (c *columns) read(first int, block []Item, kind chess.Kind, d *decoder) {
	fromRows, fromColumns, toRows, toColumns := c.numbers[fromRow], c.numbers[fromColumn], c.numbers[toRow], c.numbers[toColumn]
	for i := range block {
		item, at := &block[i], first+i
		var index uint32
		if at < len(c.indexes) {
			index = c.indexes[at]
		}
		if uint(index) >= uint(len(c.dictionary)) {
			item.Question, item.Err = nil, fault.New(fault.OutOfRange, "piece_index", "%d is past the end of the dictionary", index)
			continue
		}
		p, s, err := c.dictionary[index], &item.setup, d.sharedBoardErr
		s.Kind, s.Piece, s.Board = kind, p.Piece, d.sharedBoard
		s.From = chess.Square{Row: number(fromRows, at), Column: number(fromColumns, at)}
		s.To = chess.Square{Row: number(toRows, at), Column: number(toColumns, at)}
		if len(c.numbers[sizeRows]) > 0 {
			s.Board, err = chess.NewBoard(c.number(sizeRows, at), c.number(sizeColumns, at))
		}
		if p.err != nil || err != nil {
			item.Question, item.Err = nil, cmp.Or(p.err, err)
			continue
		}
		item.Question, item.Err = s.Check()
	}
}
