package server

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// A call is what one call in progress holds of the server's limits.
type call struct {
	server  *Server
	session solver.Session

	isStream     bool  // it counts against Limits.Streams
	chargedBytes int64 // for its present request
}

// startCall counts a call until its end method is called.
func (s *Server) startCall() *call {
	s.calls.Add(1)
	c := &call{server: s}
	c.session = s.solver.Session(c.queue)
	return c
}

func (c *call) end() {
	c.finishRequest()
	if c.isStream {
		c.server.streams.Add(-1)
	}
	c.server.calls.Add(-1)
}

// admit charges a request against the budget, or refuses it at once. Small
// requests are free, so that bulk callers never crowd out quick ones.
func (c *call) admit(messageBytes int) error {
	const freeBytes = 1 << 10
	limits := &c.server.config.Limits
	switch {
	case messageBytes <= freeBytes:
		return nil
	case messageBytes > limits.MessageBytes:
		return rpc.Refusal("", fault.New(fault.LimitExceeded, "",
			"the request has %d bytes, more than max_message_bytes, %d", messageBytes, limits.MessageBytes))
	case !c.server.requests.TryAcquire(charge(messageBytes)):
		return rpc.Busy(fmt.Sprintf("other requests are using up memory_budget_bytes, %d; try again", limits.MemoryBytes))
	}
	c.chargedBytes = charge(messageBytes)
	return nil
}

// releaseCharge gives the request's charge back. A call does that before any long
// wait, so that it holds up nobody else: the limit on streams then bounds its memory.
func (c *call) releaseCharge() {
	if c.chargedBytes > 0 {
		c.server.requests.Release(c.chargedBytes)
		c.chargedBytes = 0
	}
}

// finishRequest lets go of all that the call holds for its present request.
func (c *call) finishRequest() {
	c.releaseCharge()
	c.session = c.server.solver.Session(c.queue)
}

// queue is called before a wait for costly work. A unary call counts as a stream from then on.
func (c *call) queue() error {
	c.releaseCharge()
	return c.countAsStream()
}

func (c *call) countAsStream() error {
	if c.isStream {
		return nil
	}
	if limit := c.server.config.Limits.Streams; c.server.streams.Add(1) > int64(limit) {
		c.server.streams.Add(-1)
		return rpc.Busy(fmt.Sprintf("the server has max_streams, %d, open already; try again", limit))
	}
	c.isStream = true
	return nil
}

// statusOf returns the status for an error of the solver. A fault is that of the request's field at path.
func statusOf(path string, err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return rpc.Refusal(path, failure)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err).Err()
	}
	return err
}
