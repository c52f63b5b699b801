// Package solver answers a question by the cheapest exact method, and keeps the
// costly ones within a budget.
package solver

import (
	"context"
	"math"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/knight"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/orthodox"
	"github.com/knightly/knightly/internal/solver/pursuit"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Solver holds what callers share: work that is worth keeping, and the room
// to do more. None of it affects an answer. It is safe for concurrent use.
type Solver struct {
	tables   *cache[string, compiled]
	searches *cache[searchKey, *search.Search]
	workshop *workshop
}

// New returns a Solver that gives up to share bytes to each of three uses:
// compiled pieces, kept searches, and work in progress.
func New(share int64) *Solver {
	return &Solver{
		tables:   newCache[string, compiled](share),
		searches: newCache[searchKey, *search.Search](share),
		workshop: newWorkshop(share),
	}
}

// A Session solves one caller's questions, one at a time.
type Session struct {
	*Solver
	queueing func() error

	// The last piece's table is kept at hand, because a run of queries would
	// otherwise spend longer in the cache than in the table.
	piece *chess.Piece
	table *lattice.Table
}

// Session returns a new session. If queueing is not nil, it is called before
// each wait for costly work, and its error ends that question.
func (s *Solver) Session(queueing func() error) Session {
	if queueing == nil {
		queueing = func() error { return nil }
	}
	return Session{Solver: s, queueing: queueing}
}

// Solve answers q, and if route is not nil also stores there the moves behind
// the answer. The error is the item's own *fault.Error, or else that of ctx or of queueing.
func (s *Session) Solve(ctx context.Context, q *chess.Question, route *chess.Route) (chess.Answer, error) {
	// Most questions are of this kind, and should not pay for the others' stack frame.
	if set := q.Piece.Set(); set != 0 && !q.Board.Bounded() && route == nil {
		return chess.Reached(orthodox.Distance(set, q.From.To(q.To))), nil
	}
	return s.solve(ctx, q, route)
}

func (s *Session) solve(ctx context.Context, q *chess.Question, route *chess.Route) (chess.Answer, error) {
	withRoute := route != nil
	var answer chess.Answer
	var runs []chess.Run
	var err error
	switch {
	case !q.Board.Bounded():
		answer, runs, err = s.byTable(ctx, q, withRoute)
	case q.Kind == chess.Game && q.Piece.Set() == chess.Knight:
		if answer = pursuit.Knight(q); withRoute && answer.Outcome.HasRoute() {
			runs = pursuit.KnightRuns(q, answer)
		}
	case q.Kind == chess.Game:
		answer, runs, err = s.byPlay(ctx, q, withRoute)
	case Searches(q):
		answer, runs, err = s.bySearch(ctx, q, withRoute)
	default:
		if answer = chess.Reached(knight.DistanceOn(q.Board, q.From, q.To)); withRoute && answer.Outcome.HasRoute() {
			runs = knight.Runs(q.Board, q.From, q.To)
		}
	}
	if err != nil || !withRoute {
		return answer, err
	}
	legs, failure := chess.NewRoute(q.Piece, q.From, runs)
	if failure != nil {
		return chess.Answer{}, failure
	}
	*route = legs
	return answer, nil
}

// Searches reports whether q is answered by a search from its start, which
// other queries with that piece, board and start can share.
func Searches(q *chess.Question) bool {
	return q.Kind == chess.Query && q.Board.Bounded() && (q.Piece.Set() != chess.Knight || !q.Board.Empty())
}

func (s *Session) byPlay(ctx context.Context, game *chess.Question, withRoute bool) (chess.Answer, []chess.Run, error) {
	// A turn handles 64 squares at a time.
	probes := game.Board.Rows() * int64(game.Board.Area()*len(game.Piece.Moves())) / 64
	leave, err := s.workshop.enter(ctx, s.queueing, probes, pursuit.AnyBytes(game, withRoute))
	if err != nil {
		return chess.Answer{}, nil, err
	}
	defer leave()
	return pursuit.Any(ctx, game, withRoute)
}

// unknownWork stands for the probes of a job that is known only to be large.
const unknownWork = math.MaxInt64
