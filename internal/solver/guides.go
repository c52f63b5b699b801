package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/knight"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/orthodox"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

// guideKey returns the key of the table that guides a question on a board. Where a whole
// search or a played game can answer, only a table that is quick to build is worth having.
func guideKey(q *chess.Question) workKey {
	key := tableKey(q.Piece)
	key.isQuickTable = hasSureMethod(q)
	return key
}

// withTable is runAdmitted, for work that the distances of q's piece on the infinite board can guide.
func (s *Session) withTable(
	ctx context.Context, q *chess.Question, budgets []budget.Budget, work func(sparse.Solver) error,
) error {
	key := guideKey(q)
	kept, err := s.keptTable(ctx, q.Piece, key)
	if err != nil {
		return err
	}
	var bytes int64
	if kept.table != nil {
		bytes = kept.table.Bytes()
	}
	hasTable := kept.table != nil
	if bytes > smallBytes {
		kept.table = nil // Otherwise a wait could keep it alive after it is evicted.
	}
	err = s.runAdmitted(ctx, budgets, bytes, func(meter *budget.Meter) (err error) {
		table := kept.table
		if hasTable && table == nil {
			table, err = s.tableAgain(ctx, q.Piece, key)
		}
		if err != nil {
			return err
		}
		defer func() { s.spentProbes += meter.Used().Probes }()
		return work(guidedBy(q.Piece, table, meter))
	})
	if !hasTable && errors.Is(err, budget.ErrUnproved) {
		return errNoTable
	}
	return err
}

// tableAgain returns a table that has been built before, for work that has room for it. If the table
// has been evicted since, this copy is not shared; a caller who tries again gets a build that is.
func (s *Session) tableAgain(ctx context.Context, piece *chess.Piece, key workKey) (*lattice.Table, error) {
	if kept, isKept := s.cache.get(key); isKept {
		return kept.table, nil
	}
	return lattice.Compile(piece, budget.Unlimited(s.checkpoint(ctx)))
}

// estimateFor returns the best estimate that is quick to have for q, whose board must be searchable.
func (s *Session) estimateFor(ctx context.Context, q *chess.Question) (search.Estimate, error) {
	var kept keptWork
	if q.Piece.Set() == 0 {
		var err error
		if kept, err = s.keptTable(ctx, q.Piece, guideKey(q)); err != nil {
			return nil, err
		}
	}
	return guidedBy(q.Piece, kept.table, nil).Estimate(q.Piece), nil
}

// plainEstimate returns the best estimate that needs no table.
func plainEstimate(piece *chess.Piece) search.Estimate {
	return guidedBy(piece, nil, nil).Estimate(piece)
}

func guidedBy(piece *chess.Piece, table *lattice.Table, meter *budget.Meter) sparse.Solver {
	solver := sparse.Solver{Table: table, Meter: meter}
	// A* spends much of its time in the estimate, so the two usual pieces skip the choice among sets.
	switch set := piece.Set(); {
	case set == chess.King|chess.Pawn: // A king has the pawn's move.
		solver.Free = func(d chess.Offset) chess.Distance { return chess.Distance(d.Reach()) }
	case set == chess.Knight:
		solver.Free = func(d chess.Offset) chess.Distance { return chess.Distance(knight.Distance(d)) }
	case set != 0:
		solver.Free = func(d chess.Offset) chess.Distance { return chess.DistanceOf(orthodox.Distance(set, d)) }
	case table != nil:
		solver.Free = table.Distance
	}
	return solver
}
