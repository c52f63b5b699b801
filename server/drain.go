package server

import (
	"context"
	"sync"
)

// Drain refuses new streams, and ends each open one with Unavailable once it has
// answered the chunk in hand. It returns when the calls that were in progress have
// ended, or with ctx's error. Call it before grpc.Server.GracefulStop, which an idle
// stream would otherwise block for ever. Until then, new unary calls are still answered.
func (s *Server) Drain(ctx context.Context) error {
	s.drain.start()
	select {
	case <-s.drain.finished:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A drain counts the calls that began before it did. To wait for later ones too
// would be to wait for ever, since a busy server is never without a call.
type drain struct {
	started, finished chan struct{} // each is closed when that has happened

	mu    sync.Mutex
	calls int
}

func newDrain() *drain { return &drain{started: make(chan struct{}), finished: make(chan struct{})} }

func (d *drain) hasStarted() bool {
	select {
	case <-d.started:
		return true
	default:
		return false
	}
}

// enter reports whether a new call holds the drain up. If so, leave must follow.
func (d *drain) enter() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hasStarted() {
		return false
	}
	d.calls++
	return true
}

func (d *drain) leave() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls--
	if d.calls == 0 && d.hasStarted() {
		close(d.finished)
	}
}

func (d *drain) start() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.hasStarted() {
		return
	}
	close(d.started)
	if d.calls == 0 {
		close(d.finished)
	}
}
