package server

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

var errDraining = status.Error(codes.Unavailable, "the server is shutting down")

// A stream is a call as its worker sees it. gRPC can interrupt a receive or a
// send only by ending the call, so the handler stands by to do that.
type stream struct {
	server *Server
	call   grpc.ServerStream

	request rpc.Frame
	lease   lease

	turn chan struct{} // to send: the worker's or the heartbeat's

	mu    sync.Mutex
	phase phase
	since time.Time
}

type phase int

const (
	receiving phase = iota
	working
	sending
	ended
)

// streaming returns the handler that runs work within the limits on streams.
func (s *Server) streaming(work func(context.Context, *stream) error) grpc.StreamHandler {
	return func(_ any, call grpc.ServerStream) error {
		if err := s.openStream(); err != nil {
			return err
		}
		defer s.streams.Add(-1)

		st := &stream{server: s, call: call, phase: working, turn: make(chan struct{}, 1)}
		done := make(chan error, 1)
		go func() {
			var err error
			defer func() { done <- err }()
			defer s.recoverInto(call.Context(), &err)
			defer st.finishRequest()
			err = work(call.Context(), st)
		}()
		return st.supervise(done)
	}
}

// supervise waits for the worker, unless it is waiting for its caller when the
// server drains or for too long.
func (st *stream) supervise(done <-chan error) error {
	idle := st.server.config.Limits.Idle
	timer := time.NewTimer(idle)
	defer timer.Stop()
	for draining := st.server.draining; ; {
		select {
		case err := <-done:
			return err
		case <-draining:
			if st.endIf(func(p phase, _ time.Duration) bool { return p == receiving }) {
				return errDraining
			}
			draining = nil // the worker will see it before it receives again
		case <-timer.C:
			left := idle
			if st.endIf(func(p phase, waited time.Duration) bool {
				if p != working {
					left -= waited
				}
				return left <= 0
			}) {
				return rpc.Idle(fmt.Sprintf("the stream sent or read nothing for max_idle_milliseconds, %d", idle.Milliseconds()))
			}
			timer.Reset(left)
		}
	}
}

func (st *stream) endIf(should func(phase, time.Duration) bool) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	if should(st.phase, time.Since(st.since)) {
		st.phase = ended
	}
	return st.phase == ended
}

// enter moves the worker on to its next phase, unless the stream is to end.
func (st *stream) enter(next phase) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.phase == ended {
		return context.Canceled
	}
	if next == receiving {
		select {
		case <-st.server.draining:
			return errDraining
		default:
		}
	}
	st.phase, st.since = next, time.Now()
	return nil
}

// receive returns the next request, which is valid until the one after.
func (st *stream) receive() ([]byte, error) {
	st.finishRequest()
	err := st.enter(receiving)
	if err == nil {
		err = st.call.RecvMsg(&st.request)
	}
	if err == nil {
		err = st.enter(working)
	}
	if err == nil {
		st.lease, err = st.server.admit(len(st.request.Bytes()))
	}
	return st.request.Bytes(), err
}

func (st *stream) finishRequest() {
	st.request.Reset()
	st.lease.release()
}

// session returns a session for the present request.
func (st *stream) session() solver.Session {
	return st.server.solver.Session(func() error {
		st.lease.release()
		return nil
	})
}

func (st *stream) send(response *rpc.Frame) error {
	defer response.Reset()
	st.lease.release()
	err := st.enter(sending)
	if err == nil {
		err = st.sendInTurn(response)
	}
	if err == nil {
		err = st.enter(working)
	}
	return err
}

// startHeartbeat sends empty responses, if the caller asked for them, until
// stopped. By their absence a caller can tell a frozen server from a busy one,
// even through a proxy.
func (st *stream) startHeartbeat(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	if !slices.Contains(metadata.ValueFromIncomingContext(ctx, rpc.HeartbeatHeader), "true") {
		return stop
	}
	go func() {
		var err error
		defer st.server.recoverInto(ctx, &err)
		for tick := time.Tick(rpc.HeartbeatInterval); err == nil; {
			select {
			case <-tick:
				err = st.sendInTurn(new(rpc.Reply).Take(nil, true))
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

func (st *stream) sendInTurn(response *rpc.Frame) error {
	st.turn <- struct{}{}
	defer func() { <-st.turn }()
	return st.call.SendMsg(response)
}
