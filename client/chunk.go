package client

import (
	"context"
	"sync"

	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A chunk is the questions that go in one request, and a queue that takes their
// answers from the sender to the consumer.
type chunk struct {
	order    int64                      // among the chunks of its batch
	request  *clientside.RequestBuilder // the sender's, once the chunk is packed
	backlog  *backlog
	maxBytes int // of a request

	mu      sync.Mutex
	queue   []*clientside.Answers
	err     error         // why no more will be queued
	changed chan struct{} // has an element after a change to either

	// The consumer's: the response that it is reading, and how far it has got.
	reading *clientside.Answers
	read    int
}

// A run is some consecutive questions of a block that went in one chunk.
type run struct {
	chunk *chunk
	items int
}

func (ch *chunk) put(answers *clientside.Answers) {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.backlog.add(ch, answers.Bytes())
	ch.queue = append(ch.queue, answers)
	signal(ch.changed)
}

func (ch *chunk) fail(err error) {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.err = err
	signal(ch.changed)
}

func signal(changed chan<- struct{}) {
	select {
	case changed <- struct{}{}:
	default:
	}
}

// take adds up to so many of the next results to a buffer that is not full, and returns how many: none if they have yet to come.
func (ch *chunk) take(buffer partBuffer, most int) int {
	if ch.reading == nil {
		ch.reading, ch.read = ch.nextQueued(), 0
	}
	answers := ch.reading
	if answers == nil {
		return 0
	}
	taken := buffer.add(answers, ch.read, min(most, answers.Len()-ch.read))
	ch.read += taken
	if ch.read == answers.Len() {
		ch.backlog.add(ch, -answers.Bytes())
		answers.Release()
		ch.reading = nil
	}
	return taken
}

func (ch *chunk) nextQueued() *clientside.Answers {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	if len(ch.queue) == 0 {
		return nil
	}
	answers := ch.queue[0]
	ch.queue[0], ch.queue = nil, ch.queue[1:]
	return answers
}

// wait returns nil once take has something to give, or else why it never will.
func (ch *chunk) wait(ctx context.Context) error {
	for {
		ch.mu.Lock()
		queued, err := len(ch.queue) > 0, ch.err
		if !queued {
			ch.backlog.await(ch)
		}
		ch.mu.Unlock()
		if queued {
			return nil
		}
		if err != nil {
			return err
		}
		select {
		case <-ch.changed:
		case <-ctx.Done():
			return retry.ContextError(ctx)
		}
	}
}
