package rpc

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// MaxDictionaryEntries bounds the pieces that one set of columns may name.
const MaxDictionaryEntries = 256

// columns is a GameColumns or a QueryColumns, which have the same field numbers.
type columns struct {
	dictionary  []piece
	rawIndexes  []byte                // varints, read in place if each is one byte
	wideIndexes []uint32              // and otherwise decoded
	numbers     [numberColumns][]byte // read in place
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
		return slices.Clip(part)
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

	count := 0
	for _, b := range c.rawIndexes {
		count += int(^b >> 7) // a varint ends at each byte whose top bit is clear
	}
	if count != c.len() && (count > 0 || len(c.dictionary) > 1) {
		return c.unequal(kind, "piece_index", count)
	}
	for rest := c.rawIndexes; count < len(c.rawIndexes) && len(rest) > 0; {
		index, n := protowire.ConsumeVarint(rest)
		if n < 0 {
			return malformed(columnsPath(kind))
		}
		c.wideIndexes, rest = append(c.wideIndexes, uint32(index)), rest[n:]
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
	// A field at a time: each loop is then a few instructions that stay in registers.
	for i := range block {
		block[i].setup.Kind, block[i].setup.Board, block[i].Err = kind, d.sharedBoard, d.sharedBoardErr
	}
	for i, rows, columns := 0, c.numbers[fromRow], c.numbers[fromColumn]; i < len(block); i++ {
		block[i].setup.From = chess.Square{Row: number(rows, first+i), Column: number(columns, first+i)}
	}
	for i, rows, columns := 0, c.numbers[toRow], c.numbers[toColumn]; i < len(block); i++ {
		block[i].setup.To = chess.Square{Row: number(rows, first+i), Column: number(columns, first+i)}
	}
	for i, rows, columns := 0, c.numbers[sizeRows], c.numbers[sizeColumns]; i < len(block) && len(rows) > 0; i++ {
		block[i].setup.Board, block[i].Err = chess.NewBoard(number(rows, first+i), number(columns, first+i))
	}
	for i, narrow, wide, dictionary := 0, c.rawIndexes, c.wideIndexes, c.dictionary; i < len(block); i++ {
		var index uint32
		if len(wide) > 0 {
			index = wide[first+i]
		} else if len(narrow) > 0 {
			index = uint32(narrow[first+i])
		}
		if uint(index) >= uint(len(dictionary)) {
			block[i].Err = fault.New(fault.OutOfRange, "piece_index", "%d is past the end of the dictionary", index)
		} else if p := dictionary[index]; p.err != nil {
			block[i].Err = p.err
		} else {
			block[i].setup.Piece = p.Piece
		}
	}
	for i := range block {
		if item := &block[i]; item.Err == nil {
			item.Question, item.Err = item.setup.Check()
		} else {
			item.Question = nil
		}
	}
}
