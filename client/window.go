package client

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/wire"
)

const (
	// windowChunks bounds the chunks between producer and consumer. Each is kept
	// until it is answered, and none passes 1 MiB.
	windowChunks = 16

	// linger is how long a chunk waits to fill.
	linger = 2 * time.Millisecond
)

// A chunk is some consecutive items of a batch.
type chunk[T any] struct {
	tags    []T // with room to spare
	request wire.Buffer
	answers wire.Answers
	done    chan error // from the goroutine that delivers it
}

// A batch moves chunks round a ring: from free to the producer, who fills one;
// through sent, while the courier gets it answered; to the consumer, and back.
type batch[T any] struct {
	ctx        context.Context
	courier    *courier
	free, sent chan *chunk[T]

	// The producer's own. It changes the packer's dictionary and setting only under mu.
	packer *packer
	tags   []T // of the chunk that it last started, as far as there is room
	next   int
	item   item // the one to add

	// filled is how many items of filling are whole, or sealed once it has been
	// sent. It lets the producer add an item without taking mu.
	filled atomic.Int64

	mu      sync.Mutex
	filling *chunk[T]
	timer   *time.Timer   // sends filling if the producer is slow
	wait    time.Duration // what timer is set to
}

const sealed = -1

// run is the batch engine. It calls produce on a new goroutine, and consume on
// this one with each answered chunk in order, until that returns false.
func run[T any](ctx context.Context, c *Client, kind chess.Kind, options []CallOption, produce func(*batch[T]), consume func(*chunk[T]) bool) error {
	config := newCallConfig(options)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	courier := newCourier(ctx, c, config.patience)
	limits, err := courier.limits(config.firstPatience)
	if err != nil {
		return &BatchError{Err: err}
	}
	b := &batch[T]{
		ctx: ctx, courier: courier, packer: newPacker(kind, config.withRoute, limits),
		free: make(chan *chunk[T], windowChunks), sent: make(chan *chunk[T], windowChunks),
	}
	for range windowChunks {
		b.free <- &chunk[T]{done: make(chan error, 1)}
	}
	b.timer = time.AfterFunc(time.Hour, func() { b.locked(b.send) })
	defer func() {
		cancel(nil)
		b.locked(b.stop)
		courier.close()
	}()

	go func() {
		defer close(b.sent)
		produce(b)
		b.locked(b.send)
	}()

	var answered int64
	for {
		ch, err := await(ctx, b.sent, config.flush)
		if ch != nil {
			var failure error
			if failure, err = await(ctx, ch.done, config.flush); err == nil {
				err = failure
			}
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return &BatchError{answered, err}
		}
		if ch == nil || !consume(ch) {
			return nil
		}
		answered += int64(ch.answers.Len())
		clear(ch.tags[:ch.answers.Len()])
		ch.answers.Reset()
		b.free <- ch
	}
}

// await receives a value, and calls flush first if that means waiting.
func await[V any](ctx context.Context, values <-chan V, flush func()) (value V, err error) {
	select {
	case value = <-values:
		return value, nil
	default:
		flush()
	}
	select {
	case value = <-values:
		return value, nil
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (b *batch[T]) locked(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

// add adds b.item, waiting while the window is full, and reports whether the batch goes on.
func (b *batch[T]) add(tag T) bool { return b.tryAdd(tag) || b.makeRoomAndAdd(tag) }

// tryAdd writes past the last whole item, where nobody else looks, and then claims the place.
func (b *batch[T]) tryAdd(tag T) bool {
	p, i, it := b.packer, b.next, &b.item
	index := p.index(it.piece)
	if index == 0 || i >= len(b.tags) || it.setting != p.setting {
		return false
	}
	b.tags[i] = tag
	p.draft.SetPiece(uint(i), index-1)
	p.draft.SetFrom(uint(i), it.from.Row, it.from.Column)
	p.draft.SetTo(uint(i), it.to.Row, it.to.Column)
	if it.setting.sized {
		p.draft.SetSize(uint(i), it.rows, it.columns)
	}
	if !b.filled.CompareAndSwap(int64(i), int64(i+1)) {
		return false
	}
	b.next = i + 1
	return true
}

// makeRoomAndAdd makes room in the chunk that is being filled, or else starts the next.
func (b *batch[T]) makeRoomAndAdd(tag T) (added bool) {
	b.locked(func() {
		if added = b.filling != nil && b.growAndAdd(tag); !added {
			b.send()
		}
	})
	if added {
		return true
	}
	select {
	case ch := <-b.free:
		b.locked(func() {
			if b.ctx.Err() == nil {
				b.filling, b.next = ch, 0
				b.filled.Store(0)
				b.packer.start(b.item.setting)
				b.timer.Reset(b.wait)
				added = b.growAndAdd(tag)
			}
		})
	case <-b.ctx.Done():
	}
	return added
}

// growAndAdd grows the dictionary and the tags as far as the item needs and a chunk allows.
func (b *batch[T]) growAndAdd(tag T) bool {
	ch, capacity := b.filling, b.packer.capacity
	if b.next == len(ch.tags) && b.next < capacity {
		ch.tags = slices.Concat(ch.tags, make([]T, min(7*b.next+16, capacity-b.next)))
	}
	b.tags = ch.tags[:min(len(ch.tags), capacity)]
	b.packer.define(b.item.piece)
	return b.tryAdd(tag)
}

// send hands any chunk that is being filled to the courier.
func (b *batch[T]) send() {
	ch := b.filling
	if ch == nil {
		return
	}
	b.timer.Stop()
	items := int(b.filled.Swap(sealed))
	// A caller who asks one question at a time gains nothing from a wait.
	if b.filling, b.wait = nil, linger; items == 1 {
		b.wait = 0
	}
	b.courier.deliver(b.packer.parcel(items, &ch.request), &ch.answers, ch.done)
	b.sent <- ch
}

func (b *batch[T]) stop() {
	b.filled.Store(sealed)
	b.filling = nil
	b.timer.Stop()
}
