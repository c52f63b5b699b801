package sparse

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/strip"
)

// A field gives the distance and the route from one start to any open square.
type field interface {
	To(target chess.Square) (chess.Distance, error)
	Find(target chess.Square, withRoute bool) (search.Found, error)
}

// shortCopy returns the field of q's start, from a search of a copy of the board that leaves out most empty lines.
// Unless the piece is like a rook or the board is narrow, it fails at once with budget.ErrUnproved.
func (s Solver) shortCopy(q *chess.Question) (field, error) {
	switch {
	case movesAsARook(q.Piece):
		return s.newRookField(q)
	case q.Board.Bounded():
		return strip.New(q.Piece, q.Board, q.From, s.Meter)
	default:
		return nil, budget.ErrUnproved
	}
}

func (s Solver) byShortCopy(q *chess.Question, withRoute bool) (search.Found, error) {
	distances, err := s.shortCopy(q)
	if err != nil {
		return search.Found{}, err
	}
	return distances.Find(q.To, withRoute)
}
