package rpc

import (
	"slices"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// A Frame is an encoded message that gRPC passes on as it is. It gets through
// the stock codec by protobuf's legacy Marshal and Unmarshal hooks, so it works
// on any server and connection, and through Codec with one copy fewer.
type Frame struct{ buffer mem.Buffer }

// Buffers is the pool of frames' buffers. gRPC clears the whole of a buffer that it hands out, and its
// default pool would give a chunk of 270 KB a buffer of 1 MiB. This one's sizes are a quarter apart at most.
var Buffers = mem.NewTieredBufferPool(bufferSizes()...)

func bufferSizes() (sizes []int) {
	for power := 2 << 10; power <= 8<<20; power *= 2 {
		sizes = append(sizes, power, power*9/8, power*5/4, power*3/2, power*7/4)
	}
	return sizes
}

// NewFrame returns the frame that appendMessage writes, which should need about size bytes.
func NewFrame(size int, appendMessage func([]byte) []byte) *Frame {
	if mem.IsBelowBufferPoolingThreshold(size) {
		return &Frame{mem.SliceBuffer(appendMessage(make([]byte, 0, size)))}
	}
	bytes := Buffers.Get(size)
	*bytes = appendMessage((*bytes)[:0])
	return &Frame{mem.NewBuffer(bytes, Buffers)}
}

// FrameOf returns a frame that holds message, which must not change.
func FrameOf(message []byte) *Frame { return &Frame{mem.SliceBuffer(message)} }

// Bytes returns the message, which is valid until Reset.
func (f *Frame) Bytes() []byte {
	if f.buffer == nil {
		return nil
	}
	return f.buffer.ReadOnlyData()
}

// Reset lets go of the bytes. They are reused once gRPC too is done with them.
func (f *Frame) Reset() {
	if f.buffer != nil {
		f.buffer.Free()
		f.buffer = nil
	}
}

// String leaves the bytes alone, because gRPC's tracing may call it after Reset.
func (*Frame) String() string { return "an encoded message" }

// ProtoMessage marks f as a message.
func (*Frame) ProtoMessage() {}

// Marshal returns a copy of the message: gRPC may queue what it is given, and
// write it only after the frame's buffer has gone back to its pool.
func (f *Frame) Marshal() ([]byte, error) { return slices.Clone(f.Bytes()), nil }

// Unmarshal keeps a copy of the message.
func (f *Frame) Unmarshal(message []byte) error {
	f.Reset()
	f.buffer = mem.Copy(message, Buffers)
	return nil
}

// ReceiveLimit returns the size past which gRPC should refuse a request unread. Its
// refusal does not name the service's limit, so a near miss is left for the service.
func ReceiveLimit(messageBytes int) int { return messageBytes + messageBytes/4 + 64<<10 }

// SocketBufferBytes lets a chunk through in a system call or two. gRPC's default takes nine.
const SocketBufferBytes = 256 << 10

// Codec is the stock protobuf codec, except that it shares a frame's buffer with gRPC instead of copying it.
var Codec encoding.CodecV2 = codec{encoding.GetCodecV2(proto.Name)}

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if f, ok := message.(*Frame); ok && f.buffer != nil {
		f.buffer.Ref()
		return mem.BufferSlice{f.buffer}, nil
	}
	return c.CodecV2.Marshal(message)
}

func (c codec) Unmarshal(data mem.BufferSlice, message any) error {
	if f, ok := message.(*Frame); ok {
		f.Reset()
		f.buffer = data.MaterializeToBuffer(Buffers)
		return nil
	}
	return c.CodecV2.Unmarshal(data, message)
}
