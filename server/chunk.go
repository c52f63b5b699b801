package server

import (
	"errors"
	"sync"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
	"github.com/knightly/knightly/internal/solver"
)

// chunkBuffers is the memory for answering one chunk. It is pooled, so that an idle stream holds none.
type chunkBuffers struct {
	chunk serverside.Chunk
	reply serverside.Reply
	// Items are read, solved and written a block at a time, which keeps each loop short.
	block [64]serverside.Item
}

var chunkBufferPool = sync.Pool{New: func() any { return new(chunkBuffers) }}

// releaseBuffers drops buffers that have grown large, because a small
// chunk that got them would hold more than it is charged for.
func (st stream) releaseBuffers(b *chunkBuffers) {
	const largestPooled = 2 << 20
	if st.charged > largestPooled {
		return
	}
	b.chunk.Reset()
	b.reply.Reset()
	clear(b.block[:])
	chunkBufferPool.Put(b)
}

func (st stream) answerChunk(request *rpc.Frame, out *responder) error {
	start := time.Now()
	defer st.finishRequest()
	defer request.Reset()
	if err := st.startRequest(len(request.Bytes())); err != nil {
		return err
	}
	buffers := chunkBufferPool.Get().(*chunkBuffers)
	defer st.releaseBuffers(buffers)
	chunk := &buffers.chunk
	if invalid := chunk.Decode(request.Bytes(), st.server.config.Limits.ChunkItems); invalid != nil {
		return invalid
	}
	if err := st.charge(chunk.Bytes()); err != nil {
		return err
	}

	out.startChunk(chunk.Tag, &buffers.reply)
	defer out.endChunk()
	for _, items := range chunk.Sections() {
		section := sectionSolver{stream: st, chunkBuffers: buffers, out: out, items: items}
		if err := section.solve(); err != nil {
			return err
		}
	}
	if chunk.Len() > 0 {
		st.session.NoteAnswered()
		if st.report != nil && st.report.OnChunk != nil {
			st.report.OnChunk(time.Since(start))
		}
	}
	return out.sendResults(false)
}

// A sectionSolver answers one section of a chunk.
type sectionSolver struct {
	stream
	*chunkBuffers
	out   *responder
	items serverside.Section

	answered   int
	counts     tally
	groupBytes int64 // held for solving in groups
}

// solve answers items in order while they are cheap, and from the first costly one on in groups.
func (s *sectionSolver) solve() error {
	defer s.observe(s.items.Kind(), &s.counts)
	defer s.session.Pause()
	for s.answered < s.items.Len() {
		sets, err := s.solveSets()
		if err != nil {
			return err
		}
		if sets > 0 {
			continue
		}
		block := s.block[:min(len(s.block), s.items.Len()-s.answered)]
		s.items.Read(s.answered, block)
		solved, err := s.solveQuickly(block)
		if err != nil {
			return err
		}
		if err := s.write(block[:solved]); err != nil {
			return err
		}
		s.session.ReuseRoutes()
		if solved < len(block) {
			return s.solveInGroups()
		}
	}
	return nil
}

// solveSets answers any next items that are sets of orthodox pieces in columns, and returns how many.
func (s *sectionSolver) solveSets() (items int, err error) {
	var reachable, unreachable int
	unsent := s.out.add(func(reply *serverside.Reply) {
		reachable, unreachable = reply.AddSets(s.items, s.answered, solver.SetFormulaOn)
	})
	if reachable+unreachable == 0 {
		return 0, nil
	}
	s.counts[chess.Reachable] += reachable
	s.counts[chess.Unreachable] += unreachable
	s.answered += reachable + unreachable
	return reachable + unreachable, s.sendIfFull(unsent)
}

// solveQuickly solves items up to the first that neither a formula
// nor an index can answer, and returns how many. It fails only if the call must end.
func (s *sectionSolver) solveQuickly(block []serverside.Item) (solved int, err error) {
	defer s.session.EndLookUps()
	for i := range block {
		item := &block[i]
		if item.Err != nil {
			item.Result = chess.Result{}
			continue
		}
		err := s.session.SolveQuickly(item.Question, s.chunk.Options, &item.Result)
		if err == nil {
			continue
		}
		if errors.Is(err, solver.ErrCostly) && !s.server.drain.hasStarted() {
			err = s.session.LookUp(s.ctx, item.Question, s.chunk.Options, &item.Result)
		}
		if invalid, isItems := errors.AsType[*fault.Error](err); isItems {
			item.Err = invalid
		} else if errors.Is(err, solver.ErrCostly) {
			return i, nil
		} else if err != nil {
			return 0, err
		}
	}
	return len(block), nil
}

// write adds the next results to the response, and sends it if it is full.
func (s *sectionSolver) write(items []serverside.Item) error {
	for i := range items {
		s.counts[items[i].Result.Outcome]++
	}
	unsent := s.out.add(func(reply *serverside.Reply) { reply.Add(s.items, s.answered, items) })
	s.answered += len(items)
	return s.sendIfFull(unsent)
}

// sendIfFull charges for a response of the given size, and sends it if that is enough.
func (s *sectionSolver) sendIfFull(unsent int) error {
	// Results are in a buffer with room to grow, and while they are sent in a frame too.
	const copies = 3
	if err := s.charge(s.chunk.Bytes() + s.groupBytes + copies*int64(unsent)); err != nil {
		return err
	}
	if unsent >= serverside.FullReplyBytes {
		return s.out.sendResults(true)
	}
	return s.ctx.Err()
}
