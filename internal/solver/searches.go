package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// asSearched returns the query that a search from one of q's ends answers.
func asSearched(q *chess.Question, end end) chess.Question {
	if end == fromStart {
		return *q
	}
	return chess.Question{Kind: q.Kind, Piece: q.Piece.Reversed(), Board: q.Board, From: q.To, To: q.From}
}

func searchKey(q *chess.Question) workKey {
	return workKey{piece: q.Piece.Key(), board: q.Board.Key(), start: q.From}
}

func searchKeys(q *chess.Question) [2]workKey {
	backwards := asSearched(q, fromTarget)
	return [2]workKey{searchKey(q), searchKey(&backwards)}
}

// findByWholeSearch answers q by the breadth-first search from one of its ends, which it keeps for later queries.
func (s *Session) findByWholeSearch(
	ctx context.Context, q *chess.Question, end end, withRoute bool,
) (found search.Found, err error) {
	searched := asSearched(q, end)
	if !withRoute {
		distance, isKnown, err := s.keptDistance(ctx, &searched)
		if isKnown || err != nil {
			return search.Found{Distance: distance}, err
		}
	}
	knowsTarget := func(whole *search.Search) bool { return whole.Knows(searched.To) }
	err = s.withSearch(ctx, &searched, knowsTarget, func(whole *search.Search) (err error) {
		found.Distance = whole.Distance(searched.To)
		if !withRoute || found.Distance == chess.NoRoute {
			return nil
		}
		meter, bound := budget.Unlimited(s.checkpoint(ctx)), search.Bound(whole.LowerBound)
		if end == fromTarget {
			bound, err = whole.Corridor(q, meter)
		}
		if err == nil {
			found.Runs, err = search.Trace(q, int64(found.Distance), bound, meter)
		}
		return err
	})
	return found, err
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

// withSearch calls use with sole access to the search from q's start, once that
// has gone far enough. The board must be searchable.
func (s *Session) withSearch(
	ctx context.Context, q *chess.Question, enough func(*search.Search) bool, use func(*search.Search) error,
) error {
	// Wait for admission before taking the search, or a waiter keeps an evicted one alive.
	if err := s.startWork(ctx, search.Probes(q.Piece, q.Board), search.Bytes(q.Piece, q.Board)); err != nil {
		return err
	}
	defer s.endWork()
	key := searchKey(q)
	unlock, err := s.lock(ctx, key)
	if err != nil {
		return err
	}
	defer unlock()

	work, isKept := s.cache.get(key)
	if isKept {
		s.cache.hits.Add(1)
	} else {
		s.cache.misses.Add(1)
		work.search = search.New(q.Piece, q.Board, q.From)
	}
	err = work.search.ExtendUntil(enough, s.checkpoint(ctx))
	s.cache.put(key, work, work.search.Bytes())
	if err != nil {
		return err
	}
	return use(work.search)
}
