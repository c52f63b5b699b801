package batch

import (
	"context"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A stream is one SolveBatch call, which serves one chunk after another. It carries one
// request at a time, because a server solves a stream's requests in turn. It asks
// the server for heartbeats, and its watchdog ends it if they stop during an exchange.
type stream struct {
	conn     grpc.ClientConnInterface
	watchdog *retry.Watchdog
	call     grpc.ClientStream // call is nil until the first request is sent.

	// hasEarlyRequest says that the request of the next exchange was sent when the stream was opened.
	hasEarlyRequest bool

	roundTrip time.Duration // roundTrip is how long the stream took to open.
	isOld     bool          // isOld is guarded by the mutex of the stream's pool.
}

// openStream returns a stream that has answered an empty request. A frozen replica
// is therefore given no work, even behind a proxy that accepts the stream for it.
//
// If earlyRequest is not nil, it is sent without waiting for that answer, and the next exchange must be for it.
func openStream(
	ctx context.Context, conn grpc.ClientConnInterface, silence time.Duration, earlyRequest *rpc.Frame,
) (*stream, error) {
	start := time.Now()
	st := &stream{conn: conn}
	// Between exchanges the stream does not end with ctx, so that it can be closed cleanly.
	st.watchdog = retry.NewWatchdog(context.WithoutCancel(ctx))
	requests := []*rpc.Frame{new(rpc.Frame)}
	if earlyRequest != nil {
		requests = append(requests, earlyRequest)
	}
	err := st.exchange(ctx, requests, silence, func(response *rpc.Frame) (more bool, err error) {
		answers, err := clientside.ReadAnswers(response, chess.Query, 0, 0)
		return err == nil && answers.More, err
	})
	if err != nil {
		st.abandon()
		return nil, err
	}
	st.roundTrip, st.hasEarlyRequest = time.Since(start), earlyRequest != nil
	return st, nil
}

// exchange sends requests, and gives each response to handle until handle expects no more.
// It gives up if it hears nothing, not even a heartbeat, for the length of silence. The time
// that handle takes is not counted. After an error, the stream must be abandoned.
func (st *stream) exchange(
	ctx context.Context, requests []*rpc.Frame, silence time.Duration, handle func(*rpc.Frame) (more bool, err error),
) error {
	stopWatchingContext := context.AfterFunc(ctx, st.abandon)
	defer stopWatchingContext()

	for _, request := range requests {
		if err := st.watchdog.Await(silence, func() error { return st.send(request) }); err != nil {
			return err
		}
	}
	for {
		response := new(rpc.Frame)
		err := st.watchdog.Await(silence, func() error { return st.call.RecvMsg(response) })
		if errors.Is(err, io.EOF) {
			return retry.ErrUnanswered
		}
		if err != nil {
			return err
		}
		if more, err := handle(response); err != nil || !more {
			return err
		}
	}
}

// send sends a request, and first starts the gRPC call if there is none yet.
func (st *stream) send(request *rpc.Frame) (err error) {
	if st.call == nil {
		const method = pb.SolverService_SolveBatch_FullMethodName
		ctx := metadata.AppendToOutgoingContext(st.watchdog.Context(),
			rpc.HeartbeatHeader, "true", rpc.ProgressHeader, "true")
		description := &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}
		st.call, err = st.conn.NewStream(ctx, description, method, grpc.ForceCodecV2(rpc.Codec))
		if err != nil {
			return err
		}
	}
	err = st.call.SendMsg(request)
	if errors.Is(err, io.EOF) {
		return nil // The stream has ended, and receiving will say why.
	}
	return retry.Unsent(err)
}

// abandon ends the stream at once.
func (st *stream) abandon() { st.watchdog.Cancel() }

// close ends the stream cleanly, so that the server does not count it as
// canceled. If that takes longer than closingWait, it abandons the stream.
func (st *stream) close() {
	defer st.abandon()
	timer := time.AfterFunc(closingWait, st.abandon)
	defer timer.Stop()
	for err := st.call.CloseSend(); err == nil; {
		err = st.call.RecvMsg(new(rpc.Frame))
	}
}
