package rpc

import (
	"cmp"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A Chunk is a SolveBatchRequest. It decodes each item only when asked, so its
// memory is that of the message. It can be reused, and refers to the message
// until the next Decode or Release.
type Chunk struct {
	Tag       []byte
	WithRoute bool
	// Sections holds games and queries as rows, and then as columns.
	Sections [2 * chess.KindCount]Section

	decoder decoder
}

// A Section is the items of a chunk that have one kind and one form.
type Section struct {
	Kind     chess.Kind
	Columnar bool

	decoder *decoder
	rows    [][]byte
	columns columns
}

// Decode reads a chunk's outline. Its error is that of the chunk as a whole.
func (c *Chunk) Decode(message []byte, maxItems int) *fault.Error {
	c.Release()
	var shared board
	var sharedErr *fault.Error
	items := 0
	for f := (fields{rest: message}); f.next(); {
		var err *fault.Error
		switch f.tag {
		case chunkRows[chess.Game], chunkRows[chess.Query]:
			if items++; items > maxItems {
				return tooManyItems(maxItems)
			}
			s := &c.Sections[(f.tag-chunkRows[0])>>3]
			s.rows = append(s.rows, f.bytes)
		case chunkColumns[chess.Game], chunkColumns[chess.Query]:
			s := &c.Sections[chess.KindCount+(f.tag-chunkColumns[0])>>3]
			err = s.columns.merge(f.bytes, s.Kind, &c.decoder)
		case chunkTag:
			c.Tag, err = f.bytes, checkLabel("tag", f.bytes)
		case chunkWithRoute:
			c.WithRoute = f.number != 0
		case chunkBoard:
			sharedErr = cmp.Or(sharedErr, shared.merge(f.bytes))
		default:
			err = f.unknown("")
		}
		if err != nil {
			return err
		}
	}

	for kind := range chess.Kind(chess.KindCount) {
		columns := &c.Sections[chess.KindCount+kind].columns
		if items += columns.len(); items > maxItems {
			return tooManyItems(maxItems)
		}
		if err := columns.finish(kind, &c.decoder); err != nil {
			return err
		}
		if c.WithRoute && columns.len() > 0 {
			return fault.New(fault.ConflictingFields, "with_route", "columns cannot carry routes; send the items as rows")
		}
	}
	if c.decoder.sharedBoard, c.decoder.sharedBoardErr = shared.build(); sharedErr != nil {
		c.decoder.sharedBoardErr = sharedErr
	}
	return nil
}

func tooManyItems(maxItems int) *fault.Error {
	return fault.New(fault.LimitExceeded, "", "the chunk has more than max_chunk_items, %d", maxItems)
}

// Release empties c, and keeps only its buffers.
func (c *Chunk) Release() {
	c.Tag, c.WithRoute = nil, false
	c.decoder = decoder{parsed: c.decoder.parsed}
	for i := range c.Sections {
		s := &c.Sections[i]
		clear(s.rows)
		clear(s.columns.dictionary)
		*s = Section{
			Kind: chess.Kind(i % chess.KindCount), Columnar: i >= chess.KindCount, decoder: &c.decoder,
			rows:    s.rows[:0],
			columns: columns{dictionary: s.columns.dictionary[:0]},
		}
	}
}

// SharesBoards reports whether items are on the chunk's bounded board, or have their sizes in columns.
func (s *Section) SharesBoards() bool {
	return s.decoder.sharedBoard.Bounded() || len(s.columns.numbers[sizeRows]) > 0
}

// Len returns the number of items.
func (s *Section) Len() int { return len(s.rows) + s.columns.len() }

// An Item is one game or query on its way through the server.
type Item struct {
	Question *chess.Question // nil if there is nothing to solve
	Err      *fault.Error
	Answer   chess.Answer

	id    []byte
	setup chess.Setup
}

// Read decodes items from first on into block, and returns as much of block as
// it filled. Taking a block through each stage in turn keeps the loops tight.
func (s *Section) Read(first int, block []Item) []Item {
	block = block[:min(len(block), s.Len()-first)]
	if s.Columnar {
		s.columns.read(first, block, s.Kind, s.decoder)
		return block
	}
	for i := range block {
		var r row
		item := &block[i]
		item.Question, item.Err = nil, r.merge(s.rows[first+i], &itemLayouts[s.Kind], s.Kind)
		if item.id = r.id; item.Err == nil {
			item.Question, item.Err = s.decoder.question(s.Kind, &r, &item.setup)
		}
	}
	return block
}
