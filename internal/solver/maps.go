package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// squaresBetweenCheckpoints is some tens of microseconds of a map.
const squaresBetweenCheckpoints = 2048

// Map gives add the distance from q's start to each square of window, which must
// lie on q's board, row by row from the bottom left. add must not wait, or keep its slice.
func (s *Session) Map(ctx context.Context, q *chess.Question, window chess.Window, add func(moves []int64)) error {
	defer s.Pause()
	if methodFor(q, chess.Options{}) == boardSearch {
		if err := q.Board.CheckSearchable(); err != nil {
			return err
		}
		return s.withSearch(ctx, q, (*search.Search).Complete, func(found *search.Search) error {
			return s.fillMap(ctx, window, add, func(first chess.Square, moves []int64) error {
				searchedRow(found, q.Board, first, moves)
				return nil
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
	return s.fillMap(ctx, window, add, func(first chess.Square, moves []int64) error {
		each.To = first
		return s.solvedRow(&each, moves)
	})
}

// fillMap has fill work out each stretch of a row of window, which starts at first, and gives that to add.
func (s *Session) fillMap(ctx context.Context, window chess.Window, add func([]int64), fill func(first chess.Square, moves []int64) error) error {
	checkpoint, buffer := s.checkpoint(ctx), make([]int64, min(window.Columns, squaresBetweenCheckpoints))
	for row := range window.Rows {
		for column := int64(0); column < window.Columns; column += squaresBetweenCheckpoints {
			moves := buffer[:min(squaresBetweenCheckpoints, window.Columns-column)]
			if err := checkpoint(); err != nil {
				return err
			}
			if err := fill(window.Corner.Plus(chess.Offset{Rows: row, Columns: column}), moves); err != nil {
				return err
			}
			add(moves)
		}
	}
	return nil
}

func searchedRow(found *search.Search, board chess.Board, square chess.Square, moves []int64) {
	for i := range moves {
		switch distance, reachable := found.Distance(square); {
		case reachable:
			moves[i] = distance
		case board.Blocks(square):
			moves[i] = chess.MapBlocked
		default:
			moves[i] = chess.MapUnreachable
		}
		square.Column++
	}
}

// solvedRow answers q, on an empty board, for its target and those to the right of it.
func (s *Session) solvedRow(q *chess.Question, moves []int64) error {
	var result chess.Result
	for i := range moves {
		if err := s.SolveQuickly(q, chess.Options{}, &result); err != nil {
			return err
		}
		moves[i] = chess.MapUnreachable
		if result.Outcome == chess.Reachable {
			moves[i] = result.Moves
		}
		q.To.Column++
	}
	return nil
}
