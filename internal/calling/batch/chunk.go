package batch

import (
	"context"
	"sync"

	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A chunk is the questions that go in one request, together with a queue that
// carries their answers from the sender to the consumer. The answers may come in
// several responses, and over several attempts, but they are queued in order and once each.
type chunk struct {
	order    int64                      // order is the chunk's place in its batch. An older chunk has a lower order.
	request  *clientside.RequestBuilder // request belongs to the sender once the chunk is packed.
	maxBytes int                        // maxBytes is the server's limit on the size of the request.
	backlog  *backlog

	mu      sync.Mutex
	queue   []*clientside.Answers
	err     error         // err is why no more answers will be queued.
	changed chan struct{} // changed has an element after a change to queue or err.

	// Only the consumer uses these: the response that it is reading, and how many of its answers it has taken.
	reading *clientside.Answers
	taken   int
}

// A span is some consecutive items of a block that went in one chunk.
type span struct {
	chunk *chunk
	items int
}

// put queues the next answers for the consumer.
func (ch *chunk) put(answers *clientside.Answers) {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.backlog.add(ch, answers.Bytes())
	ch.queue = append(ch.queue, answers)
	ch.noteChange()
}

// fail tells the consumer that no more answers will come, and why.
func (ch *chunk) fail(err error) {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.err = err
	ch.noteChange()
}

// noteChange wakes the consumer if it is waiting for ch.
func (ch *chunk) noteChange() {
	select {
	case ch.changed <- struct{}{}:
	default:
	}
}

// take adds the next answers, up to limit, to a buffer that is not full.
// It returns how many it added, which is 0 if they have yet to come.
func (ch *chunk) take(buffer Buffer, limit int) int {
	if ch.reading == nil {
		ch.reading, ch.taken = ch.nextQueued(), 0
	}
	answers := ch.reading
	if answers == nil {
		return 0
	}
	added := buffer.Add(answers, ch.taken, min(limit, answers.Len()-ch.taken))
	ch.taken += added
	if ch.taken == answers.Len() {
		ch.backlog.add(ch, -answers.Bytes())
		answers.Release()
		ch.reading = nil
	}
	return added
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
		hasQueued, err := len(ch.queue) > 0, ch.err
		if !hasQueued {
			ch.backlog.noteAwaited(ch)
		}
		ch.mu.Unlock()
		if hasQueued {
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
