// Package solver answers a question by the cheapest exact method, and keeps the
// costly ones within a budget. Each method is a package beneath it.
package solver

import (
	"context"
	"errors"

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
	tables    *cache[string, compiled]
	searches  *cache[WorkKey, *search.Search]
	admission *admission
}

// New returns a Solver that gives up to share bytes to each of three uses:
// compiled pieces, kept searches, and work in progress.
func New(share int64) *Solver {
	return &Solver{
		tables:    newCache[string, compiled](share),
		searches:  newCache[WorkKey, *search.Search](share),
		admission: newAdmission(share),
	}
}

// A Session solves one caller's questions, one at a time.
type Session struct {
	*Solver
	queueing func() error

	// The last piece's table is kept here too, because a run of queries would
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

// Solve answers q. The error is the item's own *fault.Error, or else that of ctx or of queueing.
func (s *Session) Solve(ctx context.Context, q *chess.Question, options chess.Options) (result chess.Result, err error) {
	err = s.SolveQuickly(q, options, &result)
	if !errors.Is(err, ErrCostly) {
		return result, err
	}
	switch methodFor(q, options) {
	case pieceTable:
		err = s.byNewTable(ctx, q, options, &result)
	case boardSearch:
		err = s.bySearch(ctx, q, options, &result)
	default:
		err = s.byPlay(ctx, q, options, &result)
	}
	return result, err
}

// ErrCostly is the error of SolveQuickly for a question that needs Solve.
var ErrCostly = errors.New("the question needs costly work")

// SolveQuickly answers q if that takes constant time and no waiting. The error is
// ErrCostly, or else the item's own *fault.Error; either leaves result zero.
//
// The result is written in place, because copying it would take longer than most formulas.
func (s *Session) SolveQuickly(q *chess.Question, options chess.Options, result *chess.Result) error {
	*result = chess.Result{}
	switch methodFor(q, options) {
	case orthodoxFormula:
		result.Answer = chess.Reached(orthodox.Distance(q.Piece.Set(), q.From.To(q.To)))
		return nil
	case knightFormula:
		return byKnightFormula(q, options, result)
	case pursuitFormula:
		return byPursuitFormula(q, options, result)
	case pieceTable:
		return s.byKeptTable(q, options, result)
	default:
		return ErrCostly
	}
}

func byKnightFormula(q *chess.Question, options chess.Options, result *chess.Result) error {
	result.Answer = chess.Reached(knight.DistanceOn(q.Board, q.From, q.To))
	if !options.WantsRouteOf(result.Answer) {
		return nil
	}
	return addRoute(q, knight.Runs(q.Board, q.From, q.To), result)
}

func byPursuitFormula(game *chess.Question, options chess.Options, result *chess.Result) error {
	result.Answer = pursuit.Knight(game)
	if !options.WantsRouteOf(result.Answer) {
		return nil
	}
	return addRoute(game, pursuit.KnightRuns(game, result.Answer), result)
}

func (s *Session) byPlay(ctx context.Context, game *chess.Question, options chess.Options, result *chess.Result) error {
	// A turn handles 64 squares at a time.
	probes := game.Board.Rows() * int64(game.Board.Area()*len(game.Piece.Moves())) / 64
	leave, err := s.admission.enter(ctx, s.queueing, probes, pursuit.AnyBytes(game, options.Route))
	if err != nil {
		return err
	}
	defer leave()
	answer, runs, err := pursuit.Any(ctx, game, options.Route)
	if err != nil {
		return err
	}
	result.Answer = answer
	return addRoute(game, runs, result)
}

// addRoute gives a result the route that runs make from q's start. If it cannot, it leaves the result zero.
func addRoute(q *chess.Question, runs []chess.Run, result *chess.Result) error {
	route, err := chess.NewRoute(q.Piece, q.From, runs)
	if err != nil {
		*result = chess.Result{}
		return err
	}
	result.Route = route
	return nil
}
