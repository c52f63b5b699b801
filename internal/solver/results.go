package solver

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// fillResult writes what was found into a result that is zero. If it cannot, it leaves the result so.
func fillResult(q *chess.Question, options chess.Options, found search.Found, result *chess.Result) error {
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

// fillGameResult is fillResult for a game.
func fillGameResult(
	game *chess.Question, options chess.Options, answer chess.Answer, runs []chess.Run, result *chess.Result,
) error {
	result.Answer = answer
	if !options.WantsRouteOf(answer) {
		return nil
	}
	return addRoute(game, runs, result)
}
