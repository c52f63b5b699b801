// Package solver answers a question by the cheapest exact method, and keeps the costly ones within a budget.
//
// The mathematics is in the packages beneath it, which know nothing of callers. This package adds what
// a server needs: methodFor picks the method, a Session admits its work, and the cache keeps what is worth keeping.
package solver

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/orthodox"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Solver holds what callers share: work that is worth keeping, and the room
// to do more. None of it affects an answer. It is safe for concurrent use.
type Solver struct {
	cache *cache[workKey, keptWork]
	gate  *admission.Gate

	indexedQueries, searchedQueries atomic.Int64 // count the queries on terrains
}

// keptWork is an entry of the cache. Only one of its fields is set.
type keptWork struct {
	search  *search.Search
	table   *lattice.Table
	refusal *fault.Error // says why a piece has no table
	paused  *pausedBuild
	terrain *terrain
}

// A workKey names an entry of the cache.
type workKey struct {
	piece string
	board chess.BoardKey
	start chess.Square

	isQuickTable  bool // The table is built only if that takes little work.
	isPausedBuild bool
	isTerrain     bool
}

// New returns a Solver that gives up to share bytes to its cache, and as much to work in progress.
func New(share int64) *Solver {
	cache := newCache[workKey, keptWork](share)
	cache.onEviction = keptWork.drop
	return &Solver{cache: cache, gate: admission.NewGate(runtime.GOMAXPROCS(0), share)}
}

// Gate returns the gate at which s's costly work takes its turns.
func (s *Solver) Gate() *admission.Gate { return s.gate }

// Usage returns how full the room for work and the cache are.
func (s *Solver) Usage() (admission.Usage, CacheUsage) { return s.gate.Usage(), s.cache.usage() }

// BoardQueries returns how many queries on searchable boards an index has answered, and
// how many a search has. It leaves out those on boards that are too small to have an index.
func (s *Solver) BoardQueries() (indexed, searched int64) {
	return s.indexedQueries.Load(), s.searchedQueries.Load()
}

// Solve answers q. The error is the item's own *fault.Error, or else that of ctx or of the caller's Queueing.
func (s *Session) Solve(
	ctx context.Context, q *chess.Question, options chess.Options,
) (result chess.Result, err error) {
	defer s.Pause()
	err = s.SolveNext(ctx, q, options, Place{}, &result)
	return result, err
}

// SolveNext is Solve for one of many questions. It keeps its processor for the
// rest of its turn, so Pause must follow the last. An error leaves result zero.
func (s *Session) SolveNext(
	ctx context.Context, q *chess.Question, options chess.Options, place Place, result *chess.Result,
) error {
	if err := s.SolveQuickly(q, options, result); !errors.Is(err, ErrCostly) {
		return err
	}
	if vacated := q.WithEndsVacated(); q.Board.HasMen() && !vacated.Board.HasMen() {
		return s.SolveNext(ctx, vacated, options, place, result)
	}
	s.piece, s.table = nil, nil // Otherwise a wait could keep an evicted table alive.
	first, fallback := methodFor(q, needOf(options))
	err := s.solveBy(ctx, first, q, options, place, result)
	if budget.GaveUp(err) && fallback != noMethod {
		err = s.solveBy(ctx, fallback, q, options, place, result)
	}
	if budget.GaveUp(err) {
		return refusalOf(q, err)
	}
	return err
}

// solveBy runs a costly method.
func (s *Session) solveBy(
	ctx context.Context, m method, q *chess.Question, options chess.Options, place Place, result *chess.Result,
) error {
	switch m {
	case pieceTable:
		return s.byNewTable(ctx, q, options, result)
	case emptyBoard:
		return s.byEmptyBoard(ctx, q, options, result)
	case boardSearch:
		return s.bySearch(ctx, q, options, place, result)
	case sparseBoard:
		return s.bySparseBoard(ctx, q, options, result)
	case pursuitChase:
		return s.byChase(ctx, q, options, result)
	default:
		return s.byPlay(ctx, q, options, result)
	}
}

// ErrCostly is the error of SolveQuickly for a question that needs Solve.
var ErrCostly = errors.New("the question needs costly work")

// SolveQuickly answers q if that takes constant time and no waiting. The error is
// ErrCostly, or else the item's own *fault.Error; either leaves result zero.
//
// The result is written in place, because copying it would take longer than most formulas.
func (s *Session) SolveQuickly(q *chess.Question, options chess.Options, result *chess.Result) error {
	*result = chess.Result{}
	switch method, _ := methodFor(q, needOf(options)); method {
	case orthodoxFormula:
		result.Answer = chess.Reached(orthodox.Distance(q.Piece.Set(), q.From.To(q.To)))
		return nil
	case boardFormula:
		return byBoardFormula(q, options, result)
	case pursuitFormula:
		return byPursuitFormula(q, options, result)
	case pieceTable:
		return s.byKeptTable(q, options, result)
	default:
		return ErrCostly
	}
}
