// Package server is the Knightly service. Register adds it to any gRPC server,
// and Connect serves it in process, so that a Go program needs no daemon.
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
	"google.golang.org/grpc"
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
	config   Config
	solver   *solver.Solver
	requests *semaphore.Weighted // bytes of the requests being solved

	streams, unaryCalls atomic.Int64 // in progress
	draining            chan struct{}
	startDraining       func()
}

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

// Register adds the service to a gRPC server, with all its limits. Interceptors
// see its requests and responses as opaque messages, not the generated types.
func (s *Server) Register(registrar grpc.ServiceRegistrar) {
	description := pb.SolverService_ServiceDesc
	description.HandlerType = (*any)(nil)
	description.Methods = []grpc.MethodDesc{
		s.unary("SolveGame", s.solveOne(chess.Game)),
		s.unary("SolveQuery", s.solveOne(chess.Query)),
		s.unary("GetLimits", s.getLimits),
	}
	description.Streams = []grpc.StreamDesc{
		{StreamName: "SolveBatch", Handler: s.streaming(s.solveBatch), ServerStreams: true, ClientStreams: true},
		{StreamName: "MapDistances", Handler: s.streaming(s.mapDistances), ServerStreams: true},
	}
	registrar.RegisterService(&description, s)
}

// Options returns options for the gRPC server that hosts s. They save a copy of
// each message, and have gRPC refuse one that is far too large before reading
// it. Without them, gRPC's own limit of 4 MiB applies beside Limits.MessageBytes.
// They apply to the server's other services too.
func (s *Server) Options() []grpc.ServerOption {
	// gRPC's refusal does not name our limit, so a near miss is left for the service.
	limit := s.config.Limits.MessageBytes
	return []grpc.ServerOption{grpc.ForceServerCodecV2(rpc.Codec), grpc.MaxRecvMsgSize(limit + limit/4 + 64<<10)}
}

// Drain refuses new streams, and ends each open one with Unavailable once it has
// answered the chunk in hand. It returns when no call is in progress, or with
// ctx's error. Call it before grpc.Server.GracefulStop, which an idle stream
// would otherwise block for ever.
func (s *Server) Drain(ctx context.Context) error {
	s.startDraining()
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for s.streams.Load()+s.unaryCalls.Load() > 0 {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// recoverInto turns a panic into an error. The server does this itself because
// an interceptor cannot see a stream's worker, and a host may have none.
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
