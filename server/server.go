// Package server is the Knightly service. A *Server implements the generated
// SolverServiceServer and RouteServiceServer, so it goes on any gRPC server in the usual way:
//
//	pb.RegisterSolverServiceServer(host, service)
//	pb.RegisterRouteServiceServer(host, service)
//
// Connect serves it in process instead, so that a Go program needs no daemon.
//
// The host must use grpc.Server.Serve. Under ServeHTTP, gRPC cannot end a call whose caller has stopped reading.
// Such a caller would keep its stream and its memory, and block Drain.
//
// The limits apply once gRPC has decoded a request, and [Server.Options] guards the decoding. The service learns of a
// map, a matrix or a reach only when its request has arrived, so the limits on streams apply only from then on.
//
// When the service ends an idle or a draining stream, it sends the status itself, so that no receive or send is still
// inside the host's interceptors when the handler returns. They see that status, but cannot change it or add trailers.
//
// The service keeps no state that affects an answer, so any replica can answer any chunk.
package server

import (
	"context"
	"log/slog"
	"runtime/debug"

	_ "google.golang.org/grpc/encoding/gzip" // accept compressed calls

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/admission"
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

	// Caller, if set, names the caller of a call. Streams, memory and processors are
	// shared fairly among the names. By default a caller is the subject of a client
	// certificate, or else a connection. It is called concurrently.
	Caller func(context.Context) string
}

// A Count is a number of items that came out alike.
type Count struct {
	Kind    string // "game" or "query"
	Outcome string // "win", "stalemate", "loss", "reachable", "unreachable" or "error"
	Items   int
}

// A Server answers the calls of knightly.v1.SolverService and RouteService.
type Server struct {
	pb.UnimplementedSolverServiceServer
	pb.UnimplementedRouteServiceServer

	config  Config
	solver  *solver.Solver
	streams *admission.Pool
	memory  *admission.Pool // of requests and their results
	drain   *drain
}

var (
	_ pb.SolverServiceServer = (*Server)(nil)
	_ pb.RouteServiceServer  = (*Server)(nil)
)

// New returns a Server. It fails only if the limits make no sense.
func New(config Config) (*Server, error) {
	config.Limits = config.Limits.orDefaults()
	if err := config.Limits.check(); err != nil {
		return nil, err
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	if config.Caller == nil {
		config.Caller = rpc.PeerName
	}
	return &Server{
		config:  config,
		solver:  solver.New(config.Limits.share()),
		streams: admission.NewPool(int64(config.Limits.Streams)),
		memory:  admission.NewPool(config.Limits.share()),
		drain:   newDrain(),
	}, nil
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

func (c *call) observe(kind chess.Kind, counts *tally) {
	for outcome, items := range counts {
		if items > 0 && c.server.config.Observe != nil {
			c.server.config.Observe(Count{kind.String(), chess.Outcome(outcome).String(), items})
		}
		if items > 0 && c.report != nil {
			c.report.Items.Add(int64(items))
		}
	}
	if c.report != nil {
		c.report.FailedItems.Add(int64(counts[chess.Failed]))
	}
}
