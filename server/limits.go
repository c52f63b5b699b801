package server

import (
	"cmp"
	"context"
	"fmt"
	"time"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
	"github.com/knightly/knightly/internal/solver/count"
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
	// MemoryBytes is the memory budget. A quarter each goes to requests and their
	// results, to costly work in progress, and to the cache. The last quarter is left
	// for messages in gRPC's own buffers, which the service cannot see.
	MemoryBytes int64
}

// DefaultLimits returns the limits that a Server has unless it is given others.
func DefaultLimits() Limits {
	return Limits{
		MessageBytes: 4 << 20, ChunkItems: 1 << 16, Streams: 256, Idle: 5 * time.Minute, MemoryBytes: 256 << 20,
	}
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
		return fmt.Errorf("the message limit, %d bytes, is outside %d to %d", l.MessageBytes, fewestMessageBytes,
			mostMessageBytes)
	case l.ChunkItems < 0 || l.Streams < 0 || l.Idle < 0:
		return fmt.Errorf("the limits on chunk items (%d), streams (%d) and idle time (%v) cannot be negative",
			l.ChunkItems, l.Streams, l.Idle)
	case l.share() < requestCopies*int64(l.MessageBytes):
		return fmt.Errorf("the memory budget, %d bytes, is too small for messages of %d bytes: "+
			"raise it to %d, or lower the message limit",
			l.MemoryBytes, l.MessageBytes, shares*requestCopies*int64(l.MessageBytes))
	}
	return nil
}

const (
	shares = 4

	// requestCopies allows for a request, what it decodes to, and its response.
	requestCopies = 4
)

func (l Limits) share() int64 { return l.MemoryBytes / shares }

// GetLimits gives the limits in force.
func (s *Server) GetLimits(_ context.Context, request *pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	if err := rpc.CheckKnown("", request); err != nil {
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
		MaxSearchProbes:      solver.SearchBudget.Probes,
		MaxListSquares:       chess.MaxListSquares,
		MaxMatrixDistances:   chess.MaxMatrixDistances,
		MaxTourStops:         chess.MaxTourStops,
		MaxOrderedTourStops:  chess.MaxOrderedTourStops,
		MaxCallProbes:        solver.CallProbes,
		MaxResponseBytes:     maxResponseBytes,
		MaxReachBytes:        solver.ReachBytes(),
		MaxCountDigits:       count.MaxDigits,
		MaxCountProbes:       count.MaxProbes,
	}, nil
}
