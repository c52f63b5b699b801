package client

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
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
	request rpc.Buffer
	answers rpc.Answers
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

// A consumer is given a chunk's answers from first up to end, which have no
// route or error, and then, if detailed is not nil, the one at end.
type consumer[T any] func(ch *chunk[T], first, end int, detailed *Result) bool

var errProducerExited = errors.New("the iterator of questions did not return")

// run is the batch engine. It calls produce on a new goroutine, and consume on
// this one with all the answers in order, until that returns false.
func run[T any](ctx context.Context, c *Client, kind chess.Kind, options []CallOption, produce func(*batch[T]), consume consumer[T]) error {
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
	context.AfterFunc(ctx, func() { b.locked(b.stop) })
	defer func() {
		cancel(nil)
		b.locked(b.stop)
		courier.close()
	}()

	go func() {
		returned := false
		defer func() {
			if !returned {
				cancel(errProducerExited)
			}
		}()
		produce(b)
		b.locked(b.send)
		close(b.sent)
		returned = true
	}()
	return b.consumeAll(consume, config.flush)
}

func (b *batch[T]) consumeAll(consume consumer[T], flush func()) error {
	// The context is looked at between runs of answers, which are no longer than this.
	const longestRun = 64
	var answered int64
	for {
		ch, err := b.nextAnswered(flush)
		if err != nil {
			return &BatchError{answered, err}
		} else if ch == nil {
			return nil
		}
		for first, details := 0, ch.answers.Details; first < ch.answers.Len(); {
			end := min(first+longestRun, ch.answers.Len())
			next := end
			var detailed *Result
			if len(details) > 0 && details[0].Index < end {
				end, next = details[0].Index, details[0].Index+1
				detailed, details = new(detailedResult(ch.answers.At(end), details[0])), details[1:]
			}
			if b.ctx.Err() != nil {
				return &BatchError{answered, context.Cause(b.ctx)}
			}
			if !consume(ch, first, end, detailed) {
				return nil
			}
			answered, first = answered+int64(next-first), next
		}
		clear(ch.tags[:ch.answers.Len()])
		ch.answers.Reset()
		b.free <- ch
	}
}

// nextAnswered returns nil at the end of the batch.
func (b *batch[T]) nextAnswered(flush func()) (*chunk[T], error) {
	var err error
	ch := await(b.ctx, b.sent, flush)
	if ch != nil {
		err = await(b.ctx, ch.done, flush)
	}
	if b.ctx.Err() != nil {
		return nil, context.Cause(b.ctx)
	}
	return ch, err
}

// await receives a value, unless ctx ends, and calls flush first if that means waiting.
func await[V any](ctx context.Context, values <-chan V, flush func()) (value V) {
	select {
	case value = <-values:
		return value
	default:
		flush()
	}
	select {
	case value = <-values:
	case <-ctx.Done():
	}
	return value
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
	if index == 0 || i >= len(b.tags) || it.setting != p.setting || p.draft.WithRoute && !p.claimRoute(it) {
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
