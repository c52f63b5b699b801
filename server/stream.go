package server

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/rpc"
)

var errDraining = status.Error(codes.Unavailable, "the server is shutting down")

// A stream is a streaming call. Its work runs on a goroutine of its own, because
// a receive or a send can block for ever, and the handler must be free to end the call.
type stream struct{ *call }

// runStream runs work within the limits on streams. It ends the call early if it is
// evicted, or if work waits for its caller for too long, or for a request during a drain.
func (s *Server) runStream(ctx context.Context, work func(stream) error) error {
	if st, isRunning := ctx.Value(streamKey{}).(stream); isRunning {
		return work(st)
	}
	st := stream{s.startCall(ctx)}
	defer st.cancel(nil)
	done := make(chan error, 1)
	go func() { done <- st.run(work) }()

	idle := time.NewTimer(s.config.Limits.Idle)
	defer idle.Stop()
	draining, canceled := s.drain.started, st.ctx.Done()
	for {
		select {
		case err := <-done:
			return err
		case <-canceled:
			if st.isEvicted() {
				return st.interrupt(rpc.ErrEvicted, done)
			}
			canceled = nil // the caller has left, and the work will notice
		case <-draining:
			if st.endIfReceiving() {
				return st.interrupt(errDraining, done)
			}
			draining = nil // the work will notice before it receives again
		case <-idle.C:
			left := st.endIfIdle()
			if left <= 0 {
				message := fmt.Sprintf("the stream sent or read nothing for max_idle_milliseconds, %d",
					s.config.Limits.Idle.Milliseconds())
				return st.interrupt(rpc.Idle(message), done)
			}
			idle.Reset(left)
		}
	}
}

// limitedFromTheStart returns a generated handler of one request, changed so that
// its wait for that request is within the limits on streams too.
func (s *Server) limitedFromTheStart(handle grpc.StreamHandler) grpc.StreamHandler {
	return func(service any, call grpc.ServerStream) error {
		return s.runStream(call.Context(), func(st stream) error { return handle(service, runningStream{call, st}) })
	}
}

// A runningStream is a gRPC stream for which runStream has been called already.
type runningStream struct {
	grpc.ServerStream
	running stream
}

type streamKey struct{}

func (r runningStream) Context() context.Context {
	return context.WithValue(r.ServerStream.Context(), streamKey{}, r.running)
}

func (r runningStream) RecvMsg(request any) error {
	return r.running.receive(func() error { return r.ServerStream.RecvMsg(request) })
}

func (st stream) run(work func(stream) error) (err error) {
	defer st.end()
	defer st.server.recoverInto(st.ctx, &err)
	if !st.holdsUpDrain {
		return errDraining
	}
	if err := st.countAsStream(); err != nil {
		return err
	}
	return st.statusOf(work(st))
}

// interrupt ends the call with err, and waits for the work, so that no receive or
// send outlasts the handler. If the call cannot be ended so, returning will end it.
func (st stream) interrupt(err error, done <-chan error) error {
	if rpc.EndCall(st.ctx, err) {
		<-done //nolint:errcheck // The work's error only reflects the interruption.
	}
	return err
}

func (st stream) endIfReceiving() bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.phase == receiving {
		st.phase = ended
	}
	return st.phase == ended
}

// endIfIdle returns how much longer the work may wait, and ends it if that is no time.
func (st stream) endIfIdle() (left time.Duration) {
	st.mu.Lock()
	defer st.mu.Unlock()
	left = st.server.config.Limits.Idle
	if st.phase != working {
		left -= time.Since(st.since)
	}
	if left <= 0 {
		st.phase = ended
	}
	return left
}

// enter moves the work on to its next phase, unless the stream is to end.
func (st stream) enter(next phase) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	switch {
	case st.phase == ended:
		return context.Canceled
	case next == receiving && st.server.drain.hasStarted():
		return errDraining
	}
	st.phase, st.since = next, time.Now()
	return nil
}

// hasHeader reports whether the caller set a header to "true".
func (st stream) hasHeader(name string) bool {
	return slices.Contains(metadata.ValueFromIncomingContext(st.ctx, name), "true")
}

// receive runs an operation that waits for the caller to send.
func (st stream) receive(operation func() error) error { return st.wait(receiving, operation) }

// send runs an operation, for the present request, that may wait for the caller to read.
func (st stream) send(operation func() error) error {
	st.session.Pause()
	return st.wait(sending, operation)
}

func (st stream) wait(p phase, operation func() error) error {
	if err := st.enter(p); err != nil {
		return err
	}
	if err := operation(); err != nil {
		return err
	}
	return st.enter(working)
}
