package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/orthodox"
)

func tableKey(piece *chess.Piece) workKey { return workKey{piece: piece.Key()} }

func (s *Session) byKeptTable(q *chess.Question, options chess.Options, result *chess.Result) error {
	if options.Route && q.Piece.Set() != 0 && s.bySlides(q, result) {
		return nil
	}
	if s.piece == q.Piece {
		return byTable(s.table, q, options, result)
	}
	c, kept := s.cache.get(tableKey(q.Piece))
	if !kept {
		return ErrCostly
	}
	s.cache.hits.Add(1)
	return s.byCompiled(c, q, options, result)
}

// bySlides answers with a route, if q is one of the many that a formula has one for.
func (s *Session) bySlides(q *chess.Question, result *chess.Result) (isAnswered bool) {
	var buffer [3]chess.Offset
	moves := orthodox.AppendRoute(buffer[:0], q.Piece.Set(), q.From.To(q.To))
	if len(moves) == 0 {
		return false
	}
	steps := s.steps.Take(len(moves))
	for i, d := range moves {
		steps[i] = chess.Step{Piece: nameOf(q.Piece, d), Offset: d}
	}
	result.Answer, result.Route = chess.Reached(int64(len(moves)), true), s.legs.Take(1)
	result.Route[0] = chess.Leg{Start: q.From, Steps: steps, Times: 1}
	return true
}

// nameOf names an orthodox move. Only a knight's goes neither straight nor along a diagonal.
func nameOf(piece *chess.Piece, d chess.Offset) string {
	if d.Fold() == (chess.Offset{Rows: 2, Columns: 1}) {
		return piece.MoveFor(d, d).Name
	}
	return piece.NameTowards(d)
}

func (s *Session) byNewTable(
	ctx context.Context, q *chess.Question, options chess.Options, result *chess.Result,
) error {
	c, err := s.keptTable(ctx, q.Piece, tableKey(q.Piece))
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

// keptTable returns a piece's table, building it once however many callers want it.
func (s *Session) keptTable(ctx context.Context, piece *chess.Piece, key workKey) (keptWork, error) {
	if c, ok := s.cache.get(key); ok {
		s.cache.hits.Add(1)
		return c, nil
	}
	unlock, err := s.lock(ctx, key)
	if err != nil {
		return keptWork{}, err
	}
	defer unlock()
	if c, ok := s.cache.get(key); ok {
		s.cache.hits.Add(1)
		return c, nil
	}

	s.cache.misses.Add(1)
	var c keptWork
	var bytes int64
	c.table, err = s.buildTable(ctx, piece, key)
	switch {
	case err == nil:
		bytes = c.table.Bytes()
	case budget.GaveUp(err):
		c.refusal = refusePiece(err)
	default:
		return keptWork{}, err
	}
	s.cache.put(key, c, bytes+int64(len(piece.Key())))
	return c, nil
}
