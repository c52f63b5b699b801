package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/test/measure"
	"github.com/knightly/knightly/server"
)

// eachRegistration runs a test on a server that is registered in each way.
func eachRegistration(t *testing.T, test func(t *testing.T, host hostFunc)) {
	for name, register := range registrations {
		t.Run(name, func(t *testing.T) {
			test(t, func(t *testing.T, config server.Config, options ...grpc.ServerOption) (*server.Server, *grpc.ClientConn) {
				service, err := server.New(config)
				must(t, err)
				host := grpc.NewServer(append(service.Options(), options...)...)
				register(service, host)
				return service, newConn(t, serve(t, host), grpc.WithStaticStreamWindowSize(1<<16))
			})
		})
	}
}

type hostFunc func(*testing.T, server.Config, ...grpc.ServerOption) (*server.Server, *grpc.ClientConn)

// A watchedStream calls after with each message, once it has been received or sent.
type watchedStream struct {
	grpc.ServerStream
	after func(message any)
}

func (s watchedStream) RecvMsg(message any) error {
	defer s.after(message)
	return s.ServerStream.RecvMsg(message)
}

func (s watchedStream) SendMsg(message any) error {
	defer s.after(message)
	return s.ServerStream.SendMsg(message)
}

func knightMap(side int64) *pb.MapDistancesRequest {
	return &pb.MapDistancesRequest{Pieces: "N", Start: square(1, 1), Board: &pb.Board{Rows: side, Columns: side}}
}

// readMap returns the error that ends a map, or nil if it is whole.
func readMap(ctx context.Context, stub pb.SolverServiceClient, request *pb.MapDistancesRequest) error {
	stream, err := stub.MapDistances(ctx, request)
	for err == nil {
		_, err = stream.Recv()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func TestInterceptorsSeeTheGeneratedTypes(t *testing.T) {
	eachRegistration(t, func(t *testing.T, host hostFunc) {
		var seen sync.Map
		note := func(message any) { seen.Store(strings.TrimPrefix(fmt.Sprintf("%T", message), "*knightlyv1."), true) }
		service, conn := host(t, server.Config{},
			grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
				note(request)
				response, err := handle(ctx, request)
				note(response)
				return response, err
			}),
			grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
				return handle(service, watchedStream{stream, note})
			}))
		stub := pb.NewSolverServiceClient(conn)
		_, gameErr := stub.SolveGame(t.Context(), &pb.SolveGameRequest{Game: &pb.Game{Board: &pb.Board{Rows: 3, Columns: 3}, Pawn: square(1, 1), Pursuer: square(2, 3)}})
		_, queryErr := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: knightTo(1, 0)})
		_, limitsErr := stub.GetLimits(t.Context(), &pb.GetLimitsRequest{})
		_, _, batchErr := exchange(open(t, stub), queries(knightTo(1, 0)))
		must(t, errors.Join(gameErr, queryErr, limitsErr, batchErr, readMap(t.Context(), stub, knightMap(8)), service.Drain(t.Context())))

		methods := []string{"SolveGame", "SolveQuery", "GetLimits", "MapDistances"}
		if !strings.HasSuffix(t.Name(), "/Register") {
			methods = append(methods, "SolveBatch")
		}
		for _, method := range methods {
			for _, name := range []string{method + "Request", method + "Response"} {
				if _, ok := seen.Load(name); !ok {
					t.Errorf("no interceptor saw a %s", name)
				}
			}
		}
	})
}

func TestNoReceiveOrSendOutlastsItsHandler(t *testing.T) {
	heartbeats := metadata.Pairs("knightly-heartbeat", "true")
	eachRegistration(t, func(t *testing.T, host hostFunc) {
		synctest.Test(t, func(t *testing.T) {
			var returned atomic.Int64
			service, conn := host(t, server.Config{Limits: server.Limits{Idle: time.Minute}},
				grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
					var hasReturned atomic.Bool
					defer returned.Add(1)
					defer hasReturned.Store(true)
					return handle(service, watchedStream{stream, func(any) {
						if hasReturned.Load() {
							t.Errorf("%s was still in an interceptor after its handler returned", info.FullMethod)
						}
					}})
				}))
			stub := pb.NewSolverServiceClient(conn)

			// One caller goes idle, two stop reading, and one is idle when the server drains.
			idle := open(t, stub)
			deaf, err := stub.SolveBatch(metadata.NewOutgoingContext(t.Context(), heartbeats))
			must(t, err)
			must(t, deaf.Send(noisy()))
			_, err = stub.MapDistances(t.Context(), knightMap(1000))
			must(t, err)
			time.Sleep(90 * time.Second)
			drained := open(t, stub)
			synctest.Wait()
			must(t, service.Drain(t.Context()))

			_, err = idle.Recv()
			wantStatus(t, err, codes.ResourceExhausted, "max_idle_milliseconds")
			_, err = drained.Recv()
			wantStatus(t, err, codes.Unavailable, "shutting down")
			synctest.Wait()
			if returned.Load() != 4 {
				t.Errorf("%d of 4 handlers have returned", returned.Load())
			}
		})
	})
}

// A hidingStream keeps the service from gRPC's transport, as a host's own wrapper might.
type hidingStream struct{ grpc.ServerStream }

func (s hidingStream) Context() context.Context {
	return grpc.NewContextWithServerTransportStream(s.ServerStream.Context(), nil)
}

func TestIdleLimitHoldsWithoutTheTransport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stub := host(t, server.Config{}, grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			return handle(service, hidingStream{stream})
		}))
		_, err := open(t, stub).Recv()
		wantStatus(t, err, codes.ResourceExhausted, "max_idle_milliseconds")
	})
}

func TestLimitsHoldHoweverRegistered(t *testing.T) {
	eachRegistration(t, func(t *testing.T, host hostFunc) {
		_, conn := host(t, server.Config{Limits: server.Limits{MessageBytes: 2048, ChunkItems: 2, Streams: 1}})
		stub := pb.NewSolverServiceClient(conn)
		large := &pb.Board{Rows: 200, Columns: 200, BlockedBitmap: make([]byte, 5000)}

		_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: &pb.Query{Board: large}})
		wantStatus(t, err, codes.ResourceExhausted, "max_message_bytes")
		wantStatus(t, readMap(t.Context(), stub, &pb.MapDistancesRequest{Board: large}), codes.ResourceExhausted, "max_message_bytes")
		_, _, err = exchange(open(t, stub), &pb.SolveBatchRequest{Board: large})
		wantStatus(t, err, codes.ResourceExhausted, "max_message_bytes")
		_, _, err = exchange(open(t, stub), queries(&pb.Query{}, &pb.Query{}, &pb.Query{}))
		wantStatus(t, err, codes.ResourceExhausted, "max_chunk_items")

		_, _, err = exchange(open(t, stub), queries())
		must(t, err)
		wantStatus(t, readMap(t.Context(), stub, knightMap(8)), codes.ResourceExhausted, "max_streams")
	})
}

// callWithBytes sends one encoded request to a method, and returns how the call ends.
func callWithBytes(t *testing.T, conn *grpc.ClientConn, method string, request []byte) error {
	stream, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ServerStreams: true}, "/knightly.v1.SolverService/"+method)
	must(t, err)
	must(t, stream.SendMsg(rpc.FrameOf(request)))
	return stream.RecvMsg(new(rpc.Frame))
}

func TestOptionsGuardDecoding(t *testing.T) {
	empties := slices.Repeat([]byte{3<<3 | 2, 0}, 1<<20) // a chunk's queries, or a board's blocked squares
	requests := map[string][]byte{
		"SolveBatch":   empties,
		"MapDistances": rpc.AppendBytes(nil, 4<<3|rpc.Delimited, empties),
		"SolveQuery":   rpc.AppendBytes(nil, 1<<3|rpc.Delimited, rpc.AppendBytes(nil, 6<<3|rpc.Delimited, empties)),
		"SolveGame":    rpc.AppendBytes(nil, 1<<3|rpc.Delimited, rpc.AppendBytes(nil, 2<<3|rpc.Delimited, empties)),
	}
	eachRegistration(t, func(t *testing.T, host hostFunc) {
		_, conn := host(t, server.Config{})
		for method, request := range requests {
			// Decoded, each would take over 60 MiB.
			bytes := measure.Allocated(func() { wantStatus(t, callWithBytes(t, conn, method, request), codes.ResourceExhausted, "") })
			if bytes > 40<<20 {
				t.Errorf("%s allocated %.0f bytes", method, bytes)
			}
			wantStatus(t, callWithBytes(t, conn, method, []byte{1<<3 | 2, 9}), codes.InvalidArgument, "not valid protobuf")
		}
	})
}
