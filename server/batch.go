package server

import (
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// SolveBatch answers chunks of games and queries, in order.
func (s *Server) SolveBatch(call grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]) error {
	return s.runStream(call.Context(), func(st stream) error { return st.answerChunks(typedFrames{call}) })
}

// handleRawBatch is SolveBatch without the generated types.
func (s *Server) handleRawBatch(_ any, call grpc.ServerStream) error {
	return s.runStream(call.Context(), func(st stream) error { return st.answerChunks(rawFrames{call}) })
}

// A frameStream carries the messages of SolveBatch in their encoded form.
type frameStream interface {
	receive() (*rpc.Frame, error)
	send(*rpc.Frame) error
}

type rawFrames struct{ call grpc.ServerStream }

func (r rawFrames) receive() (*rpc.Frame, error) {
	request := new(rpc.Frame)
	return request, r.call.RecvMsg(request)
}

func (r rawFrames) send(response *rpc.Frame) error { return r.call.SendMsg(response) }

// typedFrames encodes each request again once the interceptors have seen it. So
// both ways of registering run the same code, and a chunk that has to wait holds
// a tenth of the memory that its decoded rows would.
type typedFrames struct {
	call grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]
}

func (t typedFrames) receive() (*rpc.Frame, error) {
	request, err := t.call.Recv()
	if err != nil {
		return nil, err
	}
	encoded, err := proto.Marshal(request)
	if err != nil {
		return nil, rpc.Refusal("", rpc.UnknownField("", rpc.Unreadable))
	}
	return rpc.FrameOf(encoded), nil
}

func (t typedFrames) send(encoded *rpc.Frame) error {
	response := new(pb.SolveBatchResponse)
	if err := proto.Unmarshal(encoded.Bytes(), response); err != nil {
		return err
	}
	return t.call.Send(response)
}

func (st stream) answerChunks(frames frameStream) error {
	out := startResponder(st, frames)
	defer out.heartbeat.stop()
	for {
		var request *rpc.Frame
		err := st.receive(func() (err error) {
			request, err = frames.receive()
			return err
		})
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := st.answerChunk(request, out); err != nil {
			return err
		}
	}
}
