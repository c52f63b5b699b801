package retry

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/rpc"
)

// A StreamMethod is a server-streaming method of a generated stub.
type StreamMethod[Request, Response any] = func(
	context.Context, *Request, ...grpc.CallOption,
) (grpc.ServerStreamingClient[Response], error)

// A Receiver takes the responses of a server-streaming call. It alone knows what
// they mean, so it is the receiver that decides how the call resumes on a new stream.
type Receiver[Request, Response any] interface {
	// NextRequest returns a request for what is still missing, or for the first part of that.
	// It returns nil if nothing is missing. It is called before each stream is opened, and
	// lastCompleted reports whether the previous stream answered its request in full.
	NextRequest(lastCompleted bool) *Request

	// Receive takes the next response to the last request, and reports whether the call
	// should go on. It may take as long as it likes. It is never given a heartbeat.
	Receive(response *Response) (goOn bool, err error)
}

// Stream calls a server-streaming method until receiver has all that it wants, or r gives up.
//
// It asks the server for heartbeats, which are responses with no field set. Until a stream's
// first response, the attempt is hedged and probed as a unary one is. After that, the stream is
// given up if it falls silent. Whenever a stream ends, receiver says what to ask of the next.
func Stream[Request, Response any](
	ctx context.Context, r *Retrier, method StreamMethod[Request, Response], receiver Receiver[Request, Response],
) error {
	call := streamingCall[Request, Response]{
		retrier: r, method: method, receiver: receiver, silence: r.NewSilenceLimit(),
	}
	for !call.isDone {
		if err := r.Do(ctx, func() error { return call.attempt(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// A streamingCall is the state that Stream keeps from one attempt to the next.
type streamingCall[Request, Response any] struct {
	retrier  *Retrier
	method   StreamMethod[Request, Response]
	receiver Receiver[Request, Response]

	silence       SilenceLimit
	lastCompleted bool
	isDone        bool
}

// An openedStream is a stream that has given its first response.
type openedStream[Response any] struct {
	grpc     grpc.ServerStreamingClient[Response]
	watchdog *Watchdog
	first    *Response
}

func (s *openedStream[Response]) abandon() { s.watchdog.Cancel() }

// attempt opens one stream for what is missing, and reads it to its end.
func (c *streamingCall[Request, Response]) attempt(ctx context.Context) error {
	request := c.receiver.NextRequest(c.lastCompleted)
	c.lastCompleted = false
	if request == nil {
		c.isDone = true
		return nil
	}
	open := func(ctx context.Context) (*openedStream[Response], error) { return c.open(ctx, request) }
	stream, err := awaitFirstResponse(ctx, c.retrier, open, (*openedStream[Response]).abandon)
	if err != nil {
		return err
	}
	defer stream.abandon()
	stopWatchingContext := context.AfterFunc(ctx, stream.abandon)
	defer stopWatchingContext()

	err = c.readAll(stream)
	if errors.Is(err, ErrSilent) {
		c.silence.NoteSilence()
	}
	return err
}

// open starts a stream, and waits for its first response. Once open has returned, the stream outlives ctx.
func (c *streamingCall[Request, Response]) open(
	ctx context.Context, request *Request,
) (stream *openedStream[Response], err error) {
	stream = &openedStream[Response]{watchdog: NewWatchdog(context.WithoutCancel(ctx))}
	stopWatchingContext := context.AfterFunc(ctx, stream.abandon)
	defer stopWatchingContext()

	withHeartbeats := metadata.AppendToOutgoingContext(stream.watchdog.Context(), rpc.HeartbeatHeader, "true")
	stream.grpc, err = c.method(withHeartbeats, request)
	if err == nil {
		stream.first, err = stream.grpc.Recv()
	}
	if errors.Is(err, io.EOF) {
		err = ErrUnanswered
	}
	if err != nil {
		stream.abandon()
		return nil, err
	}
	return stream, nil
}

// readAll gives a stream's responses to the receiver, until either of them has no more.
func (c *streamingCall[Request, Response]) readAll(stream *openedStream[Response]) error {
	response, hasAnswered := stream.first, false
	receiveNext := func() (err error) {
		response, err = stream.grpc.Recv()
		return err
	}
	for {
		if !isHeartbeat(response) {
			hasAnswered = true
			goOn, err := c.receiver.Receive(response)
			if err != nil {
				return err
			}
			if !goOn {
				c.isDone = true
				return nil
			}
		}
		// Progress is noted after Receive, so that the time it takes does not count against the patience.
		c.retrier.NoteProgress()
		c.silence.NoteResponse()

		switch err := stream.watchdog.Await(c.silence.Allowed(), receiveNext); {
		case errors.Is(err, io.EOF) && hasAnswered:
			c.lastCompleted = true
			return nil
		case errors.Is(err, io.EOF):
			return ErrUnanswered
		case err != nil:
			return err
		}
	}
}

// isHeartbeat reports whether a response, which must be a generated message, has none of its fields set.
func isHeartbeat(response any) bool {
	isEmpty := true
	response.(proto.Message).ProtoReflect().Range(func(protoreflect.FieldDescriptor, protoreflect.Value) bool {
		isEmpty = false
		return false
	})
	return isEmpty
}
