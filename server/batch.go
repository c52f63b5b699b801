package server

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"sync"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

func (s *Server) solveBatch(ctx context.Context, st *stream) error {
	defer st.startHeartbeat(ctx)()
	for {
		request, err := st.receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = s.solveChunk(ctx, st, request)
		}
		if err != nil {
			return err
		}
	}
}

// A desk is the buffers for one chunk. They are pooled, so that an idle stream holds none.
type desk struct {
	chunk   rpc.Chunk
	reply   rpc.Reply
	session solver.Session
	block   [64]rpc.Item
}

var desks = sync.Pool{New: func() any { return new(desk) }}

func (s *Server) solveChunk(ctx context.Context, st *stream, request []byte) error {
	d := desks.Get().(*desk)
	defer func() {
		d.chunk.Release()
		d.reply.Reset()
		d.session = solver.Session{}
		clear(d.block[:])
		desks.Put(d)
	}()
	if err := d.chunk.Decode(request, s.config.Limits.ChunkItems); err != nil {
		return rpc.Refusal("", err)
	}
	d.session = st.session()
	for i := range d.chunk.Sections {
		if err := s.solveSection(ctx, st, d, &d.chunk.Sections[i]); err != nil {
			return err
		}
	}
	return st.send(d.reply.Take(d.chunk.Tag, false))
}

func (s *Server) solveSection(ctx context.Context, st *stream, d *desk, items *rpc.Section) error {
	var counts tally
	defer s.observe(items.Kind, &counts)
	searched := d.searchByStart(ctx, items)
	blockSize := len(d.block)
	if d.chunk.WithRoute {
		blockSize = 1
	}

	for first := 0; first < items.Len(); first += blockSize {
		var route chess.Route
		block := items.Read(first, d.block[:blockSize])
		for i := range min(len(block), len(searched)) {
			if answer := searched[first+i]; answer.Outcome != chess.Failed {
				block[i].Question, block[i].Answer = nil, answer
			}
		}
		if err := d.solveBlock(ctx, block, wanted(&route, d.chunk.WithRoute)); err != nil {
			return callError("", err)
		}
		if s.config.Observe != nil {
			for i := range block {
				counts[block[i].Answer.Outcome]++
			}
		}
		if full := d.reply.Add(items, first, block, route); full {
			if err := st.send(d.reply.Take(d.chunk.Tag, true)); err != nil {
				return err
			}
		}
	}
	return nil
}

// solveBlock fails only if ctx has ended.
func (d *desk) solveBlock(ctx context.Context, block []rpc.Item, route *chess.Route) (err error) {
	for i := range block {
		switch item := &block[i]; {
		case item.Err != nil:
			item.Answer = chess.Answer{}
		case item.Question != nil:
			if item.Answer, err = d.session.Solve(ctx, item.Question, route); err == nil {
				continue
			}
			if item.Err, _ = errors.AsType[*fault.Error](err); item.Err == nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// searchByStart answers ahead of time the queries that need a search, those with
// one piece, board and start together. In the caller's order
// they could push each other's searches out of the cache. Routes are too large to
// hold back, so they are not answered ahead; nor is a query that fails.
func (d *desk) searchByStart(ctx context.Context, items *rpc.Section) []chess.Answer {
	if items.Kind != chess.Query || !items.SharesBoards() || d.chunk.WithRoute {
		return nil
	}
	type place struct {
		group uint64
		index int
	}
	type search struct {
		piece string
		board chess.BoardKey
		start chess.Square
	}
	var places []place
	seed := maphash.MakeSeed()
	for i := 0; i < items.Len() && ctx.Err() == nil; i++ {
		if q := items.Read(i, d.block[:1])[0].Question; q != nil && solver.Searches(q) {
			places = append(places, place{maphash.Comparable(seed, search{q.Piece.Key(), q.Board.Key(), q.From}), i})
		}
	}
	if len(places) == 0 {
		return nil
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.group, b.group) })

	answers := make([]chess.Answer, items.Len())
	for _, p := range places {
		if ctx.Err() != nil {
			break
		}
		answers[p.index], _ = d.session.Solve(ctx, items.Read(p.index, d.block[:1])[0].Question, nil)
	}
	return answers
}
