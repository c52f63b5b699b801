package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/reach"
)

// ReachBytes returns the most memory for one start's reach on a board that is too large to search whole.
func ReachBytes() int64 { return reach.Bytes(chess.Board{}) }

// Reach returns the squares within v's moves of one of its starts. Pause must follow the last call.
func (s *Session) Reach(ctx context.Context, v *chess.Survey, start chess.Square) (squares *reach.Squares, err error) {
	most := budget.Budget{Probes: s.probesLeft(v.Board), Bytes: reach.Bytes(v.Board)}
	var budgets []budget.Budget
	for _, limit := range []budget.Budget{tinyBudget, smallBudget, mediumBudget} {
		if limit.Probes < most.Probes {
			budgets = append(budgets, limit)
		}
	}
	err = s.runAdmitted(ctx, append(budgets, most), 0, s.counted(func(meter *budget.Meter) (err error) {
		squares, err = reach.From(v.Piece, v.Board, start, int64(v.MaxMoves), meter)
		return err
	}))
	switch {
	case errors.Is(err, reach.ErrTooMany):
		return nil, refuseReach(v, start)
	case errors.Is(err, budget.ErrOutOfProbes):
		return nil, refuseCall(v.Board)
	case errors.Is(err, budget.ErrOutOfMemory):
		return nil, fault.New(fault.LimitExceeded, "max_moves",
			"the squares within %d of %v are too scattered to be found within max_reach_bytes, %d",
			v.MaxMoves, start, most.Bytes)
	}
	return squares, err
}

func refuseReach(v *chess.Survey, start chess.Square) error {
	var cause string
	if v.Piece.Rides() && !v.Board.Bounded() {
		cause = "; on the infinite board, a ride that nothing stops is endless"
	}
	return fault.New(fault.LimitExceeded, "max_moves",
		"the squares within %d of %v are more than max_search_squares, %d%s",
		v.MaxMoves, start, chess.MaxSearchSquares, cause)
}
