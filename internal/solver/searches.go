package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

func (s *Session) bySearch(ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result) error {
	var runs []chess.Run
	knowsTarget := func(found *search.Search) bool { return found.Knows(q.To) }
	err := s.withSearch(ctx, q, knowsTarget, func(found *search.Search) {
		result.Answer = chess.Reached(found.Distance(q.To))
		if options.WantsRouteOf(result.Answer) {
			runs = found.Runs(q.To)
		}
	})
	if err != nil {
		return err
	}
	return addRoute(q, runs, result)
}

// withSearch calls use with sole access to the search from q's start, once that
// has gone far enough.
func (s *Session) withSearch(ctx context.Context, q *chess.Question, enough func(*search.Search) bool, use func(*search.Search)) error {
	if err := q.Board.CheckSearchable(); err != nil {
		return err
	}
	key := WorkKey{q.Piece.Key(), q.Board.Key(), q.From}
	if used, err := s.useKept(ctx, key, enough, use); used || err != nil {
		return err
	}

	// Wait for admission before taking the search, or a waiter keeps an evicted one alive.
	leave, err := s.admission.enter(ctx, s.queueing, int64(q.Board.Area()*len(q.Piece.Moves())), search.Bytes(q.Board))
	if err != nil {
		return err
	}
	defer leave()
	unlock, err := s.searches.lock(ctx, s.queueing, key)
	if err != nil {
		return err
	}
	defer unlock()

	found, kept := s.searches.get(key)
	if !kept {
		found = search.New(q.Piece, q.Board, q.From)
	}
	err = found.ExtendUntil(ctx, enough)
	if err == nil {
		use(found)
	}
	s.searches.put(key, found, found.Bytes())
	return err
}

// useKept calls use, and reports true, only if a cached search has already gone far enough.
func (s *Session) useKept(ctx context.Context, key WorkKey, enough func(*search.Search) bool, use func(*search.Search)) (bool, error) {
	unlock, err := s.searches.lock(ctx, s.queueing, key)
	if err != nil {
		return false, err
	}
	defer unlock()
	found, kept := s.searches.get(key)
	if !kept || !enough(found) {
		return false, nil
	}
	use(found)
	return true, nil
}
