package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// squaresBetweenCheckpoints is some tens of microseconds of a map.
const squaresBetweenCheckpoints = 2048

// Map gives add the distance from q's start to each square of window, which must
// lie on q's board, row by row from the bottom left. add must not wait.
func (s *Session) Map(ctx context.Context, q *chess.Question, window chess.Window, add func(moves int64)) error {
	defer s.Pause()
	if methodFor(q, chess.Options{}) == boardSearch {
		if err := q.Board.CheckSearchable(); err != nil {
			return err
		}
		return s.withSearch(ctx, q, (*search.Search).Complete, func(found *search.Search) error {
			return s.fillMap(ctx, q.Board, window, add, func(square chess.Square) (chess.Answer, error) {
				return chess.Reached(found.Distance(square)), nil
			})
		})
	}

	// The first answer builds any table that the others need.
	each := *q
	var result chess.Result
	if err := s.SolveNext(ctx, &each, chess.Options{}, &result); err != nil {
		return err
	}
	var tableBytes int64
	if s.table != nil {
		tableBytes = min(s.table.Bytes(), s.gate.Memory())
	}
	if err := s.startWork(ctx, window.Rows*window.Columns, tableBytes); err != nil {
		return err
	}
	defer s.endWork()
	return s.fillMap(ctx, q.Board, window, add, func(square chess.Square) (chess.Answer, error) {
		each.To = square
		err := s.SolveQuickly(&each, chess.Options{}, &result)
		return result.Answer, err
	})
}

func (s *Session) fillMap(ctx context.Context, board chess.Board, window chess.Window, add func(int64), answerAt func(chess.Square) (chess.Answer, error)) error {
	checkpoint, done := s.checkpoint(ctx), 0
	for square := range window.Squares() {
		answer, err := answerAt(square)
		if err == nil && done%squaresBetweenCheckpoints == 0 {
			err = checkpoint()
		}
		switch {
		case err != nil:
			return err
		case answer.Outcome == chess.Reachable:
			add(answer.Moves)
		case board.Blocks(square):
			add(chess.MapBlocked)
		default:
			add(chess.MapUnreachable)
		}
		done++
	}
	return nil
}
