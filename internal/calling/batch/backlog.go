package batch

import (
	"context"
	"sync"
)

// maxBacklogBytes is how many bytes of responses may wait for the consumer. Decoded, they take several times that.
const maxBacklogBytes = 1 << 20

// A backlog stops a batch from receiving more responses while its consumer has much to read.
//
// Only a batch with routes needs one. Other answers are small, so the window bounds their memory,
// and such a batch has a nil backlog, which never makes anyone wait. The chunk that the consumer
// is waiting for is always let through, or else the two could wait for each other.
type backlog struct {
	mu      sync.Mutex
	bytes   int
	awaited *chunk        // awaited is the chunk that the consumer is waiting for, if there is one.
	changed chan struct{} // changed is closed, and replaced, when a chunk may be free to go on.
}

func newBacklog() *backlog { return &backlog{changed: make(chan struct{})} }

// add counts a response that has been queued for ch. If bytes is negative, the response has been read.
func (b *backlog) add(ch *chunk, bytes int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bytes += bytes
	if b.awaited == ch {
		b.awaited = nil
	}
	if bytes < 0 && b.bytes < maxBacklogBytes {
		b.wakeWaiters()
	}
}

// noteAwaited records that the consumer is waiting for ch, which may then go on however long the backlog is.
func (b *backlog) noteAwaited(ch *chunk) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.awaited = ch
	b.wakeWaiters()
}

func (b *backlog) wakeWaiters() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// waitForRoom returns when ch may receive another response, or ctx ends.
func (b *backlog) waitForRoom(ctx context.Context, ch *chunk) {
	for b != nil && ctx.Err() == nil {
		b.mu.Lock()
		hasRoom, changed := b.bytes < maxBacklogBytes || b.awaited == ch, b.changed
		b.mu.Unlock()
		if hasRoom {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
