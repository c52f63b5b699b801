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
		result.Answer, _ = empty.Formula(q.Piece, q.Board, q.From, q.To).Answer() // it is at most 10^18
		return nil
	}
	found, err := formulaRoute(q, q.To)
	if err != nil {
		return err
	}
	return give(q, options, found, result)
}

// formulaRoute returns the route from q's start to target, for a piece and a board that have a formula.
func formulaRoute(q *chess.Question, target chess.Square) (search.Found, error) {
	field, _ := empty.New(q.Piece, q.Board, q.From, nil, budget.Unlimited(nil)) // a formula needs no work
	return field.Find(target, true)
}

func (s *Session) bySparseBoard(ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result) error {
	var found search.Found
	err := s.withTable(ctx, q, searchBudgets, func(solver sparse.Solver) (err error) {
		found, err = solver.Solve(q, options.Route)
		return err
	})
	if err != nil {
		return refuseOnBoard(q, err)
	}
	return give(q, options, found, result)
}

// give writes what was found into a result that is zero. If it cannot, it leaves the result so.
func give(q *chess.Question, options chess.Options, found search.Found, result *chess.Result) error {
	answer, err := found.Distance.Answer()
	if err != nil {
		return err
	}
	result.Answer = answer
	if !options.WantsRouteOf(answer) {
		return nil
	}
	return addRoute(q, found.Runs, result)
}

// addRoute gives a result the route that runs make from q's start. If it cannot, it leaves the result zero.
func addRoute(q *chess.Question, runs []chess.Run, result *chess.Result) error {
	route, err := chess.NewRoute(q.Piece, q.From, runs)
	if err != nil {
		*result = chess.Result{}
		return err
	}
	result.Route = route
	return nil
}
