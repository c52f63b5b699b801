package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

func searchKey(q *chess.Question) WorkKey { return WorkKey{q.Piece.Key(), q.Board.Key(), q.From} }

func (s *Session) bySearch(ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result) error {
	if err := q.Board.CheckSearchable(); err != nil {
		return err
	}
	if !options.Route {
		answered, err := s.byKeptSearch(ctx, q, result)
		if answered || err != nil {
			return err
		}
	}
	knowsTarget := func(found *search.Search) bool { return found.Knows(q.To) }
	return s.withSearch(ctx, q, knowsTarget, func(found *search.Search) error {
		result.Answer = chess.Reached(found.Distance(q.To))
		if !options.WantsRouteOf(result.Answer) {
			return nil
		}
		return addRoute(q, found.Runs(q.To), result)
	})
}

// byKeptSearch answers q only if a cached search has already reached its target.
func (s *Session) byKeptSearch(ctx context.Context, q *chess.Question, result *chess.Result) (answered bool, err error) {
	key := searchKey(q)
	unlock, err := s.lock(ctx, key)
	if err != nil {
		return false, err
	}
	defer unlock()
	work, _ := s.cache.get(key)
	if work.search == nil || !work.search.Knows(q.To) {
		return false, nil
	}
	result.Answer = chess.Reached(work.search.Distance(q.To))
	return true, nil
}

// withSearch calls use with sole access to the search from q's start, once that
// has gone far enough. The board must be searchable.
func (s *Session) withSearch(ctx context.Context, q *chess.Question, enough func(*search.Search) bool, use func(*search.Search) error) error {
	// Wait for admission before taking the search, or a waiter keeps an evicted one alive.
	if err := s.startWork(ctx, int64(q.Board.Area()*len(q.Piece.Moves())), search.Bytes(q.Piece, q.Board)); err != nil {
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
	if !isKept {
		work.search = search.New(q.Piece, q.Board, q.From)
	}
	err = work.search.ExtendUntil(enough, s.checkpoint(ctx))
	s.cache.put(key, work, work.search.Bytes())
	if err != nil {
		return err
	}
	return use(work.search)
}
