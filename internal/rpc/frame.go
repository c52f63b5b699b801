// Package rpc is the one place where the API's messages become core values
// and back. It reads and writes protobuf by hand, so that items are counted
// before they are allocated and a chunk costs no allocation per item. Its tests
// hold it to the stock decoder and encoder.
package rpc

import (
	"slices"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// A Frame is a message that is still, or already, bytes. It passes through
// gRPC's stock codec by protobuf's legacy Marshal and Unmarshal hooks, so it
// works on any server, and through Codec with fewer copies.
type Frame struct{ buffer mem.Buffer }

// newFrame returns the frame that fill writes, which should need about size bytes.
func newFrame(pool mem.BufferPool, size int, fill func([]byte) []byte) *Frame {
	if mem.IsBelowBufferPoolingThreshold(size) {
		return &Frame{mem.SliceBuffer(fill(make([]byte, 0, size)))}
	}
	bytes := pool.Get(size)
	*bytes = fill((*bytes)[:0])
	return &Frame{mem.NewBuffer(bytes, pool)}
}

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
	f.buffer = mem.Copy(message, &sharedPool)
	return nil
}

// SocketBufferBytes lets a chunk through in a system call or two. gRPC's default takes nine.
const SocketBufferBytes = 256 << 10

// Codec is the stock protobuf codec, but for a short cut for frames.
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
		f.buffer = data.MaterializeToBuffer(&sharedPool)
		return nil
	}
	return c.CodecV2.Unmarshal(data, message)
}
