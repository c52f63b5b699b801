package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

func byBoardFormula(q *chess.Question, options chess.Options, result *chess.Result) error {
	if !options.Route {
		result.Answer, _ = empty.Formula(q.Piece, q.Board, q.From, q.To).Answer() // It is at most 10^18, and so fits.
		return nil
	}
	found, err := formulaRoute(q, q.To)
	if err != nil {
		return err
	}
	return fillResult(q, options, found, result)
}

// formulaRoute returns the route from q's start to target, for a piece and a board that have a formula.
func formulaRoute(q *chess.Question, target chess.Square) (search.Found, error) {
	field, _ := empty.New(q.Piece, q.Board, q.From, nil, budget.Unlimited(nil)) // A formula needs no work.
	return field.Find(target, true)
}

func (s *Session) byEmptyBoard(
	ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result,
) error {
	var found search.Found
	err := s.withTable(ctx, q, quickBudgets, func(known sparse.Solver) error {
		field, err := empty.New(q.Piece, q.Board, q.From, known.Free, known.Meter)
		if err == nil {
			found, err = field.Find(q.To, options.Route)
		}
		return err
	})
	if err != nil {
		return err
	}
	return fillResult(q, options, found, result)
}

func (s *Session) bySparseBoard(
	ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result,
) error {
	var found search.Found
	err := s.withTable(ctx, q, searchBudgets, func(solver sparse.Solver) (err error) {
		found, err = solver.Solve(q, options.Route)
		return err
	})
	if err != nil {
		return err
	}
	return fillResult(q, options, found, result)
}
