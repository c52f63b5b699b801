package solver

import (
	"context"
	"errors"
	"math"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/index"
	"github.com/knightly/knightly/internal/solver/search"
)

// roomFor returns what a terrain's index asks before it grows.
//
// An index that is refused asks again only after its queries have done much more work. It may then have the room of
// the indexes that nobody has used meanwhile. So boards that are all in use never push each other out.
func (s *Solver) roomFor(t *terrain) index.Room {
	key := terrainKey(t.question())
	var lastRefusal moment // An index asks one question at a time.
	return func(bytes int64) bool {
		now, isGranted := s.cache.grow(key, keptWork{terrain: t}, bytes, lastRefusal)
		if !isGranted {
			lastRefusal = now
		}
		return isGranted
	}
}

// growIndex spends on a terrain's index some of what its queries have earned, and reports whether it has spent any.
func (s *Session) growIndex(ctx context.Context, t *terrain) bool {
	x := t.index.Load()
	if x == nil || x.IsComplete() {
		return false
	}
	allowance := t.ledger.withdraw()
	if allowance == 0 {
		return false
	}
	var spent int64
	var err error
	bytes := x.GrowthBytes()
	s.runSpareWork(ctx, bytes, func(meter *budget.Meter) {
		// During the wait for memory, the index may have been evicted, or have come to need more.
		if x := t.index.Load(); x != nil && x.GrowthBytes() <= bytes {
			err = x.Grow(allowance, meter)
			spent = meter.Used().Probes
		}
	})
	t.ledger.deposit(allowance - spent)
	if errors.Is(err, index.ErrNoRoom) {
		t.ledger.postpone()
	}
	return spent > 0 && err == nil
}

// findByIndex answers q, without a route, from an index that is ready.
func (s *Session) findByIndex(
	ctx context.Context, q *chess.Question, x *index.Index,
) (found search.Found, probes int64, err error) {
	probes, err = s.runOnBoard(ctx, q, budget.NoLimit, x.ReaderBytes(), func(meter *budget.Meter) (err error) {
		reader := x.NewReader()
		defer reader.Release()
		found.Distance, err = reader.Distance(q.From, q.To, meter)
		return err
	})
	return found, probes, err
}

// A lookUps is a session's hold on a complete index, for a run of queries. They
// take about a microsecond each, which is less than it takes to admit them one by one.
type lookUps struct {
	piece   *chess.Piece // is nil if there is no run
	board   chess.Board
	reader  index.Reader
	meter   *budget.Meter
	queries int64
}

// LookUp answers q if a complete index can. The error is ErrCostly if none can, and otherwise
// as for Solve. EndLookUps must follow within some tens of queries, and before any other costly work.
func (s *Session) LookUp(ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result) error {
	run := &s.lookUps
	if run.piece != q.Piece || run.board != q.Board || q.Kind != chess.Query || options.Route {
		s.EndLookUps()
		if err := s.startLookUps(ctx, q, options); err != nil {
			return err
		}
	}
	distance, err := run.reader.Distance(q.From, q.To, run.meter)
	if err != nil {
		return err
	}
	run.queries++
	return fillResult(q, options, search.Found{Distance: distance}, result)
}

func (s *Session) startLookUps(ctx context.Context, q *chess.Question, options chess.Options) error {
	if first, _ := methodFor(q, needOf(options)); first != boardSearch || options.Route {
		return ErrCostly
	}
	t := s.keptTerrain(q)
	if t == nil {
		return ErrCostly
	}
	x := t.indexFor(q.Board)
	if x == nil || !x.IsComplete() {
		return ErrCostly
	}
	if err := s.startWork(ctx, math.MaxInt64, x.ReaderBytes()); err != nil {
		return err
	}
	meter := budget.Unlimited(s.checkpoint(ctx))
	s.lookUps = lookUps{piece: q.Piece, board: q.Board, reader: x.NewReader(), meter: meter}
	return nil
}

// EndLookUps gives back the memory that LookUp has held, if any.
func (s *Session) EndLookUps() {
	if s.lookUps.piece == nil {
		return
	}
	s.indexedQueries.Add(s.lookUps.queries)
	s.lookUps.reader.Release()
	s.lookUps = lookUps{}
	s.endWork()
}
