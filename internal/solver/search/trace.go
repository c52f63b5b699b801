package search

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/straight"
)

// A Bound gives at most the distance from a query's start to a square. It is 0 only at the start.
type Bound func(chess.Square) chess.Distance

// Trace returns a route of a query on a searchable board whose distance is known. Going
// back from the target, it takes each time the move that keeps nearest the straight line.
//
// The route does not depend on the bound, and so not on which search found the
// distance. A bound that is not exact only costs some dead ends.
func Trace(q *chess.Question, moves int64, bound Bound, meter *budget.Meter) ([]chess.Run, error) {
	t := tracer{q: q, bound: bound, keepsMove: moves > chess.MaxRouteSteps, learned: map[chess.Square]int64{}}
	for at, left := q.To, moves; left > 0; {
		step, leap, probes := t.bestStep(at, left)
		var bytes int64
		if step != (chess.Offset{}) {
			t.runs = chess.ExtendBy(t.runs, step, leap)
			at = at.Plus(step.Times(-1))
			left--
		} else {
			left++
			t.learned[at] = left
			at = at.Plus(t.undo())
			bytes = learnedBytes
		}
		if err := cmp.Or(meter.Spend(probes), meter.Hold(bytes)); err != nil {
			return nil, err
		}
		if len(t.runs) > chess.MaxRouteSteps {
			return nil, chess.ErrRouteTooLong
		}
	}
	slices.Reverse(t.runs)
	return t.runs, nil
}

const learnedBytes = 48

type tracer struct {
	q     *chess.Question
	bound Bound
	// A route that may be too long to write out keeps to one move while it can, which keeps its runs few.
	keepsMove bool

	learned map[chess.Square]int64 // better bounds, from dead ends
	runs    []chess.Run            // from the target back
}

// bestStep returns the last step of a route of the given number of moves to a square, or zero if the bounds allow none.
func (t *tracer) bestStep(at chess.Square, moves int64) (step, leap chess.Offset, probes int64) {
	var leastCost float64
	for _, m := range t.q.Piece.Moves() {
		from := at
		for range m.Range {
			from = from.Plus(m.Leap.Times(-1))
			probes += 1 + m.Path.Length(m.Leap)
			if !t.q.Board.Open(from) || m.Path != chess.NoPath && t.q.Board.BlocksPath(from, m) {
				break
			}
			// A ride from further back would reach this square in time too. So an exact bound
			// lets no square be passed for more than two steps of the route.
			least := t.bound(from)
			if least > chess.Distance(moves) {
				break
			}
			if least == chess.Distance(moves) || t.learned[from] >= moves {
				continue
			}
			if cost := t.cost(from, m); step == (chess.Offset{}) || cost < leastCost {
				step, leap, leastCost = from.To(at), m.Leap, cost
			}
		}
	}
	return step, leap, probes
}

// cost is least for the move that is preferred.
func (t *tracer) cost(from chess.Square, m chess.Move) float64 {
	switch {
	case !t.keepsMove:
		return straight.Stray(t.q.From.To(t.q.To), t.q.From.To(from))
	case len(t.runs) > 0 && t.runs[len(t.runs)-1].Leap == m.Leap:
		return 0
	default:
		return 1
	}
}

// undo takes back the last step, and returns it.
func (t *tracer) undo() chess.Offset {
	last := &t.runs[len(t.runs)-1]
	last.Times--
	if last.Times == 0 {
		t.runs = t.runs[:len(t.runs)-1]
	}
	return last.Offsets[0]
}
