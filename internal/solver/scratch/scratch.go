// Package scratch keeps the working memory of searches from one query to the next.
//
// Such memory is as large as a board, but a query may touch very little of it. So it is
// never cleared whole, and it belongs to no board: any search of about that size can borrow it.
package scratch

import (
	"math/bits"
	"sync"
)

// A Pool lends out values, each of which serves sizes within a factor of two of one another.
// The collector frees those that go unused. The zero Pool is ready to use.
type Pool[T any] struct{ bySize [bits.UintSize + 1]sync.Pool }

// Get returns a value that was put with about the given size, or else a zero one.
func (p *Pool[T]) Get(size int) *T {
	if value, isKept := p.bySize[bits.Len(uint(size))].Get().(*T); isKept {
		return value
	}
	return new(T)
}

// Put gives a value back.
func (p *Pool[T]) Put(size int, value *T) { p.bySize[bits.Len(uint(size))].Put(value) }

// Fit returns a slice of the given length. It has the elements of old if that has room, and is zero otherwise.
func Fit[T any](old []T, length int) []T {
	if length <= cap(old) {
		return old[:length]
	}
	return make([]T, length)
}

// Stride returns how far apart to put the rows of an array that has an element for each square. Boards are
// often a power of two wide, which would put each column's elements in the same few lines of a processor's cache.
func Stride(columns int) int {
	const troublesome, padding = 256, 20
	if columns%troublesome == 0 {
		return columns + padding
	}
	return columns
}
