package sparse

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// mend replaces the part of a route that is not open by one as short, if the empty board's
// distances lead to one. A route beside an edge needs that: it may cross the edge anywhere along the way.
func (s Solver) mend(q *chess.Question, found search.Found) (search.Found, error) {
	if !q.Board.Bounded() {
		return search.Found{}, budget.ErrUnproved
	}
	part, each := *q, *q
	first, last := -1, -1
	var moves, movesBefore, movesOfPart int64
	for i, run := range found.Runs {
		met, err := s.obstacles(&each, found.Runs[i:i+1])
		if err != nil {
			return search.Found{}, err
		}
		if len(met) > 0 && first < 0 {
			first, part.From, movesBefore = i, each.From, moves
		}
		isInPart := len(met) > 0 || !q.Board.Open(each.From)
		each.From, _ = run.End(each.From) // obstacles has seen that it fits
		moves += run.Times * int64(len(run.Offsets))
		if isInPart {
			last, part.To, movesOfPart = i, each.From, moves-movesBefore
		}
	}

	other, err := s.byEmptyBoard(&part, true)
	switch {
	case err != nil:
		return search.Found{}, err
	case other.Distance != chess.Distance(movesOfPart):
		return search.Found{}, budget.ErrUnproved
	}
	found.Runs = slices.Concat(found.Runs[:first], other.Runs, found.Runs[last+1:])
	return found, nil
}
