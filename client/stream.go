package client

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

// A stream is one SolveBatch call. It carries one request at a time, because a
// server solves a stream serially.
type stream struct {
	conn     grpc.ClientConnInterface
	watchdog *retry.Watchdog
	call     grpc.ClientStream // nil until the first exchange

	hasRequest bool // the request of its next exchange has been sent

	opened    time.Time
	roundTrip time.Duration
	isOld     bool // guarded by its pool's mutex
}

// openStream returns a stream that has answered an empty request. So a frozen
// replica is given no work, even behind a proxy that accepts the stream for it.
//
// If first is not nil, it is sent without waiting for that answer, and the first exchange must be for it.
func openStream(ctx context.Context, conn grpc.ClientConnInterface, silence time.Duration, first *rpc.Frame) (*stream, error) {
	st := &stream{conn: conn, opened: time.Now()}
	// Between exchanges the stream does not end with ctx, so that it can be closed cleanly.
	st.watchdog = retry.NewWatchdog(context.WithoutCancel(ctx))
	requests := []*rpc.Frame{new(rpc.Frame)}
	if first != nil {
		requests = append(requests, first)
	}
	err := st.exchange(ctx, requests, silence, func(response *rpc.Frame) (more bool, err error) {
		answers, err := clientside.ReadAnswers(response, chess.Query, 0, 0)
		return err == nil && answers.More, err
	})
	if err != nil {
		st.abandon()
		return nil, err
	}
	st.roundTrip, st.hasRequest = time.Since(st.opened), first != nil
	return st, nil
}

// exchange sends requests, and gives each response to handle until that expects
// no more. It gives up if it hears nothing, not even a heartbeat, for the length
// of silence. After an error the stream must be abandoned.
func (st *stream) exchange(ctx context.Context, requests []*rpc.Frame, silence time.Duration, handle func(*rpc.Frame) (more bool, err error)) error {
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

func (st *stream) send(request *rpc.Frame) (err error) {
	if st.call == nil {
		ctx := metadata.AppendToOutgoingContext(st.watchdog.Context(), rpc.HeartbeatHeader, "true", rpc.ProgressHeader, "true")
		description := &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}
		st.call, err = st.conn.NewStream(ctx, description, pb.SolverService_SolveBatch_FullMethodName, grpc.ForceCodecV2(rpc.Codec))
		if err != nil {
			return err
		}
	}
	err = st.call.SendMsg(request)
	if errors.Is(err, io.EOF) {
		return nil // the stream has ended, and receiving will say why
	}
	return retry.Unsent(err)
}

func (st *stream) abandon() { st.watchdog.Cancel() }

// close ends the stream cleanly, so that the server does not count it as
// canceled, unless that takes longer than wait.
func (st *stream) close(wait time.Duration) {
	defer st.abandon()
	timer := time.AfterFunc(wait, st.abandon)
	defer timer.Stop()
	for err := st.call.CloseSend(); err == nil; {
		err = st.call.RecvMsg(new(rpc.Frame))
	}
}
