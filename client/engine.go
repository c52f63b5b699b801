package client

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	// blockItems is the most questions that are packed together.
	blockItems = 8192

	// windowBlocks bounds the blocks between the producer and the consumer, and so a batch's
	// memory. On a long link the window widens, to a block for each of up to maxFarStreams.
	windowBlocks = 16
)

// A batch moves blocks of questions through three stages, each on a goroutine of its own:
//
//   - The producer reserves a place in the window, and submits a block, which is packed into chunks.
//   - The dispatcher hands each chunk to the sender, which gets it answered.
//   - The consumer takes each block's results in order, and gives its place back.
type batch[T any] struct {
	ctx     context.Context
	packer  *packer
	streams *streamPool

	places int           // of the window that are in use; reserve adds to them
	window chan struct{} // an element for each place that is reserved
	unsent chan []*chunk // to the dispatcher; like unread, it has room for the whole window
	unread chan block[T] // to the consumer
}

// A block is some consecutive questions of a batch, on their way.
type block[T any] struct {
	tag   T
	first int // the index of its first question among those that have the tag
	runs  []run
	err   error // in place of all that: why the batch cannot go on
}

var errProducerExited = errors.New("the iterator of questions did not return")

// runBatch calls produce on a new goroutine, and consume on this one whenever buffer
// has the next results, until that returns false. Its error is a *BatchError.
func runBatch[T any](ctx context.Context, c *Client, options []CallOption,
	produce func(*batch[T]) error, buffer partBuffer, consume func(tag T, first int) bool,
) error {
	config := newCallConfig(options)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopWatchingClient := context.AfterFunc(c.lifetime(), func() { cancel(ErrClosed) })
	defer stopWatchingClient()

	sender := newSender(ctx, c, config)
	packer := newPacker(config.options, func() (Limits, error) { return c.askLimits(ctx, sender.retrier) })
	if !sender.retrier.ServiceHasAnswered() {
		packer.learnLimits() // so that a wrong address shows before any question is read
	}
	if packer.err != nil {
		return &BatchError{Err: packer.err}
	}
	b := &batch[T]{
		ctx: ctx, packer: packer,
		streams: sender.streams, places: windowBlocks, window: make(chan struct{}, maxFarStreams),
		unsent: make(chan []*chunk, maxFarStreams), unread: make(chan block[T], maxFarStreams+1),
	}
	// A channel cannot grow, so the places that a long link would add start out taken.
	for range maxFarStreams - windowBlocks {
		b.window <- struct{}{}
	}
	go b.runProducer(produce, cancel)
	var dispatcher sync.WaitGroup
	dispatcher.Go(func() { b.dispatch(sender) })
	defer dispatcher.Wait()
	defer cancel(nil)

	reader := resultReader[T]{ctx: ctx, buffer: buffer, consume: consume, flush: config.flush}
	if err := reader.readAll(b.unread, b.window); err != nil && !errors.Is(err, errConsumerLeft) {
		return &BatchError{reader.delivered, publicError(err)}
	}
	return nil
}

func (b *batch[T]) runProducer(produce func(*batch[T]) error, cancel context.CancelCauseFunc) {
	returned := false
	defer func() {
		if !returned { // by runtime.Goexit, as in t.Fatal
			cancel(errProducerExited)
		}
	}()
	if err := produce(b); err != nil {
		b.unread <- block[T]{err: err}
	}
	close(b.unread)
	returned = true
}

// reserve waits for a place in the window, and reports whether the batch goes on.
func (b *batch[T]) reserve() bool {
	for enough := b.streams.enough(); b.places < enough; b.places++ {
		<-b.window
	}
	select {
	case b.window <- struct{}{}:
		return b.ctx.Err() == nil
	case <-b.ctx.Done():
		return false
	}
}

// submit fills the place that was last reserved with what the packer has been given since. It never waits.
func (b *batch[T]) submit(tag T, first int) {
	chunks, runs, err := b.packer.endBlock()
	if err != nil {
		b.unread <- block[T]{err: err}
		return
	}
	b.unsent <- chunks
	b.unread <- block[T]{tag: tag, first: first, runs: runs}
}

// dispatch starts the chunks in order until the batch ends, and then waits for all that it started.
func (b *batch[T]) dispatch(s *sender) {
	defer s.close()
	var sending errgroup.Group
	defer sending.Wait() //nolint:errcheck // Each error goes to the consumer, with its chunk.
	sending.SetLimit(maxFarStreams)
	if b.packer.options.Route {
		sending.SetLimit(maxStreams) // each may bring a full response past the backlog's limit
	}
	for {
		select {
		case chunks := <-b.unsent:
			for _, ch := range chunks {
				sending.Go(func() error { return s.send(ch) })
			}
		case <-b.ctx.Done():
			return
		}
	}
}
