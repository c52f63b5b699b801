package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/wave"
)

// asSearched returns the query that a search from one of q's ends answers.
func asSearched(q *chess.Question, end end) chess.Question {
	searched := *q
	// Where it makes no difference, the man on the start stays, so that all starts can share the search from a target.
	if end == fromStart || q.Piece.MindsItsEnds() {
		searched.Board = q.Board.Vacated(q.From)
	}
	if end == fromTarget {
		searched.Piece, searched.From, searched.To = q.Piece.Reversed(), q.To, q.From
	}
	return searched
}

func searchKey(q *chess.Question) workKey {
	return workKey{piece: q.Piece.Key(), board: q.Board.Key(), start: q.From}
}

func searchKeys(q *chess.Question) [2]workKey {
	forwards, backwards := asSearched(q, fromStart), asSearched(q, fromTarget)
	return [2]workKey{searchKey(&forwards), searchKey(&backwards)}
}

// findByWholeSearch answers q by the breadth-first search from one of
// its ends, which it keeps for later queries. It also returns the work.
func (s *Session) findByWholeSearch(
	ctx context.Context, q *chess.Question, end end, withRoute bool,
) (found search.Found, probes int64, err error) {
	searched := asSearched(q, end)
	if !withRoute {
		distance, isKnown, err := s.keptDistance(ctx, &searched)
		if isKnown || err != nil {
			return search.Found{Distance: distance}, 0, err
		}
	}
	knowsTarget := func(whole *search.Search) bool { return whole.Knows(searched.To) }
	probes, err = s.withSearch(ctx, &searched, func(whole *search.Search, meter *budget.Meter) (err error) {
		if err := whole.ExtendUntil(knowsTarget, meter); err != nil {
			return err
		}
		found.Distance = whole.Distance(searched.To)
		if !withRoute || found.Distance == chess.NoRoute {
			return nil
		}
		traced, bound := q.WithEndsVacated(), search.Bound(whole.LowerBound)
		if end == fromTarget {
			bound, err = whole.Corridor(traced, meter)
		}
		if err == nil {
			found.Runs, err = search.Trace(traced, int64(found.Distance), bound, meter)
		}
		return err
	})
	return found, probes, err
}

// keptDistance answers q only if a cached search has already reached its target.
func (s *Session) keptDistance(
	ctx context.Context, q *chess.Question,
) (distance chess.Distance, isKnown bool, err error) {
	key := searchKey(q)
	unlock, err := s.lock(ctx, key)
	if err != nil {
		return 0, false, err
	}
	defer unlock()
	work, _ := s.cache.get(key)
	if work.search == nil || !work.search.Knows(q.To) {
		return 0, false, nil
	}
	s.cache.hits.Add(1)
	return work.search.Distance(q.To), true, nil
}

// withSearch calls use with sole access to the search from q's start, and keeps
// that as far as use has taken it. It returns the work. The board must be searchable.
func (s *Session) withSearch(
	ctx context.Context, q *chess.Question, use func(*search.Search, *budget.Meter) error,
) (probes int64, err error) {
	// Wait for admission before taking the search, or a waiter keeps an evicted one alive.
	return s.runOnBoard(ctx, q, budget.NoLimit, s.searchBytes(q), func(meter *budget.Meter) error {
		key := searchKey(q)
		unlock, err := s.lock(ctx, key)
		if err != nil {
			return err
		}
		defer unlock()
		if err := meter.Checkpoint(); err != nil { // A wait for the lock gives up the processor.
			return err
		}

		work, isKept := s.cache.get(key)
		if isKept {
			s.cache.hits.Add(1)
		} else {
			s.cache.misses.Add(1)
			work.search = search.NewOn(s.gridOf(q), q.From)
		}
		err = use(work.search, meter)
		s.cache.put(key, work, work.search.Bytes())
		return err
	})
}

// searchBytes returns the memory to reserve for a whole search. If the distances fit the room for work, it is not
// refused for the rest, which is an allowance that few searches use in full. It then has the room to itself.
func (s *Solver) searchBytes(q *chess.Question) int64 {
	bytes := search.Bytes(q.Piece, q.Board)
	if search.DistanceBytes(q.Board) <= s.gate.Memory() {
		return min(bytes, s.gate.Memory())
	}
	return bytes
}

// gridOf returns the grid of q's piece and board, for work that has been admitted.
func (s *Solver) gridOf(q *chess.Question) *wave.Grid {
	if !hasTerrain(q) {
		return wave.NewGrid(q.Piece, q.Board)
	}
	t := s.terrainOf(q)
	s.prepareNow(t)
	return t.grid.Among(q.Board)
}
