package wire

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/fault"
)

// FullReplyBytes is the size at which a response should be sent. One more
// result, even with the longest route, leaves it under a stock client's 4 MiB.
const FullReplyBytes = 1 << 20

// A Reply is a SolveBatchResponse being written. It can be reused.
type Reply struct {
	rows    []byte
	columns [chess.KindCount]struct{ outcomes, moves, errors []byte }
	size    int
}

// Add adds the result of item i of s, which must be the last that s was asked
// for, and reports whether the response is full.
func (r *Reply) Add(s *Section, i int, answer chess.Answer, route chess.Route, err *fault.Error) (full bool) {
	if !s.Columnar {
		before := len(r.rows)
		r.rows = appendResult(r.rows, chunkRows[s.Kind], s.ID, answer, route, err)
		r.size += len(r.rows) - before
		return r.size >= FullReplyBytes
	}

	c := &r.columns[s.Kind]
	moves := answer.Moves
	if !answer.Outcome.HasMoves() {
		moves = -1
	}
	c.outcomes = append(c.outcomes, byte(answer.Outcome))
	c.moves = binary.LittleEndian.AppendUint64(c.moves, uint64(moves))
	r.size += 1 + 8
	if err != nil {
		b, start := begin(c.errors, resultsErrors)
		b = end(appendError(appendVarint(b, indexedIndex, uint64(i)), indexedError, err), start)
		r.size += len(b) - len(c.errors)
		c.errors = b
	}
	return r.size >= FullReplyBytes
}

// Take returns the response so far, and empties r.
func (r *Reply) Take(tag []byte, more bool) *Frame {
	frame := newFrame(len(tag)+r.size+64, func(b []byte) []byte {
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
	r.rows, r.size = r.rows[:0], 0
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
