package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// This file has what matrices, nearest targets, reaches and tours share.

// CallProbes is the most work for one such call on a searchable board. On any other it is that of SearchBudget.
const CallProbes = 300_000_000_000

// callLimit returns the most work for one call on a board, and GetLimits' name for it.
func callLimit(board chess.Board) (probes int64, name string) {
	if board.Searchable() {
		return CallProbes, "max_call_probes"
	}
	return SearchBudget.Probes, "max_search_probes"
}

// probesLeft returns how much work the session's call may still do on a board.
func (s *Session) probesLeft(board chess.Board) int64 {
	limit, _ := callLimit(board)
	return max(0, limit-s.spentProbes)
}

func refuseCall(board chess.Board) error {
	limit, name := callLimit(board)
	return fault.New(fault.LimitExceeded, "",
		"the call needs more work on the %v board than %s, %d; ask about fewer squares at a time", board, name, limit)
}

// solveInCall is SolveNext for one of the queries of a call, which share one budget. Pause must follow the last.
func (s *Session) solveInCall(
	ctx context.Context, q *chess.Question, options chess.Options, place Place, result *chess.Result,
) error {
	if s.probesLeft(q.Board) == 0 {
		return refuseCall(q.Board)
	}
	if err := s.takeTurnOften(ctx); err != nil {
		return err
	}
	return s.SolveNext(ctx, q, options, place, result)
}

// takeTurnOften is for steps that take no turn of their own, such as formulas. It shares the processor during many.
func (s *Session) takeTurnOften(ctx context.Context) error {
	const stepsBetweenTurns = 1024
	s.cheapSteps++
	if s.cheapSteps%stepsBetweenTurns != 0 {
		return nil
	}
	if err := s.queueing(); err != nil {
		return err
	}
	return s.job.Run(ctx)
}

// distanceOfPair returns the distance of one of v's pairs, or NoRoute if that is more than the given moves.
// The estimate spares it the queries that cannot be so short, which might not be proved.
func (s *Session) distanceOfPair(
	ctx context.Context, q *chess.Question, maxMoves chess.Distance, estimate func(chess.Offset) chess.Distance,
) (chess.Distance, error) {
	if maxMoves < chess.TooFar && estimate(q.From.To(q.To)) > maxMoves {
		return chess.NoRoute, s.takeTurnOften(ctx)
	}
	var result chess.Result
	err := s.solveInCall(ctx, q, chess.Options{}, Place{}, &result)
	distance := chess.DistanceOf(result.Moves, result.Outcome == chess.Reachable)
	if errors.Is(err, chess.ErrOverflow) {
		distance, err = chess.TooFar, nil
	}
	if distance > maxMoves {
		return chess.NoRoute, err
	}
	return distance, err
}

// preparedFor returns the terrain of a survey on a searchable board. If
// that is too small to have one in the cache, the terrain is the caller's own.
func (s *Session) preparedFor(ctx context.Context, v *chess.Survey) (*terrain, error) {
	q := &chess.Question{Kind: chess.Query, Piece: v.Piece, Board: v.Board}
	if !hasTerrain(q) {
		return &terrain{piece: v.Piece, board: v.Board.Walls(), grid: wave.NewGrid(v.Piece, v.Board.Walls())}, nil
	}
	t := s.terrainOf(q)
	return t, s.prepare(ctx, t)
}

// runSearches admits up to the given number of whole searches of v's board, which hold the given bytes
// at a time. Where that is more than the room for work, they have the room to themselves.
func (s *Session) runSearches(
	ctx context.Context, v *chess.Survey, searches int, bytes int64, work func(*budget.Meter) error,
) error {
	probes := int64(searches) * wholeSearchProbes(&chess.Question{Piece: v.Piece, Board: v.Board})
	if err := s.startWork(ctx, probes, min(bytes, s.gate.Memory())); err != nil {
		return err
	}
	limit := budget.Budget{Probes: s.probesLeft(v.Board), Bytes: budget.NoLimit.Bytes}
	err := s.metered(ctx, limit, s.counted(work))
	if errors.Is(err, budget.ErrExceeded) {
		return refuseCall(v.Board)
	}
	return err
}

// counted returns work that also counts towards the budget of the session's call.
func (s *Session) counted(work func(*budget.Meter) error) func(*budget.Meter) error {
	return func(meter *budget.Meter) error {
		err := work(meter)
		s.spentProbes += meter.Used().Probes
		return err
	}
}

// asMover calls search with no man on a start. The grid must be the caller's own, if v's board has men.
func asMover(v *chess.Survey, grid *wave.Grid, start chess.Square, search func() error) error {
	if v.Board.IsOccupied(start) {
		grid.SetOccupied(start, false)
		defer grid.SetOccupied(start, true)
	}
	return search()
}
