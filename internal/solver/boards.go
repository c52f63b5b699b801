package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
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
		return refuseUnproved(q, err)
	}
	return give(q, options, found, result)
}

// refuseUnproved turns the error of a method that gave up into the question's own.
func refuseUnproved(q *chess.Question, err error) error {
	field := "board"
	if !q.Board.Bounded() {
		field = "board.blocked"
	}
	switch {
	case errors.Is(err, budget.ErrExceeded):
		return fault.New(fault.LimitExceeded, field, "proving the answer on the %v board takes more than max_search_probes, %d, or %d MiB; "+
			"every query is answered on a board of up to max_search_squares, %d", q.Board, SearchBudget.Probes, SearchBudget.Bytes>>20, chess.MaxSearchSquares)
	case errors.Is(err, budget.ErrUnproved):
		return fault.New(fault.LimitExceeded, field, "only a search of the whole %v board could prove this piece's answer; "+
			"use a board of up to max_search_squares, %d", q.Board, chess.MaxSearchSquares)
	default:
		return err
	}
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
