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

	// windowBlocks bounds the blocks between the producer and the consumer, and so a batch's memory.
	windowBlocks = 16

	// partItems is the most results that are handed over between two looks at the context.
	partItems = 64
)

// A batch moves blocks of questions through three stages, each on a goroutine of its own:
//
//   - The producer reserves a place in the window, and submits a block, which is packed into chunks.
//   - The dispatcher hands each chunk to the sender, which gets it answered.
//   - The consumer takes each block's results in order, and gives its place back.
type batch[T any, Q Game | Query] struct {
	ctx    context.Context
	packer *packer

	window chan struct{} // an element for each place that is reserved
	unsent chan []*chunk // to the dispatcher; like unread, it has room for the whole window
	unread chan block[T] // to the consumer
}

// A block is some consecutive questions of a batch, on their way.
type block[T any] struct {
	tag   T
	first int // the index of its first question among those that have the tag
	runs  []run
}

var errProducerExited = errors.New("the iterator of questions did not return")

// runBatch calls produce on a new goroutine, and consume on this one with all the
// results in order, until that returns false. Its error is a *BatchError.
func runBatch[T any, Q Game | Query](ctx context.Context, c *Client, options []CallOption, produce func(*batch[T, Q]), consume func(Part[T]) bool) error {
	config := newCallConfig(options)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopWatchingClient := context.AfterFunc(c.lifetime(), func() { cancel(ErrClosed) })
	defer stopWatchingClient()

	sender, err := newSender(ctx, c, config)
	if err != nil {
		return &BatchError{Err: err}
	}
	b := &batch[T, Q]{
		ctx: ctx, packer: newPacker(config.options, sender.limits),
		window: make(chan struct{}, windowBlocks), unsent: make(chan []*chunk, windowBlocks), unread: make(chan block[T], windowBlocks),
	}
	go b.runProducer(produce, cancel)
	var dispatcher sync.WaitGroup
	dispatcher.Go(func() { b.dispatch(sender) })
	defer dispatcher.Wait()
	defer cancel(nil)

	reader := resultReader[T]{ctx: ctx, consume: consume, flush: config.flush}
	if err := reader.readAll(b.unread, b.window); err != nil && !errors.Is(err, errConsumerLeft) {
		return &BatchError{reader.delivered, err}
	}
	return nil
}

func (b *batch[T, Q]) runProducer(produce func(*batch[T, Q]), cancel context.CancelCauseFunc) {
	returned := false
	defer func() {
		if !returned { // by runtime.Goexit, as in t.Fatal
			cancel(errProducerExited)
		}
	}()
	produce(b)
	close(b.unread)
	returned = true
}

// reserve waits for a place in the window, and reports whether the batch goes on.
func (b *batch[T, Q]) reserve() bool {
	select {
	case b.window <- struct{}{}:
		return b.ctx.Err() == nil
	case <-b.ctx.Done():
		return false
	}
}

// submit fills the place that was last reserved. It never waits, and keeps no reference to questions.
func (b *batch[T, Q]) submit(tag T, first int, questions []Q) {
	chunks, runs := pack(b.packer, questions)
	b.unsent <- chunks
	b.unread <- block[T]{tag, first, runs}
}

// dispatch starts the chunks in order until the batch ends, and then waits for all that it started.
func (b *batch[T, Q]) dispatch(s *sender) {
	defer s.close()
	var sending errgroup.Group
	defer sending.Wait() //nolint:errcheck // Each error goes to the consumer, with its chunk.
	sending.SetLimit(maxStreams)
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
