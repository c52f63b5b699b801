package rpc

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// FullReplyBytes is the size at which a response should be sent. One more
// block, even with the longest route, leaves it under a stock client's 4 MiB.
const FullReplyBytes = 1 << 20

// A Reply is a SolveBatchResponse being written. It can be reused.
type Reply struct {
	rows    []byte
	columns [chess.KindCount]struct{ outcomes, moves, errors []byte }
}

// Add adds the results of a block that s read from first on, and reports
// whether the response is full. A block that has a route must have just one item.
func (r *Reply) Add(s *Section, first int, block []Item, route chess.Route) (full bool) {
	if s.Columnar {
		r.addColumns(s.Kind, first, block)
	} else {
		for i := range block {
			r.rows = appendResult(r.rows, chunkRows[s.Kind], block[i].id, block[i].Answer, route, block[i].Err)
		}
	}
	return r.size() >= FullReplyBytes
}

func (r *Reply) addColumns(kind chess.Kind, first int, block []Item) {
	c := &r.columns[kind]
	outcomes, moves := c.outcomes, c.moves
	for i := range block {
		item := &block[i]
		n := item.Answer.Moves
		if !item.Answer.Outcome.HasMoves() {
			n = -1
		}
		outcomes, moves = append(outcomes, byte(item.Answer.Outcome)), binary.LittleEndian.AppendUint64(moves, uint64(n))
		if item.Err != nil {
			b, start := begin(c.errors, resultsErrors)
			c.errors = end(appendError(appendVarint(b, indexedIndex, uint64(first+i)), indexedError, item.Err), start)
		}
	}
	c.outcomes, c.moves = outcomes, moves
}

func (r *Reply) size() int {
	size := len(r.rows)
	for i := range r.columns {
		size += len(r.columns[i].outcomes) + len(r.columns[i].moves) + len(r.columns[i].errors)
	}
	return size
}

// Take returns the response so far, and empties r.
func (r *Reply) Take(tag []byte, more bool) *Frame {
	frame := newFrame(&sharedPool, len(tag)+r.size()+64, func(b []byte) []byte {
		b = append(appendBytes(b, chunkTag, tag), r.rows...)
		if more {
			b = appendVarint(b, replyMore, 1)
		}
		for kind, c := range r.columns {
			if len(c.outcomes) > 0 {
				b = appendVarint(b, chunkColumns[kind], uint64(sizeOfBytes(c.outcomes)+sizeOfBytes(c.moves)+len(c.errors)))
				b = append(appendBytes(appendBytes(b, resultsOutcomes, c.outcomes), resultsMoves, c.moves), c.errors...)
			}
		}
		return b
	})
	r.Reset()
	return frame
}

// Reset empties r.
func (r *Reply) Reset() {
	r.rows = r.rows[:0]
	for kind := range r.columns {
		c := &r.columns[kind]
		c.outcomes, c.moves, c.errors = c.outcomes[:0], c.moves[:0], c.errors[:0]
	}
}

func appendResult(b []byte, t tag, id []byte, answer chess.Answer, route chess.Route, err *fault.Error) []byte {
	b, start := begin(b, t)
	b = appendBytes(b, resultID, id)
	if err != nil {
		return end(appendError(b, resultError, err), start)
	}
	b = appendVarint(b, resultOutcome, uint64(answer.Outcome))
	if answer.Outcome.HasMoves() {
		b = appendVarint(b, resultMoves, uint64(answer.Moves))
	}
	for _, leg := range route {
		b = appendLeg(b, leg)
	}
	return end(b, start)
}

func appendLeg(b []byte, leg chess.Leg) []byte {
	b, start := begin(b, resultRoute)
	b = appendSquare(b, legStart, leg.Start)
	for _, step := range leg.Steps {
		var stepStart int
		b, stepStart = begin(b, legSteps)
		b = appendSigned(appendBytes(b, stepPiece, step.Piece), stepRows, step.Rows)
		b = end(appendSigned(b, stepColumns, step.Columns), stepStart)
	}
	return end(appendVarint(b, legTimes, uint64(leg.Times)), start)
}

func appendSquare(b []byte, t tag, s chess.Square) []byte {
	b, start := begin(b, t)
	return end(appendSigned(appendSigned(b, squareRow, s.Row), squareColumn, s.Column), start)
}

func appendError(b []byte, t tag, err *fault.Error) []byte {
	b, start := begin(b, t)
	b = appendBytes(appendBytes(b, errorReason, string(err.Reason)), errorField, err.Field)
	return end(appendBytes(b, errorMessage, err.Message), start)
}
