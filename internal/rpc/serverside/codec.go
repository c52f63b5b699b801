package serverside

import (
	"sync"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// spareMessages is how many incomplete squares an item may have, and still be told which is the first.
const spareMessages = 1024

// Codec returns rpc.Codec with rpc.Decode's guard on the service's own requests.
// A chunk may have maxItems rows, and each may be incomplete.
func Codec(maxItems int) encoding.CodecV2 { return codec{rpc.Codec, maxItems, new(sync.Mutex)} }

type codec struct {
	encoding.CodecV2
	maxItems int

	// Even a valid request can decode to fifteen times its size, before the service
	// can charge for it. So large ones are decoded one at a time.
	decodingLarge *sync.Mutex
}

func (c codec) Unmarshal(data mem.BufferSlice, message any) error {
	spare := spareMessages
	switch message.(type) {
	case *pb.SolveGameRequest, *pb.SolveQueryRequest, *pb.MapDistancesRequest, *pb.GetLimitsRequest:
	case *pb.SolveBatchRequest:
		spare += 2 * c.maxItems
	default:
		return c.CodecV2.Unmarshal(data, message)
	}

	var frame rpc.Frame
	defer frame.Reset()
	if err := c.CodecV2.Unmarshal(data, &frame); err != nil {
		return err
	}
	const largeBytes = 64 << 10
	if len(frame.Bytes()) > largeBytes {
		c.decodingLarge.Lock()
		defer c.decodingLarge.Unlock()
	}
	rpc.Decode(frame.Bytes(), message.(proto.Message), spare)
	return nil
}
