package serverside

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// A Reply is a SolveBatchResponse being written. It can be reused.
type Reply struct {
	rows    []byte
	columns [chess.KindCount]resultColumns
}

// resultColumns is the fields of a ResultColumns: two packed ones without their tags, and the errors with theirs.
type resultColumns struct{ outcomes, moves, errors []byte }

// Add adds the results of the items that a section read from first on.
func (r *Reply) Add(section Section, first int, items []Item) {
	if _, isColumns := section.(*columns); isColumns {
		r.columns[section.Kind()].add(first, items)
		return
	}
	for i := range items {
		r.rows = appendResult(r.rows, rpc.TagsOf[section.Kind()].Rows, &items[i])
	}
}

func (c *resultColumns) add(first int, items []Item) {
	outcomes, moves := c.outcomes, c.moves
	for i := range items {
		item := &items[i]
		n := item.Result.Moves
		if !item.Result.Outcome.HasMoves() {
			n = -1
		}
		outcomes = append(outcomes, byte(item.Result.Outcome))
		moves = rpc.AppendNumber(moves, n)
		if item.Err != nil {
			c.errors = appendIndexedError(c.errors, first+i, item.Err)
		}
	}
	c.outcomes, c.moves = outcomes, moves
}

func (c *resultColumns) size() int {
	return rpc.SizeOfBytes(rpc.ResultsOutcomes, c.outcomes) + rpc.SizeOfBytes(rpc.ResultsMoves, c.moves) + len(c.errors)
}

// Size returns about how many bytes the response has so far.
func (r *Reply) Size() int {
	return len(r.rows) + r.columns[chess.Game].size() + r.columns[chess.Query].size()
}

// FullReplyBytes is the size at which a response should be sent. Until then, the
// longest route or some hundreds of errors more leave it under a stock client's 4 MiB.
const FullReplyBytes = 1 << 20

// An Envelope is the fields of a response other than its results.
type Envelope struct {
	Tag          string
	More, Queued bool
}

// Take returns the response so far, and empties r.
func (r *Reply) Take(envelope Envelope) *rpc.Frame {
	const tagsAndLengths = 32
	defer r.Reset()
	return rpc.NewFrame(len(envelope.Tag)+r.Size()+tagsAndLengths, func(b []byte) []byte {
		b = rpc.AppendBytes(b, rpc.ResponseTag, envelope.Tag)
		b = append(b, r.rows...)
		if envelope.More {
			b = rpc.AppendVarint(b, rpc.ResponseMore, 1)
		}
		if envelope.Queued {
			b = rpc.AppendVarint(b, rpc.ResponseQueued, 1)
		}
		for kind, c := range r.columns {
			if len(c.outcomes) > 0 {
				b = rpc.AppendVarint(b, rpc.TagsOf[kind].Columns, uint64(c.size()))
				b = rpc.AppendBytes(b, rpc.ResultsOutcomes, c.outcomes)
				b = rpc.AppendBytes(b, rpc.ResultsMoves, c.moves)
				b = append(b, c.errors...)
			}
		}
		return b
	})
}

// Reset empties r.
func (r *Reply) Reset() {
	r.rows = r.rows[:0]
	for kind, c := range r.columns {
		r.columns[kind] = resultColumns{c.outcomes[:0], c.moves[:0], c.errors[:0]}
	}
}

// appendResult appends what rpc.ResultMessage would give, or else the item's error.
func appendResult(b []byte, t rpc.Tag, item *Item) []byte {
	b, start := rpc.BeginMessage(b, t)
	b = rpc.AppendBytes(b, rpc.ResultID, item.id)
	if item.Err != nil {
		b = appendError(b, rpc.ResultError, item.Err)
		return rpc.EndMessage(b, start)
	}
	b = rpc.AppendVarint(b, rpc.ResultOutcome, uint64(item.Result.Outcome))
	if item.Result.Outcome.HasMoves() {
		b = rpc.AppendVarint(b, rpc.ResultMoves, uint64(item.Result.Moves))
	}
	for _, leg := range item.Result.Route {
		b = appendLeg(b, leg)
	}
	return rpc.EndMessage(b, start)
}

func appendLeg(b []byte, leg chess.Leg) []byte {
	b, start := rpc.BeginMessage(b, rpc.ResultRoute)
	b = rpc.AppendSquare(b, rpc.LegStart, leg.Start.Row, leg.Start.Column)
	for _, step := range leg.Steps {
		b = appendStep(b, step)
	}
	b = rpc.AppendVarint(b, rpc.LegTimes, uint64(leg.Times))
	return rpc.EndMessage(b, start)
}

func appendStep(b []byte, step chess.Step) []byte {
	b, start := rpc.BeginMessage(b, rpc.LegSteps)
	b = rpc.AppendBytes(b, rpc.StepPiece, step.Piece)
	b = rpc.AppendSigned(b, rpc.StepRowDelta, step.Rows)
	b = rpc.AppendSigned(b, rpc.StepColumnDelta, step.Columns)
	return rpc.EndMessage(b, start)
}

func appendIndexedError(b []byte, index int, err *fault.Error) []byte {
	b, start := rpc.BeginMessage(b, rpc.ResultsErrors)
	b = rpc.AppendVarint(b, rpc.IndexedErrorIndex, uint64(index))
	b = appendError(b, rpc.IndexedErrorError, err)
	return rpc.EndMessage(b, start)
}

func appendError(b []byte, t rpc.Tag, err *fault.Error) []byte {
	b, start := rpc.BeginMessage(b, t)
	b = rpc.AppendBytes(b, rpc.ErrorReason, string(err.Reason))
	b = rpc.AppendBytes(b, rpc.ErrorField, err.Field)
	b = rpc.AppendBytes(b, rpc.ErrorMessage, err.Message)
	return rpc.EndMessage(b, start)
}
