package client

import (
	"sync"
	"time"
)

// A collector gathers single questions into blocks. It submits a block when that
// is full, or when the producer is slow to fill it.
type collector[T any, Q Game | Query] struct {
	batch *batch[[]T]
	timer *time.Timer

	mu        sync.Mutex // the timer flushes from a goroutine of its own
	tags      []T
	questions []Q
	lastSize  int // of the block before
}

func newCollector[Q Game | Query, T any](b *batch[[]T]) *collector[T, Q] {
	c := &collector[T, Q]{batch: b, lastSize: 1}
	c.timer = time.AfterFunc(time.Hour, c.flush)
	c.timer.Stop()
	return c
}

// add waits while the window is full, and reports whether the batch goes on.
func (c *collector[T, Q]) add(tag T, question Q) bool {
	c.mu.Lock()
	if len(c.questions) == 0 {
		c.mu.Unlock()
		return c.startBlock(tag, question)
	}
	c.tags = append(c.tags, tag)
	c.questions = append(c.questions, question)
	full := len(c.questions) == blockItems
	c.mu.Unlock()

	if full {
		c.flush()
	}
	return c.batch.ctx.Err() == nil
}

func (c *collector[T, Q]) startBlock(tag T, question Q) bool {
	const linger = 2 * time.Millisecond
	if !c.batch.reserve() {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tags = append(make([]T, 0, c.lastSize), tag)
	c.questions = append(c.questions, question)
	if c.lastSize == 1 {
		c.timer.Reset(0) // a caller who asks one question at a time gains nothing from a wait
	} else {
		c.timer.Reset(linger)
	}
	return true
}

// flush submits the questions that are waiting, if there are any.
func (c *collector[T, Q]) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.questions) == 0 {
		return
	}
	c.timer.Stop()
	pack(c.batch.packer, c.questions)
	c.batch.submit(c.tags, 0)
	c.lastSize = len(c.questions)
	c.tags, c.questions = nil, c.questions[:0]
}
