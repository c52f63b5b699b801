package e2e

import (
	"context"
	"log"
	"net"
	"os"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/solver"
	"github.com/knightly/knightly/internal/test/wiretest"
)

// baselineArgument makes the test binary serve one of the baselines, so that it
// runs in a process of its own as knightlyd does.
const baselineArgument = "serve-baseline"

func startBaseline(tb testing.TB, name string) *server {
	tb.Helper()
	s := newServer(tb)
	s.argv = []string{os.Args[0], baselineArgument, name, s.address}
	return s.start()
}

func serveBaseline(name, address string) {
	var host *grpc.Server
	switch name {
	case "no-op":
		host = grpc.NewServer(grpc.ForceServerCodecV2(noCodec{}), grpc.UnknownServiceHandler(answerBlindly))
	case "stock":
		host = grpc.NewServer()
		pb.RegisterSolverServiceServer(host, wiretest.StockService{Solver: solver.New(64 << 20)})
	case "bare":
		host = grpc.NewServer()
		pb.RegisterSolverServiceServer(host, bareService{})
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err == nil {
		err = host.Serve(listener)
	}
	log.Fatal(err)
}

// noCodec sends bytes as they are, and does not so much as look at those it receives.
type noCodec struct{}

func (noCodec) Marshal(message any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(message.([]byte))}, nil
}
func (noCodec) Unmarshal(mem.BufferSlice, any) error { return nil }
func (noCodec) Name() string                         { return "proto" }

// columnChunk is as many queries as the Go client puts in a chunk.
const columnChunk = 8192

func answerBlindly(_ any, stream grpc.ServerStream) error {
	response := make([]byte, columnChunk*(1+8))
	for stream.RecvMsg(nil) == nil {
		if err := stream.SendMsg(response); err != nil {
			return err
		}
	}
	return nil
}

type bareService struct {
	pb.UnimplementedSolverServiceServer
}

func (bareService) SolveQuery(context.Context, *pb.SolveQueryRequest) (*pb.SolveQueryResponse, error) {
	return &pb.SolveQueryResponse{}, nil
}
