package retry_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/knightly/knightly/internal/calling/retry"
)

// The RPC under test counts up from the number in its request. A response of 0 is empty, and so is a heartbeat.
type number = wrapperspb.Int64Value

// errFreeze makes a scriptedStream fall silent instead of ending.
var errFreeze = errors.New("freeze")

// A scriptedStream gives its responses, and then ends with its error.
type scriptedStream struct {
	grpc.ClientStream
	ctx       context.Context
	responses []int64
	end       error
}

func (s *scriptedStream) Recv() (*number, error) {
	if s.ctx.Err() == nil && len(s.responses) > 0 {
		response := s.responses[0]
		s.responses = s.responses[1:]
		return wrapperspb.Int64(response), nil
	}
	if s.ctx.Err() != nil || errors.Is(s.end, errFreeze) {
		<-s.ctx.Done()
		return nil, status.FromContextError(s.ctx.Err()).Err()
	}
	return nil, s.end
}

// A slowReceiver takes a minute over each number, and knows that it has them all only when a stream completes.
type slowReceiver struct{ received []int64 }

func (r *slowReceiver) NextRequest(lastCompleted bool) *number {
	if lastCompleted {
		return nil
	}
	return wrapperspb.Int64(int64(len(r.received) + 1))
}

func (r *slowReceiver) Receive(response *number) (goOn bool, err error) {
	time.Sleep(time.Minute)
	r.received = append(r.received, response.GetValue())
	return true, nil
}

func TestStreamResumesWhereItsReceiverSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		streams := []scriptedStream{
			{responses: []int64{0, 1, 0, 2}, end: status.Error(codes.Unavailable, "gone")},
			{responses: []int64{3}, end: errFreeze},
			{responses: []int64{0}, end: io.EOF}, // Heartbeats alone do not answer a request.
			{responses: []int64{4, 5}, end: io.EOF},
		}
		var requests []int64
		method := func(
			ctx context.Context, request *number, _ ...grpc.CallOption,
		) (grpc.ServerStreamingClient[number], error) {
			stream := &streams[len(requests)]
			stream.ctx, requests = ctx, append(requests, request.GetValue())
			return stream, nil
		}

		retrier := retry.New(t.Context(), retry.NewService(nil), retry.Policy{Patience: 30 * time.Second})
		receiver := new(slowReceiver)
		if err := retry.Stream(t.Context(), retrier, method, receiver); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(requests, []int64{1, 3, 4, 4}) || !slices.Equal(receiver.received, []int64{1, 2, 3, 4, 5}) {
			t.Errorf("it asked from %v, and received %v", requests, receiver.received)
		}
	})
}
