package client

import (
	"context"
	"sync"
)

// backlogBytes is how many bytes of responses may wait for the consumer. Decoded, they take several times that.
const backlogBytes = 1 << 20

// A backlog holds a batch's senders back while its consumer has much to read.
// It is for batches with routes: a result is otherwise small, and the window bounds
// them all. A nil backlog holds nobody back.
type backlog struct {
	mu      sync.Mutex
	bytes   int
	awaited *chunk        // the consumer can do nothing until this has more answers
	changed chan struct{} // closed, and replaced, when a sender may be free to go on
}

func newBacklog() *backlog { return &backlog{changed: make(chan struct{})} }

// add counts a response that has been queued for ch, or with negative bytes one that has been read.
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
	if bytes < 0 && b.bytes < backlogBytes {
		b.wakeSenders()
	}
}

// await lets ch's sender go on, however long the backlog is.
func (b *backlog) await(ch *chunk) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.awaited = ch
	b.wakeSenders()
}

func (b *backlog) wakeSenders() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// waitForRoom returns when ch's sender may take another response, or ctx ends.
func (b *backlog) waitForRoom(ctx context.Context, ch *chunk) {
	for b != nil && ctx.Err() == nil {
		b.mu.Lock()
		hasRoom, changed := b.bytes < backlogBytes || b.awaited == ch, b.changed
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
