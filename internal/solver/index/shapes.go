package index

import (
	"math"
	"sync/atomic"

	"github.com/knightly/knightly/internal/solver/wave"
)

// A shape gives each square of a tile a number of further moves, or else absent. Word i has bit i of each number.
type shape [4]uint64

const (
	absent     = 15
	shapeBytes = 32
)

// allAbsent is the shape that has no square.
var allAbsent = shape{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

// set gives a number to squares that are absent.
func (s *shape) set(squares uint64, moves int32) {
	for i := range s {
		s[i] &^= squares & (uint64(moves>>i&1) - 1)
	}
}

func (s *shape) at(cell wave.Cell) int32 {
	bit := cell & 63
	return int32(s[0]>>bit&1 | s[1]>>bit&1<<1 | s[2]>>bit&1<<2 | s[3]>>bit&1<<3)
}

// within returns the squares that are not absent, and whose number is at most the given one, which is 0 or more.
func (s *shape) within(moves int32) uint64 {
	limit := uint64(min(moves, absent-1))
	// From the lowest bit up, a number is over the limit if its bit is higher, or is equal and it was over already.
	over := s[0] & (limit&1 - 1)
	over = s[1]&over | (s[1]|over)&(limit>>1&1-1)
	over = s[2]&over | (s[2]|over)&(limit>>2&1-1)
	over = s[3]&over | (s[3]|over)&(limit>>3&1-1)
	return ^over
}

func (s *shape) hash() uint64 {
	const odd = 0x9e3779b97f4a7c15
	var h uint64
	for _, word := range s {
		h = (h ^ word) * odd
		h ^= h >> 32
	}
	return h
}

// A shapeTable numbers the different shapes, of which real boards have few. One goroutine at
// a time may add to it, while any others read it. Shapes are kept in pages, and so never move.
type shapeTable struct {
	pages atomic.Pointer[shapePages]
	count int32

	// slots is a hash table of the shapes' numbers plus one. A map would double the memory of each shape.
	slots []int32
}

const shapesInPage = 256

type shapePages []*[shapesInPage]shape

func (p shapePages) of(e entry) *shape { return p.at(e.shape()) }

func (p shapePages) at(number int32) *shape {
	return &p[uint32(number)/shapesInPage][uint32(number)%shapesInPage]
}

// snapshot returns at least the shapes that were added before the call.
func (t *shapeTable) snapshot() shapePages {
	if pages := t.pages.Load(); pages != nil {
		return *pages
	}
	return nil
}

func (t *shapeTable) bytes() int64 {
	return shapeBytes*shapesInPage*int64(len(t.snapshot())) + 4*int64(len(t.slots))
}

// growthBytes returns the most memory that adding some shapes would take.
func (t *shapeTable) growthBytes(shapes int) int64 {
	return shapeBytes*int64(shapes+shapesInPage) + 4*int64(t.slotsFor(shapes)-len(t.slots))
}

func (t *shapeTable) slotsFor(moreShapes int) int {
	slots := max(shapesInPage, len(t.slots))
	for slots < (int(t.count)+moreShapes)*3/2 {
		slots *= 2
	}
	return slots
}

// numberOf returns a shape's number, and adds the shape if it is new.
func (t *shapeTable) numberOf(s *shape) int32 {
	pages := t.snapshot()
	if slots := t.slotsFor(1); slots > len(t.slots) {
		t.slots = make([]int32, slots)
		for number := range t.count {
			*t.slotOf(pages.at(number), pages) = number + 1
		}
	}
	slot := t.slotOf(s, pages)
	if *slot != 0 {
		return *slot - 1
	}
	if t.count%shapesInPage == 0 {
		longer := append(pages, new([shapesInPage]shape)) //nolint:gocritic // Readers keep the shorter slice.
		t.pages.Store(&longer)
	}
	*t.snapshot().at(t.count) = *s
	t.count++
	*slot = t.count
	return t.count - 1
}

// slotOf returns the slot that has a shape, or else the free one that should have it.
func (t *shapeTable) slotOf(s *shape, pages shapePages) *int32 {
	for i := s.hash(); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || *pages.at(*slot - 1) == *s {
			return slot
		}
	}
}
