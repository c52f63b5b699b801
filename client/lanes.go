package client

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/wire"
)

const (
	// laneLife is how long a stream is used. A stream stays on one replica, so
	// it is by opening new ones that a batch spreads, and finds a replica that returns.
	laneLife = 250 * time.Millisecond

	// firstSilence is how long a lane may hear nothing, not even a heartbeat.
	firstSilence = 4 * wire.HeartbeatInterval

	// farewell is how long a lane waits for the server to end its stream cleanly.
	farewell = 250 * time.Millisecond
)

var (
	errSilent = status.Error(codes.Unavailable, "the server has gone silent")
	errEnded  = status.Error(codes.Unavailable, "the server ended the stream without an answer")
)

// lanes are a batch's streams. Each carries one request at a time, because a
// server solves a stream serially, and there are as many as requests in flight.
type lanes struct {
	ctx  context.Context
	conn grpc.ClientConnInterface

	mu       sync.Mutex
	idle     []*lane
	retiring sync.WaitGroup
}

type lane struct {
	stream grpc.ClientStream
	cancel context.CancelCauseFunc
	ctx    context.Context
	expiry *time.Timer
	old    bool // guarded by lanes.mu
}

// exchange sends a request on an idle lane or a new one, and collects its answers.
func (ls *lanes) exchange(p parcel, answers *wire.Answers, silence time.Duration) error {
	l := ls.take()
	watchdog := time.AfterFunc(silence, func() { l.cancel(errSilent) })
	defer watchdog.Stop()
	defer context.AfterFunc(ls.ctx, func() { l.cancel(nil) })()

	err := l.open(ls.conn)
	if err == nil {
		// If the stream has ended, the reason comes from receiving.
		if err = l.stream.SendMsg(p.request); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	for more := true; more && err == nil; {
		var response wire.Frame
		if err = l.stream.RecvMsg(&response); err == nil {
			watchdog.Reset(silence)
			more, err = answers.Merge(response.Bytes(), p.kind, p.items)
			response.Reset()
		}
	}
	if err == nil {
		ls.put(l)
		return nil
	}

	l.expiry.Stop()
	l.cancel(nil)
	switch {
	case errors.Is(context.Cause(l.ctx), errSilent):
		return errSilent
	case errors.Is(err, io.EOF):
		return errEnded
	}
	return err
}

func (l *lane) open(conn grpc.ClientConnInterface) (err error) {
	if l.stream == nil {
		ctx := metadata.AppendToOutgoingContext(l.ctx, wire.HeartbeatHeader, "true")
		l.stream, err = conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true, ClientStreams: true},
			pb.SolverService_SolveBatch_FullMethodName, grpc.ForceCodecV2(wire.Codec))
	}
	return err
}

func (ls *lanes) take() *lane {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if len(ls.idle) > 0 {
		l := ls.idle[0]
		ls.idle = slices.Delete(ls.idle, 0, 1)
		return l
	}
	// An idle lane outlives the batch's context, so that it can end cleanly.
	l := new(lane)
	l.ctx, l.cancel = context.WithCancelCause(context.WithoutCancel(ls.ctx))
	l.expiry = time.AfterFunc(laneLife, func() { ls.expire(l) })
	return l
}

func (ls *lanes) put(l *lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l.old {
		ls.retire(l)
	} else {
		ls.idle = append(ls.idle, l)
	}
}

func (ls *lanes) expire(l *lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l.old = true
	if i := slices.Index(ls.idle, l); i >= 0 {
		ls.idle = slices.Delete(ls.idle, i, i+1)
		ls.retire(l)
	}
}

// retire ends a lane's stream cleanly, so that the server does not count it as canceled.
func (ls *lanes) retire(l *lane) {
	l.expiry.Stop()
	ls.retiring.Go(func() {
		defer l.cancel(nil)
		defer time.AfterFunc(farewell, func() { l.cancel(nil) }).Stop()
		for err := l.stream.CloseSend(); err == nil; {
			err = l.stream.RecvMsg(new(wire.Frame))
		}
	})
}

// close retires the lanes, all of which must be idle, and waits for them.
func (ls *lanes) close() {
	ls.mu.Lock()
	for _, l := range ls.idle {
		ls.retire(l)
	}
	ls.idle = nil
	ls.mu.Unlock()
	ls.retiring.Wait()
}
