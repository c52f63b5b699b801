package server

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/protoadapt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// Limits bound what callers can cost a Server. A zero field takes its default.
type Limits struct {
	// MessageBytes is the size of the largest request.
	MessageBytes int
	// ChunkItems is the most games and queries in a chunk.
	ChunkItems int
	// Streams is the most streams open at once.
	Streams int
	// Idle is how long a stream may go without sending a chunk or reading a response.
	Idle time.Duration
	// MemoryBytes is the budget for requests being solved, costly work in
	// progress, compiled pieces and kept searches: a quarter for each.
	MemoryBytes int64
}

// DefaultLimits returns the limits that a Server has unless it is given others.
func DefaultLimits() Limits {
	return Limits{MessageBytes: 4 << 20, ChunkItems: 1 << 16, Streams: 256, Idle: 5 * time.Minute, MemoryBytes: 256 << 20}
}

func (l Limits) orDefaults() Limits {
	d := DefaultLimits()
	return Limits{
		MessageBytes: cmp.Or(l.MessageBytes, d.MessageBytes),
		ChunkItems:   cmp.Or(l.ChunkItems, d.ChunkItems),
		Streams:      cmp.Or(l.Streams, d.Streams),
		Idle:         cmp.Or(l.Idle, d.Idle),
		MemoryBytes:  cmp.Or(l.MemoryBytes, d.MemoryBytes),
	}
}

func (l Limits) check() error {
	const fewestMessageBytes, mostMessageBytes = 1 << 10, 256 << 20
	switch {
	case l.MessageBytes < fewestMessageBytes || l.MessageBytes > mostMessageBytes:
		return fmt.Errorf("the message limit, %d bytes, is outside %d to %d", l.MessageBytes, fewestMessageBytes, mostMessageBytes)
	case l.ChunkItems < 0 || l.Streams < 0 || l.Idle < 0:
		return fmt.Errorf("the limits on chunk items (%d), streams (%d) and idle time (%v) cannot be negative", l.ChunkItems, l.Streams, l.Idle)
	case l.share() < charge(l.MessageBytes):
		return fmt.Errorf("the memory budget, %d bytes, is too small for messages of %d bytes: raise it to %d, or lower the message limit",
			l.MemoryBytes, l.MessageBytes, shares*charge(l.MessageBytes))
	}
	return nil
}

const shares = 4

func (l Limits) share() int64 { return l.MemoryBytes / shares }

// charge returns what a request counts for: itself, and what it decodes to and its response.
func charge(messageBytes int) int64 { return 4 * int64(messageBytes) }

// A lease is a request's charge against the budget.
type lease struct {
	requests *semaphore.Weighted
	bytes    int64
}

// admit takes a request's charge, or refuses it at once. Small requests are
// free, so that bulk callers never crowd out quick ones.
func (s *Server) admit(messageBytes int) (lease, error) {
	const freeBytes = 1 << 10
	limits := &s.config.Limits
	switch {
	case messageBytes <= freeBytes:
		return lease{}, nil
	case messageBytes > limits.MessageBytes:
		return lease{}, rpc.Refusal("", fault.New(fault.LimitExceeded, "",
			"the request has %d bytes, more than max_message_bytes, %d", messageBytes, limits.MessageBytes))
	case !s.requests.TryAcquire(charge(messageBytes)):
		return lease{}, rpc.Busy(fmt.Sprintf("other requests are using up memory_budget_bytes, %d; try again", limits.MemoryBytes))
	}
	return lease{s.requests, charge(messageBytes)}, nil
}

// release gives the charge back. A request does that before any long wait, for
// its caller or for costly work, so that it holds up nobody else: the limit on
// streams then bounds its memory.
func (l *lease) release() {
	if l.bytes > 0 {
		l.requests.Release(l.bytes)
		l.bytes = 0
	}
}

// openStream counts a stream, or refuses it. The caller must take it off the count.
func (s *Server) openStream() error {
	if limit := s.config.Limits.Streams; s.streams.Add(1) > int64(limit) {
		s.streams.Add(-1)
		return rpc.Busy(fmt.Sprintf("the server has max_streams, %d, open already; try again", limit))
	}
	return nil
}

func (s *Server) getLimits(_ context.Context, _ *solver.Session, request []byte) (protoadapt.MessageV1, error) {
	if err := rpc.DecodeEmpty(request); err != nil {
		return nil, rpc.Refusal("", err)
	}
	limits := &s.config.Limits
	return &pb.GetLimitsResponse{
		MaxCoordinate:        chess.MaxCoordinate,
		MaxMessageBytes:      int64(limits.MessageBytes),
		MaxChunkItems:        int64(limits.ChunkItems),
		MaxDictionaryEntries: rpc.MaxDictionaryEntries,
		MaxStreams:           int64(limits.Streams),
		MaxIdleMilliseconds:  limits.Idle.Milliseconds(),
		MemoryBudgetBytes:    limits.MemoryBytes,
		MaxSearchSquares:     chess.MaxSearchSquares,
		MaxPursuitSide:       chess.MaxPursuitSide,
		MaxRouteSteps:        chess.MaxRouteSteps,
		MaxPieceProbes:       solver.PieceBudget.Probes,
	}, nil
}
