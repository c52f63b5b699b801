package server_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"slices"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

func hasBetza[Message interface{ GetBetza() string }](messages ...Message) bool {
	return slices.ContainsFunc(messages, func(m Message) bool { return m.GetBetza() != "" })
}

// orthodoxOnly is a policy. It looks in every place where a request can name a piece.
func orthodoxOnly(request any) error {
	var found bool
	switch r := request.(type) {
	case *pb.SolveQueryRequest:
		found = hasBetza(r.GetQuery())
	case *pb.SolveGameRequest:
		found = hasBetza(r.GetGame())
	case interface{ GetBetza() string }: // This is a map, or any request of RouteService.
		found = hasBetza(r)
	case *pb.SolveBatchRequest:
		found = hasBetza(r.GetQueries()...) || hasBetza(r.GetQueryColumns().GetDictionary()...) ||
			hasBetza(r.GetGames()...) || hasBetza(r.GetGameColumns().GetDictionary()...)
	}
	if found {
		return status.Error(codes.PermissionDenied, "orthodox pieces only")
	}
	return nil
}

func checkUnary(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if err := orthodoxOnly(request); err != nil {
		return nil, err
	}
	return handle(ctx, request)
}

func checkStream(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return handle(service, checkedStream{stream})
}

type checkedStream struct{ grpc.ServerStream }

func (s checkedStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return orthodoxOnly(request)
}

// printOutcomes stands for a logger. It picks the responses to queries out of the payloads.
func printOutcomes(_ context.Context, _ logging.Level, event string, fields ...any) {
	for _, field := range fields {
		if response, ok := field.(*pb.SolveQueryResponse); ok {
			fmt.Println("log:", event, response.GetResult().GetOutcome())
		}
	}
}

// A host's interceptors see the generated types. This host has a policy, and logs payloads.
func ExampleServer() {
	service, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	logger, payloads := logging.LoggerFunc(printOutcomes), logging.WithLogOnEvents(logging.PayloadReceived, logging.PayloadSent)
	host := grpc.NewServer(append(service.Options(),
		grpc.ChainUnaryInterceptor(logging.UnaryServerInterceptor(logger, payloads), checkUnary),
		grpc.ChainStreamInterceptor(logging.StreamServerInterceptor(logger, payloads), checkStream))...)
	pb.RegisterSolverServiceServer(host, service)
	pb.RegisterRouteServiceServer(host, service)

	ctx := context.Background()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go host.Serve(listener) //nolint:errcheck // The calls below would fail if it did.
	c, err := client.Dial(listener.Addr().String())
	if err != nil {
		log.Fatal(err)
	}
	defer host.Stop()
	defer c.Close()

	for _, piece := range []client.Piece{client.Pieces("N"), client.Betza("camel")} {
		query := client.Query{Piece: piece, Target: client.Square{Row: 2, Column: 2}}
		result, err := c.SolveQuery(ctx, query)
		fmt.Println(piece, "alone:", result.Moves, status.Code(err))
		for result, err := range c.SolveQueries(ctx, slices.Values([]client.Query{query})) {
			fmt.Println(piece, "in a batch:", result.Moves, status.Code(err))
		}
	}
	// Output:
	// log: response sent OUTCOME_REACHABLE
	// N alone: 4 OK
	// N in a batch: 4 OK
	// camel alone: 0 PermissionDenied
	// camel in a batch: 0 PermissionDenied
}
