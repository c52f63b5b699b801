package serverside

import (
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
func Codec(maxItems int) encoding.CodecV2 { return codec{rpc.Codec, maxItems} }

type codec struct {
	encoding.CodecV2
	maxItems int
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
	rpc.Decode(frame.Bytes(), message.(proto.Message), spare)
	return nil
}
