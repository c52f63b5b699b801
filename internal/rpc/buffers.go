package rpc

import (
	"math/bits"
	"sync"
)

// OnFree sees each buffer as it returns to a pool. Tests set it, before any
// call is made, to overwrite the buffer, so that a later use shows at once.
var OnFree = func([]byte) {}

// bufferPool keeps buffers in eight sizes for each power of two. gRPC's own pool
// has no size between 32 KiB and 1 MiB, and clears all of a buffer each time.
type bufferPool [8 * bits.UintSize]sync.Pool

var sharedPool bufferPool

// classOf returns the smallest class that holds length bytes, and its size.
func classOf(length int) (class, size int) {
	last := max(length, 16) - 1
	shift := bits.Len(uint(last)) - 4
	return 8*shift + last>>shift, (last>>shift + 1) << shift
}

func (p *bufferPool) Get(length int) *[]byte {
	class, size := classOf(length)
	bytes, ok := p[class].Get().(*[]byte)
	if !ok {
		bytes = new(make([]byte, size))
	}
	*bytes = (*bytes)[:length]
	return bytes
}

// Put drops a buffer that has grown to a size of its own.
func (p *bufferPool) Put(bytes *[]byte) {
	OnFree(*bytes)
	if class, size := classOf(cap(*bytes)); size == cap(*bytes) {
		p[class].Put(bytes)
	}
}
