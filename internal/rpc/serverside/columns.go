package serverside

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/rpc"
)

// columns is a GameColumns or a QueryColumns. Its numbers are read where they lie in the message.
type columns struct {
	kind      chess.Kind
	converter *rpc.Converter

	dictionary   []dictionaryEntry
	indexVarints []byte   // piece_index as it came
	indexes      []uint32 // and decoded, by finish
	numbers      [rpc.NumberColumns][]byte
}

// A dictionaryEntry is a piece, or the error of each item that refers to it.
type dictionaryEntry struct {
	piece *chess.Piece
	set   chess.Set // that moves as the piece does, or 0
	err   *fault.Error
}

func (c *columns) reset(kind chess.Kind, converter *rpc.Converter) {
	clear(c.dictionary)
	*c = columns{kind: kind, converter: converter, dictionary: c.dictionary[:0], indexes: c.indexes[:0]}
}

func (c *columns) Kind() chess.Kind { return c.kind }

func (c *columns) Len() int { return len(c.numbers[rpc.FromRow]) / 8 }

func (c *columns) path() string { return c.kind.String() + "_columns" }

// merge adds a message to what is there, as protobuf does when a field comes twice.
func (c *columns) merge(message []byte) *fault.Error {
	for f := rpc.FieldsOf(message); f.Next(); {
		column := slices.IndexFunc(rpc.ColumnTags[:], func(t rpc.Tag) bool { return f.Tag == t || f.Tag == t.As(rpc.Fixed64) })
		switch {
		case f.Tag == rpc.ColumnsDictionary:
			if len(c.dictionary) == rpc.MaxDictionaryEntries {
				return fault.New(fault.LimitExceeded, c.path()+".dictionary", "has more than max_dictionary_entries, %d", rpc.MaxDictionaryEntries)
			}
			c.dictionary = append(c.dictionary, c.readEntry(f.Bytes))
		case f.Tag == rpc.ColumnsPieceIndex, f.Tag == rpc.ColumnsPieceIndex.As(rpc.Varint):
			if endsMidVarint := len(f.Bytes) > 0 && f.Bytes[len(f.Bytes)-1] >= 0x80; endsMidVarint {
				return rpc.UnknownField(c.path(), rpc.Unreadable)
			}
			c.indexVarints = rpc.Join(c.indexVarints, f.Bytes)
		case column < 0:
			return rpc.UnknownField(c.path(), f.Tag)
		case len(f.Bytes)%8 != 0:
			return rpc.UnknownField(c.path(), rpc.Unreadable)
		default:
			c.numbers[column] = rpc.Join(c.numbers[column], f.Bytes)
		}
	}
	return nil
}

func (c *columns) readEntry(message []byte) dictionaryEntry {
	var name piecename.Name
	for f := rpc.FieldsOf(message); f.Next(); {
		switch f.Tag {
		case rpc.PiecePieces:
			name.Pieces = string(f.Bytes)
		case rpc.PieceBetza:
			name.Betza = string(f.Bytes)
		default:
			return dictionaryEntry{err: rpc.UnknownField("dictionary", f.Tag)}
		}
	}
	return c.entryFor(name)
}

func (c *columns) entryFor(name piecename.Name) dictionaryEntry {
	piece, err := c.converter.Piece(c.kind, name)
	if err != nil {
		return dictionaryEntry{err: err}
	}
	return dictionaryEntry{piece: piece, set: piece.Set()}
}

func (c *columns) hasSizes() bool {
	return len(c.numbers[rpc.SizeRows])+len(c.numbers[rpc.SizeColumns]) > 0
}

// finish checks that the columns have one length, and decodes the piece indexes.
func (c *columns) finish() *fault.Error {
	for column, numbers := range c.numbers {
		if len(numbers) != 8*c.Len() && (column < rpc.SizeRows || c.hasSizes()) {
			from, to := c.kind.FromField(), c.kind.ToField()
			names := [...]string{from + "_row", from + "_column", to + "_row", to + "_column", "board_rows", "board_columns"}
			return c.unequalLength(names[column], len(numbers)/8)
		}
	}
	if len(c.dictionary) == 0 && c.Len() > 0 {
		c.dictionary = append(c.dictionary, c.entryFor(piecename.Name{}))
	}
	if len(c.indexVarints) == 0 && len(c.dictionary) <= 1 {
		c.indexes = append(c.indexes, make([]uint32, c.Len())...)
		return nil
	}
	return c.decodeIndexes()
}

func (c *columns) decodeIndexes() *fault.Error {
	indexes, count := slices.Grow(c.indexes, c.Len())[:c.Len()], 0
	if len(c.indexVarints) == len(indexes) && widen(indexes, c.indexVarints) < 0x80 {
		c.indexes = indexes
		return nil
	}
	for varints, at := c.indexVarints, 0; at < len(varints); count++ {
		index, size := uint64(varints[at]), 1
		if index >= 0x80 {
			index, size = protowire.ConsumeVarint(varints[at:])
		}
		if size < 0 {
			return rpc.UnknownField(c.path(), rpc.Unreadable)
		}
		if count < len(indexes) {
			indexes[count] = uint32(index)
		}
		at += size
	}
	if count != len(indexes) {
		return c.unequalLength("piece_index", count)
	}
	c.indexes = indexes
	return nil
}

// widen copies bytes, and returns all their bits together.
func widen(numbers []uint32, bytes []byte) (all byte) {
	numbers = numbers[:len(bytes)]
	for i, b := range bytes {
		numbers[i] = uint32(b)
		all |= b
	}
	return all
}

func (c *columns) unequalLength(name string, length int) *fault.Error {
	return fault.New(fault.Malformed, c.path()+"."+name,
		"has %d values, but %s_row has %d: columns must have one length", length, c.kind.FromField(), c.Len())
}

func (c *columns) Read(first int, items []Item) {
	// A field at a time, so that each loop is a few instructions that stay in registers.
	c.readBoards(first, items)
	fromRows, fromColumns := c.numbers[rpc.FromRow][8*first:], c.numbers[rpc.FromColumn][8*first:]
	for i := range items {
		items[i].setup.From = chess.Square{Row: rpc.NumberAt(fromRows, i), Column: rpc.NumberAt(fromColumns, i)}
	}
	toRows, toColumns := c.numbers[rpc.ToRow][8*first:], c.numbers[rpc.ToColumn][8*first:]
	for i := range items {
		items[i].setup.To = chess.Square{Row: rpc.NumberAt(toRows, i), Column: rpc.NumberAt(toColumns, i)}
	}
	c.readPieces(first, items)
	for i := range items {
		item := &items[i]
		if item.Err == nil {
			item.Question, item.Err = item.setup.Check()
		} else {
			item.Question = nil
		}
	}
}

func (c *columns) readBoards(first int, items []Item) {
	kind, shared, sharedErr := c.kind, c.converter.SharedBoard, c.converter.SharedBoardErr
	for i := range items {
		items[i].setup.Kind = kind
		items[i].setup.Board, items[i].Err = shared, sharedErr
	}
	if !c.hasSizes() {
		return
	}
	for i := range items {
		items[i].setup.Board, items[i].Err = chess.NewBoard(c.number(rpc.SizeRows, first+i), c.number(rpc.SizeColumns, first+i))
	}
}

func (c *columns) readPieces(first int, items []Item) {
	dictionary := c.dictionary
	for i, index := range c.indexes[first : first+len(items)] {
		switch {
		case int(index) >= len(dictionary):
			items[i].Err = fault.New(fault.OutOfRange, "piece_index", "%d is past the end of the dictionary", index)
		case dictionary[index].err != nil:
			items[i].Err = dictionary[index].err
		default:
			items[i].setup.Piece = dictionary[index].piece
		}
	}
}

func (c *columns) number(column, i int) int64 { return rpc.NumberAt(c.numbers[column], i) }
