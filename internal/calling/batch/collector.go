package batch

import (
	"sync"
	"time"
)

// linger is how long a block that is not full waits for more questions.
const linger = 2 * time.Millisecond

// A Collector gathers questions that come one at a time, each with a tag of its own, into blocks.
// It submits a block when that is full, and also when the questions are slow to come, because
// their source may be waiting for an answer before it asks again. A block's tag is its items' tags.
type Collector[T, Question any] struct {
	producer *Producer[[]T]
	pack     func(*Packer, []Question)
	timer    *time.Timer // timer calls Flush, on a goroutine of its own.

	mu             sync.Mutex
	tags           []T
	questions      []Question
	lastBlockItems int
}

// NewCollector returns a collector that submits to producer, and calls
// pack to give the packer a block's questions. The caller must call Flush in the end.
func NewCollector[T, Question any](producer *Producer[[]T], pack func(*Packer, []Question)) *Collector[T, Question] {
	c := &Collector[T, Question]{producer: producer, pack: pack, lastBlockItems: 1}
	c.timer = time.AfterFunc(time.Hour, c.Flush)
	c.timer.Stop()
	return c
}

// Add adds a question, and reports whether the batch goes on. It waits while the window is full.
func (c *Collector[T, Question]) Add(tag T, question Question) bool {
	c.mu.Lock()
	if len(c.questions) == 0 {
		c.mu.Unlock()
		return c.startBlock(tag, question)
	}
	c.tags = append(c.tags, tag)
	c.questions = append(c.questions, question)
	isFull := len(c.questions) == maxBlockItems
	c.mu.Unlock()

	if isFull {
		c.Flush()
	}
	return c.producer.ctx.Err() == nil
}

func (c *Collector[T, Question]) startBlock(tag T, question Question) bool {
	if !c.producer.reservePlace() {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tags = append(make([]T, 0, c.lastBlockItems), tag)
	c.questions = append(c.questions, question)
	if c.lastBlockItems == 1 {
		c.timer.Reset(0) // A caller who asks one question at a time gains nothing from a wait.
	} else {
		c.timer.Reset(linger)
	}
	return true
}

// Flush submits the questions that are waiting, if there are any.
func (c *Collector[T, Question]) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.questions) == 0 {
		return
	}
	c.timer.Stop()
	c.producer.packer.startBlock(len(c.questions))
	c.pack(c.producer.packer, c.questions)
	c.producer.submitBlock(c.tags, 0)
	c.lastBlockItems = len(c.questions)
	c.tags, c.questions = nil, c.questions[:0]
}
