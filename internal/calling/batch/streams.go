package batch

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
	// maxCostlyStreams is the most streams that one batch uses at once for costly work.
	maxCostlyStreams = 16

	// maxCheapStreams is the most that it uses for cheap work, which takes many only on a
	// long link. Their chunks fill 16 MiB, which is as far as gRPC's own window grows.
	maxCheapStreams = 64

	// openingDelay is how long a new stream has to answer before another replica is tried as well.
	openingDelay = 100 * time.Millisecond

	// streamLife is how long a stream is used. A stream stays on one replica, so it is by
	// replacing its streams that a batch spreads, and finds a replica that has returned.
	streamLife = 500 * time.Millisecond

	// closingWait is how long a server has to end a stream cleanly.
	closingWait = 250 * time.Millisecond
)

// A streamPool lends streams to a batch's chunks.
//
// A chunk first waits for a turn, and the oldest chunk goes first. With a turn, it takes an
// idle stream or opens a new one. The limit on turns follows what the server has shown that
// it can use: it rises while chunks are slow but not queued, and falls when the server is busy.
type streamPool struct {
	ctx     context.Context
	conn    grpc.ClientConnInterface
	retrier *retry.Retrier

	mu        sync.Mutex
	limit     int      // limit is how many chunks may have a turn at once.
	turns     []int64  // turns has the order of each chunk that has a turn.
	waiting   []waiter // waiting is sorted by order.
	idle      []*stream
	roundTrip time.Duration // roundTrip is the shortest that any stream has seen, or 0 before the first.

	closing sync.WaitGroup // closing counts the goroutines that have a stream to close.
}

// A waiter is a chunk that is waiting for a turn.
type waiter struct {
	order int64
	turn  chan struct{} // turn is closed when the chunk may have a stream.
}

func newStreamPool(ctx context.Context, conn grpc.ClientConnInterface, retrier *retry.Retrier) *streamPool {
	return &streamPool{ctx: ctx, conn: conn, retrier: retrier, limit: streamsForCheapWork(0)}
}

// streamsForCheapWork returns how many streams keep a server supplied with cheap chunks: a few, and one more
// for each chunk that could be solved during a round trip. More would only put requests in the server's memory.
func streamsForCheapWork(roundTrip time.Duration) int {
	const chunkTime = 500 * time.Microsecond
	few := min(8, max(4, runtime.GOMAXPROCS(0)))
	return min(maxCheapStreams, few+int(roundTrip/chunkTime))
}

// enoughForCheapWork returns streamsForCheapWork for the link as it has been measured so far.
func (p *streamPool) enoughForCheapWork() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return streamsForCheapWork(p.roundTrip)
}

// acquire waits for the turn of the chunk that has the given order, and returns a stream, which the
// caller must release. If a new stream has to be opened, silence and earlyRequest go to openStream.
func (p *streamPool) acquire(order int64, silence time.Duration, earlyRequest *rpc.Frame) (*stream, error) {
	select {
	case <-p.askForTurn(order):
	case <-p.ctx.Done():
		return nil, p.ctx.Err()
	}
	if st := p.takeIdle(); st != nil {
		return st, nil
	}
	st, err := p.open(silence, earlyRequest)
	if err != nil {
		p.release(order, nil, err)
	}
	return st, err
}

// askForTurn returns a channel that is closed when the chunk that has the given order may have a stream.
func (p *streamPool) askForTurn(order int64) (turn <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := waiter{order, make(chan struct{})}
	place, _ := slices.BinarySearchFunc(p.waiting, order, func(other waiter, order int64) int {
		return cmp.Compare(other.order, order)
	})
	p.waiting = slices.Insert(p.waiting, place, w)
	p.giveTurns()
	return w.turn
}

// giveTurns gives a turn to each waiting chunk that may have one. The caller must hold p.mu.
//
// The oldest chunk gets a turn even past the limit, because the consumer is
// waiting for it, and the younger chunks may be waiting for the consumer.
func (p *streamPool) giveTurns() {
	for len(p.waiting) > 0 {
		isAtLimit := len(p.turns) >= p.limit
		if isAtLimit && p.waiting[0].order >= slices.Min(p.turns) {
			return
		}
		close(p.waiting[0].turn)
		p.turns = append(p.turns, p.waiting[0].order)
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
func (p *streamPool) open(silence time.Duration, earlyRequest *rpc.Frame) (*stream, error) {
	p.mu.Lock()
	delay := openingDelay + 2*p.roundTrip
	p.mu.Unlock()
	attempt := func(ctx context.Context) (*stream, error) { return openStream(ctx, p.conn, silence, earlyRequest) }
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
	p.closing.Go(func() { p.closeWhenOld(st, life) })
	return st, nil
}

// closeWhenOld waits for the end of a stream's life, or of the batch, and closes
// the stream if it is idle. If a chunk has the stream at that time, release closes it.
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
		st.close()
	}
}

// release ends a chunk's turn, and takes back its stream, which is nil if it
// never opened. The error is that of the turn: after any, the stream is not used again.
func (p *streamPool) release(order int64, st *stream, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case st == nil: // There is no stream to keep or to end.
	case err != nil:
		st.abandon()
	case st.isOld:
		p.closing.Go(st.close)
	default:
		p.idle = append(p.idle, st)
	}
	if rpc.ReasonOf(err) == rpc.ReasonBusy {
		p.limit = max(1, len(p.turns)/2)
	}
	p.turns = slices.DeleteFunc(p.turns, func(other int64) bool { return other == order })
	p.giveTurns()
}

// adjustLimit allows one stream fewer if a response says that the server
// made its chunk wait, and one more if the response shows that it would be used.
func (p *streamPool) adjustLimit(response *clientside.Answers) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case response.Queued:
		p.limit = max(1, min(p.limit, len(p.turns)-1))
	case p.couldUseAnotherStream(response):
		p.limit++
		p.giveTurns()
	}
}

// couldUseAnotherStream judges by a response that was not queued. The caller must hold p.mu.
func (p *streamPool) couldUseAnotherStream(response *clientside.Answers) bool {
	// A server sends several responses only for a chunk that is slow to solve.
	if isCostly := response.More; isCostly {
		areAllTurnsTaken := len(p.turns) >= p.limit
		return areAllTurnsTaken && p.limit < maxCostlyStreams
	}
	return p.limit < streamsForCheapWork(p.roundTrip)
}

// mustGiveWay reports whether more chunks have a turn than the limit allows, and the given one is the youngest.
func (p *streamPool) mustGiveWay(order int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.turns) > p.limit && order == slices.Max(p.turns)
}

// waitUntilClosed waits for the streams to end. The batch's context
// must have ended, and every stream must have been released.
func (p *streamPool) waitUntilClosed() { p.closing.Wait() }
