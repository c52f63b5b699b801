package server_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

func ExampleServer_Connect() {
	service, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := service.Connect()
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	game := client.Game{Rows: 99, Columns: 99, Pawn: client.Square{Row: 33, Column: 33}, Pursuer: client.Square{Row: 33, Column: 35}}
	result, err := client.New(conn).SolveGame(context.Background(), game)
	fmt.Println(result.Outcome, result.Moves, err)
	// Output: win 1 <nil>
}

// A host's interceptors see the generated types. This one has a policy, and logs payloads.
func ExampleServer() {
	service, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	noFairyPieces := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		if request, ok := request.(*pb.SolveQueryRequest); ok && request.GetQuery().GetBetza() != "" {
			return nil, status.Error(codes.PermissionDenied, "orthodox pieces only")
		}
		return handle(ctx, request)
	}
	logger := logging.LoggerFunc(func(_ context.Context, _ logging.Level, event string, fields ...any) {
		for _, field := range fields {
			if response, ok := field.(*pb.SolveQueryResponse); ok {
				fmt.Println("log:", event, response.GetResult().GetOutcome())
			}
		}
	})
	logPayloads := logging.WithLogOnEvents(logging.PayloadReceived, logging.PayloadSent)

	host := grpc.NewServer(append(service.Options(),
		grpc.ChainUnaryInterceptor(logging.UnaryServerInterceptor(logger, logPayloads), noFairyPieces),
		grpc.ChainStreamInterceptor(logging.StreamServerInterceptor(logger, logPayloads)))...)
	pb.RegisterSolverServiceServer(host, service)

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
		result, err := c.SolveQuery(ctx, client.Query{Piece: piece, Target: client.Square{Row: 2, Column: 2}})
		fmt.Println(piece, result.Moves, status.Code(err))
	}
	// Output:
	// log: response sent OUTCOME_REACHABLE
	// N 4 OK
	// camel 0 PermissionDenied
}
