package serverside

import (
	"sync"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/rpc"
)

// spareMessages is how many incomplete squares an item may have, and still be told which is the first.
const spareMessages = 1024

// Codec returns rpc.Codec with rpc.Decode's guard on the request of each of the API's RPCs.
// A chunk of a stream may have maxItems rows, and each may be incomplete.
func Codec(maxItems int) encoding.CodecV2 {
	c := codec{CodecV2: rpc.Codec, spareByRequest: map[protoreflect.MessageDescriptor]int{}, decodingLarge: new(sync.Mutex)}
	for _, method := range rpc.Methods() {
		c.spareByRequest[method.Input()] = spareMessages
		if method.IsStreamingClient() {
			c.spareByRequest[method.Input()] += 2 * maxItems
		}
	}
	return c
}

type codec struct {
	encoding.CodecV2
	spareByRequest map[protoreflect.MessageDescriptor]int

	// Even a valid request can decode to fifteen times its size, before the service
	// can charge for it. So large ones are decoded one at a time.
	decodingLarge *sync.Mutex
}

func (c codec) Unmarshal(data mem.BufferSlice, message any) error {
	request, isTyped := message.(proto.Message)
	if !isTyped {
		return c.CodecV2.Unmarshal(data, message)
	}
	spare, isOurs := c.spareByRequest[request.ProtoReflect().Descriptor()]
	if !isOurs {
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
	rpc.Decode(frame.Bytes(), request, spare)
	return nil
}
