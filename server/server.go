// Package server is the Knightly service. A *Server implements the generated
// SolverServiceServer, so it goes on any gRPC server in the usual way:
//
//	pb.RegisterSolverServiceServer(host, service)
//
// Connect serves it in process instead, so that a Go program needs no daemon.
//
// It keeps no state that affects an answer, so any replica can answer any chunk.
package server

import (
	"context"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	_ "google.golang.org/grpc/encoding/gzip" // accept compressed calls

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// Config configures a Server. Its zero value is ready to use.
type Config struct {
	Limits Limits

	// Logger gets the stack of a panic. If nil, slog.Default does.
	Logger *slog.Logger

	// Observe, if set, is told of the items that have been answered. It is called concurrently.
	Observe func(Count)
}

// A Count is a number of items that came out alike.
type Count struct {
	Kind    string // "game" or "query"
	Outcome string // "win", "stalemate", "loss", "reachable", "unreachable" or "error"
	Items   int
}

// A Server answers the calls of knightly.v1.SolverService.
type Server struct {
	pb.UnimplementedSolverServiceServer

	config   Config
	solver   *solver.Solver
	requests *semaphore.Weighted // bytes of the requests being solved

	streams, calls atomic.Int64 // in progress
	draining       chan struct{}
	startDraining  func()
}

var _ pb.SolverServiceServer = (*Server)(nil)

// New returns a Server. It fails only if the limits make no sense.
func New(config Config) (*Server, error) {
	config.Limits = config.Limits.orDefaults()
	if err := config.Limits.check(); err != nil {
		return nil, err
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	draining := make(chan struct{})
	return &Server{
		config:        config,
		solver:        solver.New(config.Limits.share()),
		requests:      semaphore.NewWeighted(config.Limits.share()),
		draining:      draining,
		startDraining: sync.OnceFunc(func() { close(draining) }),
	}, nil
}

// Drain refuses new streams, and ends each open one with Unavailable once it has
// answered the chunk in hand. It returns when no call is in progress, or with
// ctx's error. Call it before grpc.Server.GracefulStop, which an idle stream
// would otherwise block for ever.
func (s *Server) Drain(ctx context.Context) error {
	s.startDraining()
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for s.calls.Load() > 0 {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (s *Server) isDraining() bool {
	select {
	case <-s.draining:
		return true
	default:
		return false
	}
}

// recoverInto turns a panic into an error. The server does this itself because a
// host may have no recovery interceptor, and none can see a stream's other goroutines.
func (s *Server) recoverInto(ctx context.Context, err *error) {
	if cause := recover(); cause != nil {
		s.config.Logger.ErrorContext(ctx, "panic in a call", "cause", cause, "stack", string(debug.Stack()))
		*err = rpc.Internal()
	}
}

// A tally counts the items of one kind by outcome.
type tally [chess.OutcomeCount]int

func (s *Server) observe(kind chess.Kind, counts *tally) {
	for outcome, items := range counts {
		if items > 0 && s.config.Observe != nil {
			s.config.Observe(Count{kind.String(), chess.Outcome(outcome).String(), items})
		}
	}
}
