package wiretest

import (
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"

	"github.com/knightly/knightly/internal/rpc"
)

// PoisonFreedBuffers has our pools and gRPC's overwrite each buffer that they
// take back. A use after that then fails a test every time, and not only when
// another call happens to get the buffer. Call it first in TestMain.
func PoisonFreedBuffers() {
	rpc.Buffers = poisoningPool{rpc.Buffers}
	experimental.SetDefaultBufferPool(poisoningPool{mem.DefaultBufferPool()})
}

// poison fills a buffer with bytes that are not valid protobuf.
func poison(buffer []byte) {
	if len(buffer) == 0 {
		return
	}
	buffer[0] = 0xff
	for filled := 1; filled < len(buffer); filled *= 2 {
		copy(buffer[filled:], buffer[:filled])
	}
}

type poisoningPool struct{ mem.BufferPool }

func (p poisoningPool) Put(buffer *[]byte) {
	poison(*buffer)
	p.BufferPool.Put(buffer)
}
