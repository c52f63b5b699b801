package index

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// An entry is a hub's number, a count of moves, and for a tile the number of a shape.
// No distance on a searchable board is too large for it.
type entry uint64

const (
	hubBits, movesBits, shapeBits = 21, 22, 21

	maxHub, maxShape = 1<<hubBits - 1, 1<<shapeBits - 1
	entryBytes       = 8
)

func newEntry(hub, moves, shape int32) entry {
	return entry(hub) | entry(shape)<<hubBits | entry(moves)<<(hubBits+shapeBits)
}

func (e entry) hub() int32   { return int32(e & maxHub) }
func (e entry) shape() int32 { return int32(e >> hubBits & maxShape) }
func (e entry) moves() int32 { return int32(e >> (64 - movesBits)) }

// far stands for no way. The sum of a few such numbers still fits an int32.
const far = 1 << 28

// A label is a list of entries, in the order of their hubs. One goroutine at a time may add to it, while any
// others read it. It is a slice taken apart, so that an entry can be published without a lock or an allocation.
type label struct {
	first    atomic.Pointer[entry]
	length   atomic.Int32
	capacity int32
}

const labelBytes = 16

// entries returns the entries so far. The length is read first, so the array is at least as new, and has them all.
func (l *label) entries() []entry {
	length := l.length.Load()
	return unsafe.Slice(l.first.Load(), length)
}

// growthBytes returns about how much memory the next add would take.
func (l *label) growthBytes() int64 {
	if l.length.Load() < l.capacity {
		return 0
	}
	return entryBytes * int64(l.spareEntries())
}

func (l *label) spareEntries() int32 { return l.capacity/4 + 4 }

// add appends an entry, and returns the memory that this took.
func (l *label) add(e entry) (bytes int64) {
	length := l.length.Load()
	if length == l.capacity {
		grown := append(slices.Grow([]entry(nil), int(length+l.spareEntries())), l.entries()...)
		bytes = entryBytes * int64(cap(grown)-len(grown))
		l.capacity = int32(cap(grown))
		l.first.Store(unsafe.SliceData(grown))
	}
	unsafe.Slice(l.first.Load(), l.capacity)[length] = e
	l.length.Store(length + 1)
	return bytes
}

// entriesBefore returns the entries of the hubs whose numbers are below the given count.
func (l *label) entriesBefore(hubs int32) []entry {
	entries := l.entries()
	for len(entries) > 0 && entries[len(entries)-1].hub() >= hubs {
		entries = entries[:len(entries)-1]
	}
	return entries
}

// hubMoves has, by hub, the moves between that hub and the root of a search. It stores each count minus the
// constant far, so that it is all zero when no hub has a way, and can then serve any index.
type hubMoves []int32

func (h hubMoves) get(hub int32) int32    { return h[hub] + far }
func (h hubMoves) lower(hub, moves int32) { h[hub] = min(h[hub], moves-far) }

func (h hubMoves) forget(entries []entry) {
	for _, e := range entries {
		h[e.hub()] = 0
	}
}
