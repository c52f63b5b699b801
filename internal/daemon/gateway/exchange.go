package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// An exchange relays one HTTP request as a gRPC call. It knows of the method only what its descriptor says.
type exchange struct {
	request   *http.Request
	method    protoreflect.MethodDescriptor
	service   *grpc.ClientConn
	account   *transit.Account
	requests  *requestReader
	responses *responseWriter

	// sending has the goroutine that reads a batch's body, which outlasts the call.
	sending *sync.WaitGroup
}

func (x *exchange) open(ctx context.Context) (grpc.ClientStream, error) {
	// An HTTP/1 request is counted with its connection. One of HTTP/2 has buffers of its own, and so counts twice.
	if x.request.ProtoMajor == 1 {
		x.account.ReleaseSlot()
	}
	description := &grpc.StreamDesc{
		ClientStreams: x.method.IsStreamingClient(), ServerStreams: x.method.IsStreamingServer(),
	}
	return x.service.NewStream(x.account.Relay(ctx), description, rpc.PathOf(x.method), grpc.ForceCodecV2(rpc.Codec))
}

// refuse ends the request for a reason of the gateway's own.
func (x *exchange) refuse(err error) error { return x.account.Refuse(asStatus(err)) }

// relayOne relays a call that has one request.
func (x *exchange) relayOne(ctx context.Context) error {
	var call grpc.ClientStream
	start := func(request *rpc.Frame) (err error) {
		call, err = x.open(ctx)
		if err == nil {
			_ = call.SendMsg(request) // Receiving gives the reason for a failure.
		}
		return err
	}
	err := x.requests.sendNext(ctx, start)
	if errors.Is(err, io.EOF) {
		err = start(new(rpc.Frame)) // No body is an empty request.
	}
	if err != nil {
		return x.refuse(err)
	}
	for {
		err := x.relayResponse(call)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || !x.method.IsStreamingServer() {
			return err
		}
	}
}

func (x *exchange) relayResponse(call grpc.ClientStream) error {
	response := new(rpc.Frame)
	defer response.Reset()
	if err := call.RecvMsg(response); err != nil {
		return err
	}
	if err := x.account.ChargeResponses(int64(len(response.Bytes()))); err != nil {
		return x.refuse(err)
	}
	defer x.account.ChargeResponses(0) //nolint:errcheck // A charge of nothing cannot fail.
	return x.write(response.Bytes())
}

// write does not heed the call's deadline, which would leave half a line.
func (x *exchange) write(response []byte) error {
	return x.responses.write(x.request.Context(), response, x.method.Output())
}

// relayBatch relays a stream of requests. One goroutine sends, one receives into the backlog, and this one writes.
func (x *exchange) relayBatch(ctx context.Context, backlog *backlog) error {
	ctx, endCall := context.WithCancel(ctx)
	defer endCall()
	call, err := x.open(ctx)
	if err != nil {
		return err
	}
	answered := make(chan struct{}, 1)
	x.sending.Go(func() {
		x.sendChunks(ctx, call, answered)
		x.requests.link.discardBody()
	})
	var receiving sync.WaitGroup
	defer receiving.Wait()
	defer endCall()
	receiving.Go(func() {
		defer endCall()
		backlog.close(x.receiveAnswers(ctx, call, backlog, answered))
	})

	for {
		response, err := backlog.first()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = x.write(response)
		}
		if err == nil {
			err = backlog.removeFirst()
		}
		if err != nil {
			return err
		}
	}
}

// sendChunks reads each chunk only once the last has been answered. The service solves
// a stream serially, so one that was read sooner would only wait, and hold its room.
func (x *exchange) sendChunks(ctx context.Context, call grpc.ClientStream, answered <-chan struct{}) {
	send := func(chunk *rpc.Frame) error {
		_ = call.SendMsg(chunk) // Receiving gives the reason for a failure.
		return nil
	}
	for {
		switch err := x.requests.sendNext(ctx, send); {
		case ctx.Err() != nil:
			return
		case errors.Is(err, io.EOF):
			_ = call.CloseSend() // It never fails.
			return
		case err != nil:
			_ = x.refuse(err) // The call ends with it.
			return
		}
		select {
		case <-answered:
		case <-ctx.Done():
			return
		}
	}
}

// receiveAnswers returns why the call has ended, which is io.EOF if all is well.
func (x *exchange) receiveAnswers(
	ctx context.Context, call grpc.ClientStream, backlog *backlog, answered chan<- struct{},
) error {
	response := new(rpc.Frame)
	defer response.Reset()
	for {
		if err := backlog.waitForRoom(ctx); err != nil {
			return x.refuse(err)
		}
		if err := call.RecvMsg(response); err != nil {
			return err
		}
		if err := backlog.add(slices.Clone(response.Bytes())); err != nil {
			return x.refuse(err)
		}
		if !x.hasMore(response.Bytes()) {
			signal(answered)
		}
		response.Reset()
	}
}

// hasMore reports whether a response says that others for the same request will follow.
func (x *exchange) hasMore(response []byte) (more bool) {
	field := x.method.Output().Fields().ByName("more")
	for f := rpc.FieldsOf(response); field != nil && f.Next(); {
		if f.Tag.Number() == field.Number() {
			more = f.Number != 0
		}
	}
	return more
}
