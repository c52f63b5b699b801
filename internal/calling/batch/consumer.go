package batch

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A Buffer gathers the answers that are consumed together, in whatever form the caller of [Run] wants them.
// It is consumed when it is full, at the end of a block, and before any wait for more answers.
type Buffer interface {
	// Add copies answers from index first on, and returns how many: at least one, and at most limit.
	Add(answers *clientside.Answers, first, limit int) int

	// Len returns the number of answers that have been added since Reset.
	Len() int

	// IsFull reports whether the answers must be consumed before more are added.
	IsFull() bool

	// Reset empties the buffer.
	Reset()
}

// A consumer is the last stage of a batch. Chunks are answered in any order, and one
// block's items may be mixed over several. The consumer follows each block's spans,
// which puts the answers back in the order of the questions, and passes them to consume.
type consumer[T any] struct {
	ctx     context.Context
	buffer  Buffer
	consume func(tag T, first int) bool
	flush   func()

	tag      T     // tag is that of the block being read.
	first    int   // first is the index of the buffer's first answer among the items that have the tag.
	consumed int64 // consumed counts the answers of the whole batch.
}

var errConsumerLeft = errors.New("the consumer wants no more results")

// readAll reads blocks until there are no more, and frees each one's place in the window.
func (c *consumer[T]) readAll(blocks <-chan block[T], window *window) error {
	for {
		if len(blocks) == 0 {
			c.flush()
		}
		select {
		case b, isOpen := <-blocks:
			if !isOpen {
				return retry.ContextError(c.ctx)
			}
			if b.err != nil {
				return b.err
			}
			if err := c.readBlock(b); err != nil {
				return err
			}
			window.freePlace()
		case <-c.ctx.Done():
			return retry.ContextError(c.ctx)
		}
	}
}

func (c *consumer[T]) readBlock(b block[T]) error {
	c.tag, c.first = b.tag, b.first
	for _, s := range b.spans {
		if err := c.readSpan(s); err != nil {
			return err
		}
	}
	return c.consumeBuffer()
}

func (c *consumer[T]) readSpan(s span) error {
	for left := s.items; left > 0; {
		taken := s.chunk.take(c.buffer, left)
		left -= taken

		var err error
		switch {
		case taken == 0:
			err = c.waitFor(s.chunk)
		case c.buffer.IsFull():
			err = c.consumeBuffer()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// waitFor consumes the answers that have come, and then waits until ch has more.
func (c *consumer[T]) waitFor(ch *chunk) error {
	if err := c.consumeBuffer(); err != nil {
		return err
	}
	c.flush()
	return ch.wait(c.ctx)
}

// consumeBuffer passes on the answers in the buffer, if there are any, and empties it.
func (c *consumer[T]) consumeBuffer() error {
	if err := retry.ContextError(c.ctx); err != nil {
		return err
	}
	answers := c.buffer.Len()
	if answers == 0 {
		return nil
	}
	if !c.consume(c.tag, c.first) {
		return errConsumerLeft
	}
	c.consumed += int64(answers)
	c.first += answers
	c.buffer.Reset()
	return nil
}
