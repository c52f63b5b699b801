package batch

import (
	"context"
	"errors"
)

const (
	// maxBlockItems is the most items that are packed together.
	maxBlockItems = 8192

	// A window starts with firstWindowPlaces. On a long link it widens, so that every stream can have a block.
	firstWindowPlaces = 16
	maxWindowPlaces   = maxCheapStreams
)

// A Producer is where questions enter a batch. It packs them a block at a time, and passes each
// block's chunks to the sender, and the block itself to the consumer. It waits while the window
// is full, which is what keeps a fast producer from running ahead of a slow consumer.
type Producer[T any] struct {
	ctx     context.Context
	packer  *Packer
	streams *streamPool
	window  *window

	// These channels have room for the widest window, so that sending on them never waits.
	unsent chan []*chunk
	unread chan block[T]
}

// A block tells the consumer where to find the answers to some consecutive items.
type block[T any] struct {
	tag   T
	first int // first is the index of the block's first item among those that have the tag.
	spans []span

	// err, if it is not nil, is why the batch cannot go on. The other fields are then empty.
	err error
}

func newProducer[T any](ctx context.Context, packer *Packer, streams *streamPool) *Producer[T] {
	const finalError = 1 // The producer's error goes in a block that has no place in the window.
	return &Producer[T]{
		ctx: ctx, packer: packer, streams: streams, window: newWindow(),
		unsent: make(chan []*chunk, maxWindowPlaces),
		unread: make(chan block[T], maxWindowPlaces+finalError),
	}
}

// Submit adds the given number of items to the batch, all with one tag, and reports whether the batch
// goes on. For each block in turn it calls pack, which must give the packer the items from first up to end.
func (p *Producer[T]) Submit(tag T, items int, pack func(packer *Packer, first, end int)) bool {
	for first := 0; first < items && p.reservePlace(); first += maxBlockItems {
		end := min(first+maxBlockItems, items)
		p.packer.startBlock(end - first)
		pack(p.packer, first, end)
		p.submitBlock(tag, first)
	}
	return p.ctx.Err() == nil
}

var errProducerExited = errors.New("the iterator of questions did not return")

// run calls produce, and then tells the consumer that there are no more blocks.
func (p *Producer[T]) run(produce func(*Producer[T]) error, cancel context.CancelCauseFunc) {
	hasReturned := false
	defer func() {
		if !hasReturned { // The goroutine is being ended by runtime.Goexit, as t.Fatal does.
			cancel(errProducerExited)
		}
	}()
	if err := produce(p); err != nil {
		p.unread <- block[T]{err: err}
	}
	close(p.unread)
	hasReturned = true
}

// reservePlace waits for a place in the window, and reports whether the batch goes on.
func (p *Producer[T]) reservePlace() bool {
	p.window.widenTo(p.streams.enoughForCheapWork())
	return p.window.reserve(p.ctx)
}

// submitBlock passes on the block that the packer holds, for which a place must have been reserved. It never waits.
func (p *Producer[T]) submitBlock(tag T, first int) {
	chunks, spans, err := p.packer.endBlock()
	if err != nil {
		p.unread <- block[T]{err: err}
		return
	}
	p.unsent <- chunks
	p.unread <- block[T]{tag: tag, first: first, spans: spans}
}

// A window bounds the blocks that are between the producer and the consumer, and with
// them a batch's memory. The producer reserves a place for each block, and the consumer frees it.
type window struct {
	places int           // places is the window's width. Only the producer uses it.
	free   chan struct{} // free has an element for each place that is not reserved.
}

func newWindow() *window {
	w := &window{free: make(chan struct{}, maxWindowPlaces)}
	w.widenTo(firstWindowPlaces)
	return w
}

// widenTo adds places until there are at least as many as given, which must not be more than maxWindowPlaces.
func (w *window) widenTo(places int) {
	for ; w.places < places; w.places++ {
		w.freePlace()
	}
}

// reserve waits for a free place. It returns false if ctx has ended.
func (w *window) reserve(ctx context.Context) bool {
	select {
	case <-w.free:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

func (w *window) freePlace() { w.free <- struct{}{} }
