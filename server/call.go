package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// A call is one call in progress, with all that it holds of the server. It holds
// that in its caller's name, and loses it if that caller has more than its share.
type call struct {
	server *Server
	caller string
	report *rpc.Report     // nil unless the host is knightlyd
	ctx    context.Context // also ends if the call is evicted, with a status for its cause
	cancel context.CancelCauseFunc

	holdsUpDrain bool
	streamHold   admission.Hold
	isStream     bool // streamHold is not empty
	memoryHold   admission.Hold
	charged      int64 // what memoryHold holds
	requestBytes int64 // what the request takes, if gRPC has decoded it
	session      *solver.Session

	mu    sync.Mutex
	phase phase
	since time.Time // when the phase began
}

// A phase is what a call is doing.
type phase int

const (
	working   phase = iota
	receiving       // waiting for the caller to send
	sending         // waiting for the caller to read
	ended           // by its handler, whatever its work was doing
)

// startCall returns a call that holds nothing yet. Its end method must be called.
func (s *Server) startCall(ctx context.Context) *call {
	c := &call{server: s, caller: s.config.Caller(ctx), report: rpc.ReportOf(ctx), holdsUpDrain: s.drain.enter()}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.streamHold = s.streams.NewHold(c.caller, c)
	c.memoryHold = s.memory.NewHold(c.caller, c)
	return c
}

func (c *call) end() {
	c.finishRequest()
	if c.isStream {
		c.streamHold.Release()
	}
	if c.holdsUpDrain {
		c.server.drain.leave()
	}
}

// Waiting implements admission.Holder.
func (c *call) Waiting() (admission.Wait, time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch c.phase {
	case receiving:
		return admission.ToSend, c.since
	case sending:
		return admission.ToRead, c.since
	default:
		return admission.NotWaiting, c.since
	}
}

// Evict implements admission.Holder.
func (c *call) Evict() { c.cancel(rpc.ErrEvicted) }

// startRequest readies the call for a request of the given size, or refuses it. finishRequest must follow either way.
func (c *call) startRequest(messageBytes int) error {
	if limit := c.server.config.Limits.MessageBytes; messageBytes > limit {
		return rpc.Refusal("", fault.New(fault.LimitExceeded, "",
			"the request has %d bytes, more than max_message_bytes, %d", messageBytes, limit))
	}
	c.session = c.server.solver.Session(solver.Caller{Name: c.caller, Queueing: c.countAsStream})
	return c.charge(int64(messageBytes))
}

// finishRequest lets go of all that the call holds for its present request.
func (c *call) finishRequest() {
	if c.session != nil {
		c.session.Pause()
		c.session = nil
	}
	if c.charged > 0 {
		c.memoryHold.Release()
		c.charged = 0
	}
}

// freeBytes is what a request may hold without a charge, so that a small one is never refused for memory.
const freeBytes = 16 << 10

// charge makes sure that at least the given bytes are charged for the present
// request, until it finishes. It fails if they are more than the caller's share.
func (c *call) charge(bytes int64) error {
	if bytes <= max(freeBytes, c.charged) {
		return nil
	}
	bytes += bytes / 8 // so that a growing response seldom needs the pool's mutex
	if !c.memoryHold.Resize(bytes) {
		return c.noRoom()
	}
	c.charged = bytes
	return nil
}

// awaitCharge is charge for work that has yet to start, and so may as well wait for room.
func (c *call) awaitCharge(bytes int64) error {
	if bytes <= max(freeBytes, c.charged) {
		return nil
	}
	if !c.memoryHold.Await(c.ctx, bytes) {
		return cmp.Or(c.ctx.Err(), c.noRoom())
	}
	c.charged = bytes
	return nil
}

func (c *call) lowerCharge(bytes int64) {
	c.charged = min(c.charged, bytes)
	c.memoryHold.Resize(c.charged)
}

func (c *call) noRoom() error {
	return rpc.Busy(fmt.Sprintf("this caller's share of memory_budget_bytes, %d, is in use; try again",
		c.server.config.Limits.MemoryBytes))
}

// countAsStream counts the call against Limits.Streams until it ends. A
// unary call is counted once it needs costly work.
func (c *call) countAsStream() error {
	if c.isStream {
		return nil
	}
	if !c.streamHold.Resize(1) {
		return rpc.Busy(fmt.Sprintf("the server has max_streams, %d, open already; try again",
			c.server.config.Limits.Streams))
	}
	c.isStream = true
	return nil
}

// statusOf returns the status for an error that ends the call's work.
func (c *call) statusOf(err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return rpc.Refusal("", failure)
	}
	isCanceled := errors.Is(err, context.Canceled) || status.Code(err) == codes.Canceled
	if isCanceled && c.isEvicted() {
		return rpc.ErrEvicted
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err).Err()
	}
	return err
}

func (c *call) isEvicted() bool { return errors.Is(context.Cause(c.ctx), rpc.ErrEvicted) }
