package server

import (
	"slices"

	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
)

// Register is pb.RegisterSolverServiceServer and pb.RegisterRouteServiceServer with
// a faster SolveBatch, which reads and writes its messages without the generated types.
//
// So interceptors see SolveBatch's messages as opaque values. They can still
// authenticate, count and end its calls, but a policy, a validator or a logger
// that looks for *pb.SolveBatchRequest never finds one: with any of those, use
// the generated functions. The other methods are typed either way.
func (s *Server) Register(registrar grpc.ServiceRegistrar) {
	registrar.RegisterService(s.adapted(pb.SolverService_ServiceDesc), s)
	registrar.RegisterService(s.adapted(pb.RouteService_ServiceDesc), s)
	if host, hasCostlyWork := registrar.(gateSharer); hasCostlyWork {
		host.ShareGate(s.solver.Gate())
	}
}

// adapted returns a generated description with our own handlers for its streams.
func (s *Server) adapted(description grpc.ServiceDesc) *grpc.ServiceDesc {
	description.Streams = slices.Clone(description.Streams)
	for i, stream := range description.Streams {
		if stream.ClientStreams {
			description.Streams[i].Handler = s.handleRawBatch // A batch is the only stream of requests.
		} else {
			description.Streams[i].Handler = s.limitedFromTheStart(stream.Handler)
		}
	}
	return &description
}

// A gateSharer is a host whose own costly work takes turns with the service's, as knightlyd's work on JSON does.
type gateSharer interface{ ShareGate(*admission.Gate) }

// Options returns options for the gRPC server that hosts s, however it is
// registered. They refuse a request that is far too large before reading it, and
// one that would decode to far more than its size before decoding it. With
// Register they also save a copy of each chunk.
//
// They replace the server's codec and its limit on message size, for its other
// services too. Without them, gRPC's own limit of 4 MiB applies beside Limits.MessageBytes.
func (s *Server) Options() []grpc.ServerOption {
	limits := s.config.Limits
	return []grpc.ServerOption{
		grpc.ForceServerCodecV2(serverside.Codec(limits.ChunkItems)),
		grpc.MaxRecvMsgSize(rpc.ReceiveLimit(limits.MessageBytes)),
	}
}
