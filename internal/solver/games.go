package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/pursuit"
	"github.com/knightly/knightly/internal/solver/sparse"
)

func byPursuitFormula(game *chess.Question, options chess.Options, result *chess.Result) error {
	result.Answer = pursuit.Knight(game)
	if !options.WantsRouteOf(result.Answer) {
		return nil
	}
	found, err := formulaRoute(game, pursuit.LastSquare(game, result.Answer))
	if err != nil {
		*result = chess.Result{}
		return err
	}
	spareMoves := pursuit.BackAndForth(game, result.Moves-int64(found.Distance))
	return addRoute(game, append([]chess.Run{spareMoves}, found.Runs...), result)
}

// byChase solves a game from the pursuer's distances. If the game can be played out instead, it gives up early.
func (s *Session) byChase(
	ctx context.Context, game *chess.Question, options chess.Options, result *chess.Result,
) error {
	budgets := searchBudgets
	if hasSureMethod(game) {
		budgets = quickBudgets
	}
	var answer chess.Answer
	var runs []chess.Run
	err := s.withTable(ctx, game, budgets, func(known sparse.Solver) error {
		field, err := empty.New(game.Piece, game.Board, game.From, known.Free, known.Meter)
		if err == nil {
			answer, runs, err = pursuit.Chase(game, field, options.Route, known.Meter)
		}
		return err
	})
	if err != nil {
		return err
	}
	return fillGameResult(game, options, answer, runs, result)
}

func (s *Session) byPlay(ctx context.Context, game *chess.Question, options chess.Options, result *chess.Result) error {
	var answer chess.Answer
	var runs []chess.Run
	play := func(meter *budget.Meter) (err error) {
		answer, runs, err = pursuit.Any(game, options.Route, meter)
		return err
	}
	var err error
	if !hasSureMethod(game) {
		err = s.runAdmitted(ctx, searchBudgets, 0, play)
	} else if err = s.startWork(ctx, pursuit.AnyProbes(game), pursuit.AnyBytes(game, options.Route)); err == nil {
		err = s.metered(ctx, budget.NoLimit, play)
	}
	if err != nil {
		return err
	}
	return fillGameResult(game, options, answer, runs, result)
}
