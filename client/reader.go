package client

import (
	"context"
	"errors"
)

// A resultReader is the consumer's side of a batch. It puts the chunks' results
// back in the order of the questions, and hands them over a part at a time.
type resultReader[T any] struct {
	ctx     context.Context
	consume func(Part[T]) bool
	flush   func()

	part      Part[T] // being filled
	buffer    [partItems]Result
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
				return contextError(r.ctx)
			}
			if err := r.readBlock(b); err != nil {
				return err
			}
			<-window
		case <-r.ctx.Done():
			return contextError(r.ctx)
		}
	}
}

func (r *resultReader[T]) readBlock(b block[T]) error {
	r.part = Part[T]{Tag: b.tag, First: b.first, Results: r.buffer[:0]}
	for _, run := range b.runs {
		if err := r.readRun(run); err != nil {
			return err
		}
	}
	return r.deliver()
}

func (r *resultReader[T]) readRun(run run) error {
	for left := run.items; left > 0; {
		filled := len(r.part.Results)
		taken := run.chunk.take(r.buffer[filled:min(partItems, filled+left)])
		r.part.Results = r.buffer[:filled+taken]
		left -= taken

		var err error
		switch {
		case taken == 0:
			err = r.waitFor(run.chunk)
		case len(r.part.Results) == partItems:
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
	if err := contextError(r.ctx); err != nil || len(r.part.Results) == 0 {
		return err
	}
	if !r.consume(r.part) {
		return errConsumerLeft
	}
	r.delivered += int64(len(r.part.Results))
	r.part.First += len(r.part.Results)
	r.part.Results = r.buffer[:0]
	return nil
}
