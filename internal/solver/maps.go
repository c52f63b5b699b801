package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// Map appends to moves the distance from q's start to each square of window,
// which must lie on q's board, row by row from the bottom left.
func (s *Session) Map(ctx context.Context, q *chess.Question, window chess.Window, moves []int64) ([]int64, error) {
	if methodFor(q, chess.Options{}) == boardSearch {
		err := s.withSearch(ctx, q, (*search.Search).Complete, func(found *search.Search) {
			for square := range window.Squares() {
				moves = append(moves, mapValue(q.Board, square, chess.Reached(found.Distance(square))))
			}
		})
		return moves, err
	}

	const squaresBetweenChecks = 1024
	each := *q
	for each.To = range window.Squares() {
		result, err := s.Solve(ctx, &each, chess.Options{})
		if err == nil && len(moves)%squaresBetweenChecks == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, mapValue(q.Board, each.To, result.Answer))
	}
	return moves, nil
}

func mapValue(board chess.Board, square chess.Square, answer chess.Answer) int64 {
	switch {
	case answer.Outcome == chess.Reachable:
		return answer.Moves
	case board.Blocks(square):
		return chess.MapBlocked
	default:
		return chess.MapUnreachable
	}
}
