package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

type searchKey struct {
	piece string
	board chess.BoardKey
	start chess.Square
}

func (s *Session) bySearch(ctx context.Context, q *chess.Question, withRoute bool) (answer chess.Answer, runs []chess.Run, err error) {
	target := q.To
	err = s.withSearch(ctx, q,
		func(found *search.Search) bool { return found.Knows(target) },
		func(found *search.Search) {
			if answer = chess.Reached(found.Distance(target)); withRoute && answer.Outcome.HasRoute() {
				runs = found.Runs(target)
			}
		})
	return answer, runs, err
}

// withSearch calls use with sole access to the search from q's start, once that
// has gone far enough.
func (s *Session) withSearch(ctx context.Context, q *chess.Question, enough func(*search.Search) bool, use func(*search.Search)) error {
	if err := q.Board.CheckSearchable(); err != nil {
		return err
	}
	key := searchKey{q.Piece.Key(), q.Board.Key(), q.From}
	if used, err := s.useKept(ctx, key, enough, use); used || err != nil {
		return err
	}

	// Queue with nothing in hand: a waiting caller must not pin a search that the cache drops.
	leave, err := s.workshop.enter(ctx, s.queueing, int64(q.Board.Area()*len(q.Piece.Moves())), search.Bytes(q.Board))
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
	if err = found.ExtendUntil(ctx, enough); err == nil {
		use(found)
	}
	s.searches.put(key, found, found.Bytes())
	return err
}

func (s *Session) useKept(ctx context.Context, key searchKey, enough func(*search.Search) bool, use func(*search.Search)) (bool, error) {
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
