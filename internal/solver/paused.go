package solver

import (
	"context"
	"slices"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// A table may take longer to build than any caller will wait. So a build whose caller leaves is paused,
// and is kept in the cache like an unfinished search, for the next caller to go on with. Meanwhile it
// holds no processor and none of the memory for work, for which the next caller waits in its own name.

const (
	// buildGrace is how long a paused build is kept while nobody wants it. That is
	// longer than the client's longest pause between tries.
	buildGrace = time.Second

	// buildBytes allows for the stack of a build's goroutine.
	buildBytes = 16 << 10
)

// A pausedBuild is a build in the cache.
type pausedBuild struct {
	*build
	expiry *time.Timer // takes it out of the cache, and runs only while nobody wants it
}

// pausedKey returns the key of a paused build of the table that has the given key.
func pausedKey(table workKey) workKey {
	table.isPausedBuild = true
	return table
}

// buildTable builds a piece's table, or finishes a build that was paused. The session must hold the lock of key.
func (s *Session) buildTable(ctx context.Context, piece *chess.Piece, key workKey) (table *lattice.Table, err error) {
	budgets := pieceBudgets
	if key.isQuickTable {
		budgets = quickBudgets
	}
	if kept, isKept := s.cache.get(pausedKey(key)); isKept {
		kept.paused.expiry.Stop()
		budgets = budgets[slices.Index(budgets, kept.paused.meter.Limit()):] // The smaller ones have been exceeded.
	}
	defer s.startGrace(key)

	err = s.runAdmitted(ctx, budgets, 0, func(meter *budget.Meter) (err error) {
		if s.isLarge {
			table, err = s.runBuild(piece, key, meter)
		} else {
			table, err = lattice.Compile(piece, meter) // Small work is not worth keeping.
		}
		return err
	})
	return table, err
}

// runBuild runs the paused build of a table, or else a new one, with the limit and the checkpoint of meter.
// If the checkpoint fails, it leaves the build in the cache.
func (s *Solver) runBuild(piece *chess.Piece, key workKey, meter *budget.Meter) (*lattice.Table, error) {
	kept, isKept := s.cache.take(pausedKey(key))
	if !isKept {
		kept.paused = s.newPausedBuild(piece, key, meter.Limit())
	}
	stop := kept.paused.run(meter.Checkpoint)
	if stop.isPaused {
		bytes := reservation(kept.paused.meter.Used()) + buildBytes + piece.Bytes()
		s.cache.put(pausedKey(key), kept, bytes)
	}
	return stop.table, stop.err
}

// newPausedBuild returns a build whose grace has not started.
func (s *Solver) newPausedBuild(piece *chess.Piece, key workKey, limit budget.Budget) *pausedBuild {
	expiry := time.AfterFunc(buildGrace, func() {
		if kept, isKept := s.cache.take(pausedKey(key)); isKept {
			kept.drop()
		}
	})
	expiry.Stop()
	return &pausedBuild{newBuild(piece, limit), expiry}
}

// startGrace starts the grace of a table's paused build, if it has one.
func (s *Solver) startGrace(key workKey) {
	if kept, isKept := s.cache.get(pausedKey(key)); isKept {
		kept.paused.expiry.Reset(buildGrace)
	}
}

// drop frees what the collector cannot, in work that has left the cache for good.
func (w keptWork) drop() {
	if w.terrain != nil {
		w.terrain.index.Store(nil) // A caller who waits for its turn still has the terrain.
	}
	if w.paused != nil {
		w.paused.expiry.Stop()
		w.paused.drop()
	}
}
