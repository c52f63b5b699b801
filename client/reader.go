package client

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/calling/retry"
)

// A resultReader is the consumer's side of a batch. It puts the chunks' results
// back in the order of the questions, and hands them over a part at a time.
type resultReader[T any] struct {
	ctx     context.Context
	buffer  partBuffer
	consume func(tag T, first int) bool // takes what is in the buffer
	flush   func()

	// Of the block being read: its tag, and the index of the buffer's first result.
	tag   T
	first int

	delivered int64
}

var errConsumerLeft = errors.New("the consumer wants no more results")

// readAll reads blocks to their end, and gives each one's place in the window back.
func (r *resultReader[T]) readAll(blocks <-chan block[T], window <-chan struct{}) error {
	for {
		if len(blocks) == 0 {
			r.flush()
		}
		select {
		case b, more := <-blocks:
			if !more {
				return retry.ContextError(r.ctx)
			}
			if b.err != nil {
				return b.err
			}
			if err := r.readBlock(b); err != nil {
				return err
			}
			<-window
		case <-r.ctx.Done():
			return retry.ContextError(r.ctx)
		}
	}
}

func (r *resultReader[T]) readBlock(b block[T]) error {
	r.tag, r.first = b.tag, b.first
	for _, run := range b.runs {
		if err := r.readRun(run); err != nil {
			return err
		}
	}
	return r.deliver()
}

func (r *resultReader[T]) readRun(run run) error {
	for left := run.items; left > 0; {
		taken := run.chunk.take(r.buffer, left)
		left -= taken

		var err error
		switch {
		case taken == 0:
			err = r.waitFor(run.chunk)
		case r.buffer.isFull():
			err = r.deliver()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// waitFor hands over what there is, and then waits until a chunk has more results.
func (r *resultReader[T]) waitFor(ch *chunk) error {
	if err := r.deliver(); err != nil {
		return err
	}
	r.flush()
	return ch.wait(r.ctx)
}

func (r *resultReader[T]) deliver() error {
	if err := retry.ContextError(r.ctx); err != nil || r.buffer.len() == 0 {
		return err
	}
	if !r.consume(r.tag, r.first) {
		return errConsumerLeft
	}
	r.delivered += int64(r.buffer.len())
	r.first += r.buffer.len()
	r.buffer.reset()
	return nil
}
