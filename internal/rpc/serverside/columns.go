package serverside

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/knightly/knightly/gen/knightly/v1"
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
	var entry pb.Piece
	rpc.Decode(message, &entry, spareMessages)
	if err := rpc.CheckKnown("dictionary", &entry); err != nil {
		return dictionaryEntry{err: err}
	}
	return c.entryFor(piecename.Name{Pieces: entry.GetPieces(), Betza: entry.GetBetza()})
}

func (c *columns) entryFor(name piecename.Name) dictionaryEntry {
	piece, err := c.converter.Piece(c.kind, name)
	return dictionaryEntry{piece, err}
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
	count := 0
	for _, b := range c.indexVarints {
		count += int(^b >> 7) // a varint ends at each byte whose top bit is clear
	}
	if count != c.Len() {
		return c.unequalLength("piece_index", count)
	}
	indexes, rest := slices.Grow(c.indexes, count)[:count], c.indexVarints
	for i := range indexes {
		index, size := uint64(rest[0]), 1
		if index >= 0x80 {
			index, size = protowire.ConsumeVarint(rest)
		}
		if size < 0 {
			return rpc.UnknownField(c.path(), rpc.Unreadable)
		}
		indexes[i], rest = uint32(index), rest[size:]
	}
	c.indexes = indexes
	return nil
}

func (c *columns) unequalLength(name string, length int) *fault.Error {
	return fault.New(fault.Malformed, c.path()+"."+name,
		"has %d values, but %s_row has %d: columns must have one length", length, c.kind.FromField(), c.Len())
}

func (c *columns) Read(first int, items []Item) {
	hasSizes := c.hasSizes()
	for i := range items {
		item, at := &items[i], first+i
		setup := &item.setup
		setup.Kind = c.kind
		setup.From = chess.Square{Row: c.number(rpc.FromRow, at), Column: c.number(rpc.FromColumn, at)}
		setup.To = chess.Square{Row: c.number(rpc.ToRow, at), Column: c.number(rpc.ToColumn, at)}

		err := c.converter.SharedBoardErr
		setup.Board = c.converter.SharedBoard
		if hasSizes {
			setup.Board, err = chess.NewBoard(c.number(rpc.SizeRows, at), c.number(rpc.SizeColumns, at))
		}
		switch index := c.indexes[at]; {
		case int(index) >= len(c.dictionary):
			item.Question, item.Err = nil, fault.New(fault.OutOfRange, "piece_index", "%d is past the end of the dictionary", index)
		case c.dictionary[index].err != nil:
			item.Question, item.Err = nil, c.dictionary[index].err
		case err != nil:
			item.Question, item.Err = nil, err
		default:
			setup.Piece = c.dictionary[index].piece
			item.Question, item.Err = setup.Check()
		}
	}
}

func (c *columns) number(column, i int) int64 { return rpc.NumberAt(c.numbers[column], i) }
