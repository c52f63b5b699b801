package sparse

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// A lastMove is a way to land on a query's target.
type lastMove struct {
	from  chess.Square
	leap  chess.Offset
	least chess.Distance // is a lower bound for a route that ends so
}

// ontoMan answers a query whose target has a man who stays in the way until
// he is taken. It asks for the distance to each square from which he can be.
func (s Solver) ontoMan(q *chess.Question, withRoute bool) (search.Found, error) {
	if q.Piece.Rides() {
		return search.Found{}, budget.ErrUnproved
	}
	best, before := search.Found{Distance: chess.NoRoute}, *q
	for _, last := range s.lastMoves(q) {
		if last.least >= best.Distance {
			break
		}
		before.To = last.from
		found, err := s.amongBlocked(&before, withRoute)
		if err != nil {
			return search.Found{}, err
		}
		if moves := found.Distance.Plus(1); moves < best.Distance {
			best = search.Found{Distance: moves, Runs: chess.ExtendBy(found.Runs, last.from.To(q.To), last.leap)}
		}
	}
	return best, nil
}

// lastMoves returns the open ways for a leaper to land on q's target, the most promising first.
func (s Solver) lastMoves(q *chess.Question) (moves []lastMove) {
	estimate := s.Estimate(q.Piece)
	for _, m := range q.Piece.Moves() {
		from := q.To
		for range m.Range {
			from = from.Plus(m.Leap.Times(-1))
			if !q.Board.Open(from) || q.Board.BlocksPath(from, m) {
				break
			}
			moves = append(moves, lastMove{from, m.Leap, estimate(q.From.To(from)).Plus(1)})
		}
	}
	slices.SortStableFunc(moves, func(a, b lastMove) int { return cmp.Compare(a.least, b.least) })
	return moves
}
