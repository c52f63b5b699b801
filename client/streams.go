package client

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

const (
	// maxStreams is the most streams that one batch uses at once for costly work.
	maxStreams = 16

	// maxFarStreams is the most for cheap work on a long link. Their chunks fill 16 MiB, as far as gRPC's own window grows.
	maxFarStreams = 64

	// openingDelay is how long a new stream has to answer before another replica is tried as well.
	openingDelay = 100 * time.Millisecond

	// streamLife is how long a stream is used. A stream stays on one replica, so it is by
	// replacing its streams that a batch spreads, and finds a replica that has returned.
	streamLife = 500 * time.Millisecond

	// closingWait is how long a server has to end a stream cleanly.
	closingWait = 250 * time.Millisecond
)

// A streamPool lends streams to a batch's chunks, oldest chunk first. How many
// it lends at once follows what the server has shown that it can use.
type streamPool struct {
	ctx     context.Context
	conn    grpc.ClientConnInterface
	retrier *retry.Retrier

	mu        sync.Mutex
	limit     int
	lent      []int64  // the orders of the chunks that have a turn
	waiting   []waiter // by order
	idle      []*stream
	roundTrip time.Duration // the shortest that has been seen, or 0

	unclosed sync.WaitGroup
}

type waiter struct {
	order int64
	turn  chan struct{} // closed when it may have a stream
}

func newStreamPool(ctx context.Context, conn grpc.ClientConnInterface, retrier *retry.Retrier) *streamPool {
	p := &streamPool{ctx: ctx, conn: conn, retrier: retrier}
	p.limit = p.enoughForCheapWork()
	return p
}

// enoughForCheapWork returns a few, and one more for each chunk that could be
// solved during a round trip. More would only put requests in the server's memory.
func (p *streamPool) enoughForCheapWork() int {
	const chunkTime = 500 * time.Microsecond
	return min(maxFarStreams, min(8, max(4, runtime.GOMAXPROCS(0)))+int(p.roundTrip/chunkTime))
}

// enough is enoughForCheapWork for a caller who does not hold p.mu.
func (p *streamPool) enough() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.enoughForCheapWork()
}

// acquire waits for the turn of the chunk that has the given order, and returns a stream to release.
// If it opens one, first is as for openStream.
func (p *streamPool) acquire(order int64, silence time.Duration, first *rpc.Frame) (*stream, error) {
	select {
	case <-p.join(order):
	case <-p.ctx.Done():
		return nil, p.ctx.Err()
	}
	if st := p.takeIdle(); st != nil {
		return st, nil
	}
	st, err := p.open(silence, first)
	if err != nil {
		p.release(order, nil, err)
	}
	return st, err
}

func (p *streamPool) join(order int64) (turn <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := waiter{order, make(chan struct{})}
	place, _ := slices.BinarySearchFunc(p.waiting, order, func(w waiter, order int64) int { return cmp.Compare(w.order, order) })
	p.waiting = slices.Insert(p.waiting, place, w)
	p.giveTurns()
	return w.turn
}

// giveTurns needs p.mu. The oldest chunk gets one even past the limit, since the
// consumer is waiting for it, and the younger ones may be waiting for the consumer.
func (p *streamPool) giveTurns() {
	for len(p.waiting) > 0 && (len(p.lent) < p.limit || p.waiting[0].order < slices.Min(p.lent)) {
		close(p.waiting[0].turn)
		p.lent = append(p.lent, p.waiting[0].order)
		p.waiting = slices.Delete(p.waiting, 0, 1)
	}
}

func (p *streamPool) takeIdle() *stream {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	st := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	return st
}

// open opens a stream, on another replica if the first is slow to answer.
func (p *streamPool) open(silence time.Duration, first *rpc.Frame) (*stream, error) {
	p.mu.Lock()
	delay := openingDelay + 2*p.roundTrip
	p.mu.Unlock()
	attempt := func(ctx context.Context) (*stream, error) { return openStream(ctx, p.conn, silence, first) }
	st, err := retry.Hedge(p.ctx, p.retrier, delay, attempt, (*stream).abandon)
	if err != nil {
		return nil, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.roundTrip == 0 || st.roundTrip < p.roundTrip {
		p.roundTrip = st.roundTrip
	}
	// Opening a stream takes a round trip, which must be a small part of its life.
	life := max(streamLife, 32*p.roundTrip)
	p.unclosed.Go(func() { p.closeWhenOld(st, life) })
	return st, nil
}

// closeWhenOld closes a stream that is idle at the end of its life, or of the batch.
// One that is lent then is closed by release.
func (p *streamPool) closeWhenOld(st *stream, life time.Duration) {
	select {
	case <-time.After(life):
	case <-p.ctx.Done():
	}
	p.mu.Lock()
	st.isOld = true
	place := slices.Index(p.idle, st)
	if place >= 0 {
		p.idle = slices.Delete(p.idle, place, place+1)
	}
	p.mu.Unlock()
	if place >= 0 {
		st.close(closingWait)
	}
}

// release ends a chunk's turn, in which the stream met err. The stream is nil if it never opened.
func (p *streamPool) release(order int64, st *stream, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case st == nil:
	case err != nil:
		st.abandon()
	case st.isOld:
		p.unclosed.Go(func() { st.close(closingWait) })
	default:
		p.idle = append(p.idle, st)
	}
	if rpc.ReasonOf(err) == rpc.ReasonBusy {
		p.limit = max(1, len(p.lent)/2)
	}
	p.lent = slices.DeleteFunc(p.lent, func(other int64) bool { return other == order })
	p.giveTurns()
}

// noteResponse allows one stream fewer if the server made a chunk wait, and one more if it could use that.
func (p *streamPool) noteResponse(response *clientside.Answers) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch isSlow := response.More; {
	case response.Queued:
		p.limit = max(1, min(p.limit, len(p.lent)-1))
	case p.limit < p.enoughForCheapWork() && !isSlow, isSlow && p.limit <= len(p.lent) && p.limit < maxStreams:
		p.limit++
		p.giveTurns()
	}
}

// mustYield reports whether a chunk has a stream past the limit, and is the youngest that has one.
func (p *streamPool) mustYield(order int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.lent) > p.limit && order == slices.Max(p.lent)
}

// close waits for the streams to end. The batch's context must have ended, and every stream been released.
func (p *streamPool) close() { p.unclosed.Wait() }
