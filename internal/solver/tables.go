package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// PieceBudget is the most that the table of one piece may cost. It counts work,
// not time, so that every server refuses the same pieces.
var PieceBudget = budget.Budget{Probes: 1_000_000_000, Bytes: 32 << 20}

func tableKey(piece *chess.Piece) WorkKey { return WorkKey{piece: piece.Key()} }

func (s *Session) byKeptTable(q *chess.Question, options chess.Options, result *chess.Result) error {
	if s.piece == q.Piece {
		return byTable(s.table, q, options, result)
	}
	c, kept := s.cache.get(tableKey(q.Piece))
	if !kept {
		return ErrCostly
	}
	return s.byCompiled(c, q, options, result)
}

func (s *Session) byNewTable(ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result) error {
	c, err := s.compiled(ctx, q.Piece)
	if err != nil {
		return err
	}
	return s.byCompiled(c, q, options, result)
}

func (s *Session) byCompiled(c keptWork, q *chess.Question, options chess.Options, result *chess.Result) error {
	if c.refusal != nil {
		return c.refusal
	}
	s.piece, s.table = q.Piece, c.table
	return byTable(c.table, q, options, result)
}

func byTable(table *lattice.Table, q *chess.Question, options chess.Options, result *chess.Result) error {
	answer, err := table.Distance(q.From.To(q.To)).Answer()
	if err != nil {
		return err
	}
	if options.WantsRouteOf(answer) {
		return addTableRoute(table, q, answer, result)
	}
	result.Answer = answer
	return nil
}

func addTableRoute(table *lattice.Table, q *chess.Question, answer chess.Answer, result *chess.Result) error {
	for runs := range table.Routes(q.From.To(q.To)) {
		if addRoute(q, runs, result) == nil {
			result.Answer = answer
			return nil
		}
	}
	return chess.ErrRouteOverflow
}

// compiled returns a piece's table, building it once however many callers want it.
func (s *Session) compiled(ctx context.Context, piece *chess.Piece) (keptWork, error) {
	key := tableKey(piece)
	unlock, err := s.lock(ctx, key)
	if err != nil {
		return keptWork{}, err
	}
	defer unlock()
	if c, ok := s.cache.get(key); ok {
		return c, nil
	}

	var c keptWork
	var bytes int64
	c.table, err = s.compile(ctx, piece)
	switch {
	case err == nil:
		bytes = c.table.Bytes()
	case errors.Is(err, budget.ErrExceeded):
		c.refusal = fault.New(fault.UnsupportedPiece, "betza",
			"its distances cannot be proved within max_piece_probes, %d, and %d MiB; use shorter leaps or a bounded board",
			PieceBudget.Probes, PieceBudget.Bytes>>20)
	default:
		return keptWork{}, err
	}
	s.cache.put(key, c, bytes+int64(len(piece.Key())))
	return c, nil
}

// compileBudgets are tried in turn, so that only the hardest pieces wait for the memory that those need.
var compileBudgets = []budget.Budget{
	{Probes: smallProbes, Bytes: smallBytes * 2 / 3},
	{Probes: 20_000_000, Bytes: 4 << 20},
	PieceBudget,
}

func (s *Session) compile(ctx context.Context, piece *chess.Piece) (table *lattice.Table, err error) {
	for _, limit := range compileBudgets {
		table, err = s.compileWithin(ctx, piece, limit)
		if !errors.Is(err, budget.ErrExceeded) {
			break
		}
	}
	return table, err
}

// proofBytes allows for the frontier of the search that fills a table.
func proofBytes(limit budget.Budget) int64 { return limit.Bytes * 5 / 4 }

func (s *Session) compileWithin(ctx context.Context, piece *chess.Piece, limit budget.Budget) (*lattice.Table, error) {
	// Where a proof needs more than there is, it has the room to itself: to refuse
	// it would make an answer depend on the server.
	bytes := min(proofBytes(limit), s.gate.Memory())
	if err := s.startWork(ctx, limit.Probes, bytes); err != nil {
		return nil, err
	}
	defer s.endWork()
	return lattice.Compile(piece, budget.NewMeter(limit, s.checkpoint(ctx)))
}
