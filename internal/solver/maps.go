package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

// squaresBetweenCheckpoints is some tens of microseconds of a map.
const squaresBetweenCheckpoints = 2048

// Map gives add the distance from q's start to each square of window, which must
// lie on q's board, row by row from the bottom left. add must not wait, or keep its slice.
func (s *Session) Map(ctx context.Context, q *chess.Question, window chess.Window, add func(moves []int64)) error {
	defer s.Pause()
	q = q.WithEndsVacated() // A map's target is its start.
	switch method, _ := methodFor(q, needMap); method {
	case sparseBoard:
		err := s.mapSparseBoard(ctx, q, window, add)
		if budget.GaveUp(err) {
			return refusalOf(q, err)
		}
		return err
	case boardSearch:
		return s.mapBySearch(ctx, q, window, add)
	default:
		return s.mapByFormula(ctx, q, window, add)
	}
}

func (s *Session) mapBySearch(ctx context.Context, q *chess.Question, window chess.Window, add func([]int64)) error {
	extend := func(whole *search.Search, meter *budget.Meter) error {
		return whole.ExtendUntil((*search.Search).Complete, meter)
	}
	if hasTerrain(q) && search.IsSmallWindow(window, q.Board) {
		estimate, err := s.estimateFor(ctx, q)
		if err != nil {
			return err
		}
		// Half of a bishop's window is of the other colour, which no search could soon show to be out of reach.
		mayBeReached := func(x chess.Square) bool { return estimate(q.From.To(x)) != chess.NoRoute }
		extend = func(whole *search.Search, meter *budget.Meter) error {
			return whole.Cover(window, mayBeReached, meter)
		}
	}
	_, err := s.withSearch(ctx, q, func(whole *search.Search, meter *budget.Meter) error {
		if err := extend(whole, meter); err != nil {
			return err
		}
		return s.fillMap(ctx, window, add, func(first chess.Square, moves []int64) error {
			whole.Row(first, moves)
			return nil
		})
	})
	return err
}

func (s *Session) mapSparseBoard(ctx context.Context, q *chess.Question, window chess.Window, add func([]int64)) error {
	var added int64 // This counts the stretches of rows that were added under a budget that then proved too small.
	return s.withTable(ctx, q, searchBudgets, func(solver sparse.Solver) error {
		if err := solver.Meter.Spend(window.Rows * window.Columns); err != nil {
			return err
		}
		distances, err := solver.Map(q, window)
		if err != nil {
			return err
		}
		var filled int64
		addNew := func(moves []int64) {
			if filled > added {
				added++
				add(moves)
			}
		}
		return s.fillMap(ctx, window, addNew, func(first chess.Square, moves []int64) error {
			filled++
			return mappedRow(distances, q.Board, first, moves)
		})
	})
}

// mapByFormula fills a map whose squares can each be answered in constant time.
func (s *Session) mapByFormula(ctx context.Context, q *chess.Question, window chess.Window, add func([]int64)) error {
	// The first answer builds any table that the others need.
	each := *q
	var result chess.Result
	if err := s.SolveNext(ctx, &each, chess.Options{}, Place{}, &result); err != nil {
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
func (s *Session) fillMap(
	ctx context.Context, window chess.Window, add func([]int64), fill func(first chess.Square, moves []int64) error,
) error {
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

func mappedRow(distances sparse.Map, board chess.Board, first chess.Square, moves []int64) error {
	for i := range moves {
		square := first.Plus(chess.Offset{Columns: int64(i)})
		if board.IsWall(square) {
			moves[i] = chess.MapBlocked
			continue
		}
		switch distance, err := distances(square); {
		case err != nil:
			return err
		case distance == chess.NoRoute:
			moves[i] = chess.MapUnreachable
		case distance == chess.TooFar:
			return chess.ErrOverflow
		default:
			moves[i] = int64(distance)
		}
	}
	return nil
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
