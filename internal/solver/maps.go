package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// Map appends to moves the distance from q's start to each square of window,
// which must lie on q's board, row by row from the bottom left.
func (s *Session) Map(ctx context.Context, q *chess.Question, window chess.Window, moves []int64) ([]int64, error) {
	add := func(square chess.Square, answer chess.Answer) {
		switch {
		case answer.Outcome == chess.Reachable:
			moves = append(moves, answer.Moves)
		case q.Board.Blocks(square):
			moves = append(moves, chess.MapBlocked)
		default:
			moves = append(moves, chess.MapUnreachable)
		}
	}

	if Searches(q) {
		err := s.withSearch(ctx, q, (*search.Search).Complete, func(found *search.Search) {
			for square := range window.Squares() {
				add(square, chess.Reached(found.Distance(square)))
			}
		})
		return moves, err
	}

	each := *q
	for each.To = range window.Squares() {
		answer, err := s.Solve(ctx, &each, nil)
		if err == nil && len(moves)%1024 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		add(each.To, answer)
	}
	return moves, nil
}
