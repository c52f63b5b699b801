package server

import (
	"context"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/internal/rpc"
)

// The handler of an RPC that has one request is a call of answerUnary or answerStream. Those keep it within
// the limits and its caller's share, and turn its error into a status: a *fault.Error is the request's fault.

// answerUnary has answer make the response to a request.
func answerUnary[Response any](
	ctx context.Context, s *Server, request proto.Message, answer func(*call) (*Response, error),
) (_ *Response, err error) {
	defer s.recoverInto(ctx, &err)
	c := s.startCall(ctx)
	defer c.cancel(nil)
	defer c.end()
	if err := c.startDecodedRequest(request); err != nil {
		return nil, err
	}
	response, err := answer(c)
	if err != nil {
		return nil, c.statusOf(err)
	}
	c.session.NoteAnswered()
	return response, nil
}

// answerStream has answer send the responses to a request. A caller who
// asks for heartbeats gets an empty response whenever the next is slow to come.
func answerStream[Response any](
	s *Server, request proto.Message, call grpc.ServerStreamingServer[Response],
	answer func(st stream, send func(*Response) error) error,
) error {
	return s.runStream(call.Context(), func(st stream) error {
		if err := st.startDecodedRequest(request); err != nil {
			return err
		}
		var sendingLock sync.Mutex
		var beats *heartbeat
		if st.hasHeader(rpc.HeartbeatHeader) {
			beats = st.startHeartbeat(rpc.FirstHeartbeat, func(h *heartbeat) error {
				if !sendingLock.TryLock() {
					return nil // A response is on its way.
				}
				defer sendingLock.Unlock()
				h.restart(rpc.HeartbeatInterval)
				return call.Send(new(Response))
			})
		}
		defer beats.stop()
		return answer(st, func(response *Response) error {
			return st.send(func() error {
				sendingLock.Lock()
				defer sendingLock.Unlock()
				defer beats.restart(rpc.HeartbeatInterval)
				return call.Send(response)
			})
		})
	})
}

// startDecodedRequest is startRequest for a request that gRPC has decoded.
func (c *call) startDecodedRequest(request proto.Message) error {
	size := proto.Size(request)
	if err := c.startRequest(size); err != nil {
		return err
	}
	// Below this, no request decodes to more than a call may hold for free.
	const smallBytes = 256
	if size > smallBytes {
		c.requestBytes = rpc.DecodedBytes(request.ProtoReflect())
	}
	return c.charge(c.requestBytes)
}
