package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// PieceBudget is the most that the table of one piece may cost. It counts work,
// not time, so that every server refuses the same pieces.
var PieceBudget = lattice.Budget{Probes: 1_000_000_000, Bytes: 32 << 20}

// compiled is a table, or the reason why its piece has none.
type compiled struct {
	table   *lattice.Table
	refusal *fault.Error
}

func (s *Session) byKeptTable(q *chess.Question, options chess.Options, result *chess.Result) error {
	if s.piece == q.Piece {
		return byTable(s.table, q, options, result)
	}
	c, kept := s.tables.get(q.Piece.Key())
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

func (s *Session) byCompiled(c compiled, q *chess.Question, options chess.Options, result *chess.Result) error {
	if c.refusal != nil {
		return c.refusal
	}
	s.piece, s.table = q.Piece, c.table
	return byTable(c.table, q, options, result)
}

func byTable(table *lattice.Table, q *chess.Question, options chess.Options, result *chess.Result) error {
	answer, err := table.Distance(q.From.To(q.To))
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
func (s *Session) compiled(ctx context.Context, piece *chess.Piece) (compiled, error) {
	key := piece.Key()
	unlock, err := s.tables.lock(ctx, s.queueing, key)
	if err != nil {
		return compiled{}, err
	}
	defer unlock()
	if c, ok := s.tables.get(key); ok {
		return c, nil
	}

	var c compiled
	var bytes int64
	c.table, err = s.compile(ctx, piece)
	switch {
	case err == nil:
		bytes = c.table.Bytes()
	case errors.Is(err, lattice.ErrOneWayRider):
		c.refusal = fault.New(fault.UnsupportedPiece, "betza",
			"a rider that goes one way only needs a bounded board or a range, as in fR7")
	case errors.Is(err, lattice.ErrOverBudget):
		c.refusal = fault.New(fault.UnsupportedPiece, "betza",
			"its distances cannot be proved within max_piece_probes, %d, and %d MiB; use shorter leaps or a bounded board",
			PieceBudget.Probes, PieceBudget.Bytes>>20)
	default:
		return compiled{}, err
	}
	s.tables.put(key, c, bytes+int64(len(key)))
	return c, nil
}

// compile tries a piece as a small job first, so that only costly pieces queue.
func (s *Session) compile(ctx context.Context, piece *chess.Piece) (*lattice.Table, error) {
	table, err := lattice.Compile(ctx, piece, lattice.Budget{Probes: smallJobProbes, Bytes: smallJobBytes})
	if !errors.Is(err, lattice.ErrOverBudget) {
		return table, err
	}
	// Reserve 1.5 times the table's budget, to allow for the previous attempt's grid and
	// the search's frontier. If the server has less, reserve all of it and run alone:
	// refusing the piece would make an answer depend on the server's settings.
	bytes := min(PieceBudget.Bytes*3/2, s.admission.bytes)
	leave, err := s.admission.enter(ctx, s.queueing, unknownWork, bytes)
	if err != nil {
		return nil, err
	}
	defer leave()
	return lattice.Compile(ctx, piece, PieceBudget)
}
