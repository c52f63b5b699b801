// Package serverside reads SolveBatch's requests and writes its responses by
// hand, so that items are counted before any is decoded and cost no allocation.
package serverside

import (
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// A Chunk is a SolveBatchRequest. It decodes each item only when asked, so its
// memory is that of the message. It can be reused, and refers to the message
// until the next Decode or Reset.
type Chunk struct {
	Tag     string
	Options chess.Options

	bytes     int64  // of the message
	board     []byte // until Sections decodes it
	squares   int    // the most that are listed in the board or in one row
	rows      [chess.KindCount]rows
	columns   [chess.KindCount]columns
	converter rpc.Converter
}

// A Section is the items of a chunk that have one kind and one form.
type Section interface {
	Kind() chess.Kind
	Len() int
	// Read decodes the items from first on, one for each element of items.
	Read(first int, items []Item)
}

// An Item is one game or query on its way through the server.
type Item struct {
	Question *chess.Question // nil if Err is not
	Err      *fault.Error
	Result   chess.Result

	id    string
	setup chess.Setup // what Question points to, so that reading allocates nothing
}

// Bytes returns about the most memory that the chunk takes while its items are read.
func (c *Chunk) Bytes() int64 {
	// The message may have been joined from parts, or hold a bitmap that is copied.
	const copies, bytesPerItem = 2, 32
	return copies*c.bytes + bytesPerItem*int64(c.Len()) + rpc.DecodedSquareBytes*int64(c.squares)
}

// Sections decodes the chunk's board. It returns the games and the queries as rows, and then as columns.
func (c *Chunk) Sections() [2 * chess.KindCount]Section {
	if c.board != nil {
		var shared pb.Board
		rpc.Decode(c.board, &shared, spareMessages)
		c.converter.SharedBoard, c.converter.SharedBoardErr = rpc.BoardOf(&shared)
		c.board = nil
	}
	return [...]Section{&c.rows[chess.Game], &c.rows[chess.Query], &c.columns[chess.Game], &c.columns[chess.Query]}
}

// Reset empties c, and keeps only its buffers.
func (c *Chunk) Reset() {
	c.Tag, c.Options, c.converter = "", chess.Options{}, rpc.Converter{}
	c.bytes, c.board, c.squares = 0, nil, 0
	for kind := range chess.Kind(chess.KindCount) {
		c.rows[kind].reset(kind, &c.converter)
		c.columns[kind].reset(kind, &c.converter)
	}
}

// Decode reads all of a request but its board and its items. Its error is that of the chunk as a whole.
func (c *Chunk) Decode(message []byte, maxItems int) *fault.Error {
	c.Reset()
	c.bytes = int64(len(message))
	for f := rpc.FieldsOf(message); f.Next(); {
		var err *fault.Error
		switch f.Tag {
		case rpc.TagsOf[chess.Game].Rows:
			c.rows[chess.Game].add(f.Bytes)
			c.countSquares(f.Bytes, (*pb.Game)(nil))
		case rpc.TagsOf[chess.Query].Rows:
			c.rows[chess.Query].add(f.Bytes)
			c.countSquares(f.Bytes, (*pb.Query)(nil))
		case rpc.TagsOf[chess.Game].Columns:
			err = c.columns[chess.Game].merge(f.Bytes)
		case rpc.TagsOf[chess.Query].Columns:
			err = c.columns[chess.Query].merge(f.Bytes)
		case rpc.RequestTag:
			c.Tag = string(f.Bytes)
		case rpc.RequestWithRoute:
			c.Options.Route = f.Number != 0
		case rpc.RequestBoard:
			c.board = rpc.Join(c.board, f.Bytes)
		default:
			err = rpc.UnknownField("", f.Tag)
		}
		if err != nil {
			return err
		}
		if c.Len() > maxItems {
			return fault.New(fault.LimitExceeded, "", "the chunk has more than max_chunk_items, %d", maxItems)
		}
	}
	c.countSquares(c.board, (*pb.Board)(nil))
	return c.check()
}

// countSquares notes how many squares an encoded message of the given type lists, if they could be many.
func (c *Chunk) countSquares(encoded []byte, typed proto.Message) {
	if len(encoded) > spareMessages {
		c.squares = max(c.squares, rpc.CountNested(encoded, typed.ProtoReflect().Descriptor()))
	}
}

// Len returns the number of items in all the sections.
func (c *Chunk) Len() int {
	return c.rows[chess.Game].Len() + c.rows[chess.Query].Len() + c.columns[chess.Game].Len() + c.columns[chess.Query].Len()
}

func (c *Chunk) check() *fault.Error {
	if err := rpc.CheckLabel("tag", c.Tag); err != nil {
		return err
	}
	if !utf8.ValidString(c.Tag) {
		return fault.New(fault.Malformed, "tag", "%s is not UTF-8", fault.Quote(c.Tag))
	}
	for kind := range c.columns {
		if err := c.columns[kind].finish(); err != nil {
			return err
		}
		if c.Options.Route && c.columns[kind].Len() > 0 {
			return fault.New(fault.ConflictingFields, "with_route", "columns cannot carry routes; send the items as rows")
		}
	}
	return nil
}
