package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/wave"
)

// bySearch answers a query on a board that can be searched whole.
func (s *Session) bySearch(
	ctx context.Context, q *chess.Question, options chess.Options, place Place, result *chess.Result,
) (err error) {
	var found search.Found
	if hasTerrain(q) {
		found, err = s.findOnTerrain(ctx, q, needOf(options), place)
	} else {
		found, _, err = s.findByWholeSearch(ctx, q, place.end, options.Route)
	}
	if err != nil {
		return err
	}
	return fillResult(q, options, found, result)
}

// findOnTerrain answers q in the way that seems cheapest, and then lets the terrain learn from the work.
func (s *Session) findOnTerrain(ctx context.Context, q *chess.Question, need need, place Place) (search.Found, error) {
	t := s.keptTerrain(q)
	if t != nil && t.separates(q) {
		s.searchedQueries.Add(1)
		return search.Found{Distance: chess.NoRoute}, nil
	}
	if s.triesShortRace(t, q, need) {
		s.lastRaced = terrainKey(q)
		if found, _, err := s.findByRace(ctx, q, tinyBudget, need); !budget.GaveUp(err) {
			s.searchedQueries.Add(1)
			return found, err
		}
	}
	if t == nil {
		t = s.terrainOf(q)
	}
	if err := s.prepare(ctx, t); err != nil {
		return search.Found{}, err
	}

	way, end := s.wayFor(t, q, need, place)
	found, probes, err := s.findBy(ctx, way, end, t, q, need)
	if err != nil {
		return search.Found{}, err
	}
	if way == indexWay {
		s.indexedQueries.Add(1)
	} else {
		s.searchedQueries.Add(1)
	}
	const costlyPart = 64
	isCostlyDeadEnd := found.Distance == chess.NoRoute && probes > wholeSearchProbes(q)/costlyPart
	if isCostlyDeadEnd && !q.Board.HasMen() && s.learnRegion(ctx, t, q) {
		return found, nil // The region spares later queries such a cost, so the ledger should not expect it.
	}
	t.ledger.record(q, way, probes, need)
	s.growIndex(ctx, t)
	return found, nil
}

// findBy answers q in a given way, and returns the work. The end serves only a whole search.
func (s *Session) findBy(
	ctx context.Context, way way, end end, t *terrain, q *chess.Question, need need,
) (found search.Found, probes int64, err error) {
	if x := t.indexFor(q.Board); way == indexWay && x != nil {
		return s.findByIndex(ctx, q, x)
	}
	var wasted int64
	if way == aimedWay {
		found, wasted, err = s.findByAiming(ctx, t, q, need)
		if !budget.GaveUp(err) {
			return found, wasted, err
		}
	}
	if way == sharedWay || need == needRoute {
		found, probes, err = s.findByWholeSearch(ctx, q, end, need == needRoute)
	} else {
		found, probes, err = s.findByWaves(ctx, t, q)
	}
	return found, wasted + probes, err
}

func wavesBytes(t *terrain, q *chess.Question) int64 {
	return 2*wave.Bytes(t.grid.Tiles()) + t.grid.AmongBytes(q.Board)
}

func (s *Session) findByWaves(
	ctx context.Context, t *terrain, q *chess.Question,
) (found search.Found, probes int64, err error) {
	probes, err = s.runOnBoard(ctx, q, budget.NoLimit, wavesBytes(t, q), func(meter *budget.Meter) (err error) {
		found.Distance, err = wave.Between(t.grid.Among(q.Board.Vacated(q.From)), q.From, q.To, meter)
		return err
	})
	return found, probes, err
}

// learnRegion has the terrain keep the region of the start of a query that has no way, and reports whether it could.
func (s *Session) learnRegion(ctx context.Context, t *terrain, q *chess.Question) (isLearned bool) {
	if t.hasRoomForRegion() {
		s.runSpareWork(ctx, wave.Bytes(t.grid.Tiles()), func(meter *budget.Meter) {
			if region, err := wave.RegionFrom(t.grid, t.grid.Cell(q.From), meter); err == nil {
				t.addRegion(region, q)
			}
		})
	}
	return t.separates(q)
}

// runOnBoard admits work that may search all of q's board and hold the
// given bytes, and returns the probes that it spent.
func (s *Session) runOnBoard(
	ctx context.Context, q *chess.Question, limit budget.Budget, bytes int64, work func(*budget.Meter) error,
) (probes int64, err error) {
	if err := s.startWork(ctx, search.Probes(q.Piece, q.Board), bytes); err != nil {
		return 0, err
	}
	defer s.endWork()
	meter := budget.NewMeter(limit, s.checkpoint(ctx))
	err = s.counted(work)(meter)
	return meter.Used().Probes, err
}
