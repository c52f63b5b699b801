package wire

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// bufferPool keeps buffers by powers of two. gRPC's own pool has no size
// between 32 KiB and 1 MiB, and clears all of a buffer each time.
type bufferPool [bits.UintSize]sync.Pool

var sharedPool bufferPool

func (p *bufferPool) Get(length int) *[]byte {
	class := bits.Len(uint(max(length, 1) - 1))
	bytes, ok := p[class].Get().(*[]byte)
	if !ok {
		bytes = new(make([]byte, 1<<class))
	}
	*bytes = (*bytes)[:length]
	return bytes
}

func (p *bufferPool) Put(bytes *[]byte) { p[bits.Len(uint(cap(*bytes)))-1].Put(bytes) }

// A Buffer is a pool of one, for an owner who makes one frame at a time. Unlike
// a shared pool's, its memory does not creep up with each rare burst.
type Buffer struct{ spare atomic.Pointer[[]byte] }

// Get returns the buffer, or a new one if that is too small or gRPC still has it.
func (b *Buffer) Get(length int) *[]byte {
	bytes := b.spare.Swap(nil)
	if bytes == nil || cap(*bytes) < length {
		return new(make([]byte, length, length+length/16))
	}
	*bytes = (*bytes)[:length]
	return bytes
}

// Put takes the buffer back.
func (b *Buffer) Put(bytes *[]byte) { b.spare.Store(bytes) }
