package client

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

const (
	// laneLife is how long a stream is used. A stream stays on one replica, so
	// it is by opening new ones that a batch spreads, and finds a replica that returns.
	laneLife = 500 * time.Millisecond

	// laneWait is how long a request waits for a lane before it opens another.
	laneWait = 100 * time.Millisecond

	// firstSilence is how long a lane may hear nothing, not even a heartbeat.
	firstSilence = 4 * rpc.HeartbeatInterval

	// farewell is how long a lane waits for the server to end its stream cleanly.
	farewell = 250 * time.Millisecond
)

var (
	errSilent = status.Error(codes.Unavailable, "the server has gone silent")
	errEnded  = status.Error(codes.Unavailable, "the server ended the stream without an answer")
)

// lanes are a batch's streams. Each carries one request at a time, because a
// server solves a stream serially.
type lanes struct {
	ctx  context.Context
	conn grpc.ClientConnInterface
	jobs chan *job // to whichever lane is free

	open, carrying atomic.Int64
	roundTrip      atomic.Int64 // the shortest that has been seen, or 0
	running        sync.WaitGroup
}

// A job is one attempt at a request.
type job struct {
	parcel
	answers *rpc.Answers
	silence time.Duration
	done    chan error
}

// exchange gets a request answered on the first lane that is free.
//
// It opens lanes up to enough. Beyond that, a wait shows that the work is hard,
// or that a new lane has met a frozen replica, and then it opens more.
func (ls *lanes) exchange(p parcel, answers *rpc.Answers, silence time.Duration) error {
	j := &job{p, answers, silence, make(chan error, 1)}
	select {
	case ls.jobs <- j:
		return <-j.done
	default:
	}
	failed := make(chan error, 1)
	if ls.open.Load() < ls.enough() {
		ls.add(silence, failed)
	}
	for wait := laneWait; ; wait *= 2 {
		select {
		case ls.jobs <- j:
			return <-j.done
		case err := <-failed:
			return err
		case <-time.After(wait):
			ls.add(silence, failed)
		case <-ls.ctx.Done():
			return ls.ctx.Err()
		}
	}
}

// enough returns how many lanes keep cheap work flowing: a few, and one for each
// request that could be solved during a round trip. More would only put requests
// in the server's memory.
func (ls *lanes) enough() int64 {
	const solveTime = 500 * time.Microsecond
	return int64(max(4, runtime.GOMAXPROCS(0))) + ls.roundTrip.Load()/int64(solveTime)
}

// add starts a lane. It takes no job until it has had an empty request
// answered, so a replica that is frozen holds up only the jobs that it had.
func (ls *lanes) add(silence time.Duration, failed chan<- error) {
	ls.open.Add(1)
	ls.running.Go(func() {
		defer ls.open.Add(-1)
		// An idle lane outlives the batch's context, so that it can end cleanly.
		l := &lane{lanes: ls}
		l.ctx, l.cancel = context.WithCancelCause(context.WithoutCancel(ls.ctx))
		defer l.cancel(nil)

		start := time.Now()
		if err := l.carry(&job{parcel: parcel{request: new(rpc.Frame)}, answers: new(rpc.Answers), silence: silence}); err != nil {
			select {
			case failed <- err:
			default:
			}
			return
		}
		// A race here only keeps the longer of two times.
		if took, shortest := int64(time.Since(start)), ls.roundTrip.Load(); shortest == 0 || took < shortest {
			ls.roundTrip.Store(took)
		}
		l.serve()
	})
}

type lane struct {
	lanes  *lanes
	ctx    context.Context
	cancel context.CancelCauseFunc
	stream grpc.ClientStream
}

// serve takes jobs until one fails, or the lane is old, or the batch ends.
func (l *lane) serve() {
	life, cancel := context.WithTimeout(l.lanes.ctx, laneLife)
	defer cancel()
	for life.Err() == nil {
		select {
		case j := <-l.lanes.jobs:
			l.lanes.carrying.Add(1)
			err := l.carry(j)
			l.lanes.carrying.Add(-1)
			if j.done <- err; err != nil {
				return
			}
		case <-life.Done():
		}
	}
	// A clean end, so that the server does not count the stream as canceled.
	defer time.AfterFunc(farewell, func() { l.cancel(nil) }).Stop()
	for err := l.stream.CloseSend(); err == nil; {
		err = l.stream.RecvMsg(new(rpc.Frame))
	}
}

// carry sends a request and collects its answers.
func (l *lane) carry(j *job) (err error) {
	watchdog := time.AfterFunc(j.silence, func() { l.cancel(errSilent) })
	defer watchdog.Stop()
	defer context.AfterFunc(l.lanes.ctx, func() { l.cancel(nil) })()

	if l.stream == nil {
		l.stream, err = l.lanes.conn.NewStream(metadata.AppendToOutgoingContext(l.ctx, rpc.HeartbeatHeader, "true"),
			&grpc.StreamDesc{ServerStreams: true, ClientStreams: true}, pb.SolverService_SolveBatch_FullMethodName, grpc.ForceCodecV2(rpc.Codec))
	}
	if err == nil {
		// If the stream has ended, the reason comes from receiving.
		if err = l.stream.SendMsg(j.request); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	for more := true; more && err == nil; {
		var response rpc.Frame
		if err = l.stream.RecvMsg(&response); err == nil {
			watchdog.Reset(j.silence)
			more, err = j.answers.Merge(response.Bytes(), j.kind, j.items)
			response.Reset()
		}
	}
	switch {
	case err != nil && errors.Is(context.Cause(l.ctx), errSilent):
		return errSilent
	case errors.Is(err, io.EOF):
		return errEnded
	}
	return err
}
