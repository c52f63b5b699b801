package client_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// A fakeService implements just what the client asks of a fake. It answers every question with fakeMoves.
//
// A fake needs only the RPCs of the calls that are made:
//
//   - SolveQuery and SolveGame need the RPC of that name, whose result has either an outcome or an error.
//   - MapDistances needs responses that each have a band and its moves, and cover the window in order.
//   - The calls of RouteService need the RPC of that name, on a pb.UnimplementedRouteServiceServer.
//   - Limits needs GetLimits, with max_message_bytes and max_chunk_items above 0.
//   - Any batch needs GetLimits too, and SolveBatch.
//
// SolveBatch must send a response to each request in turn, until the client closes the stream:
//
//   - A stream's first request is empty, and needs an empty response.
//   - Items come in query_columns or game_columns. Answer in the field of the same name, with an outcome and a number
//     of moves for each item. With WithRoute they come as rows, in queries or games, and each needs a result.
//   - A fake that is silent for 4 seconds is taken to be frozen, and is asked again.
type fakeService struct {
	pb.UnimplementedSolverServiceServer
	limits *pb.GetLimitsResponse // If limits is nil, GetLimits is unimplemented.
}

const fakeMoves = 7

func fakeResult(outcome pb.Outcome) *pb.Result {
	return &pb.Result{Outcome: outcome, Moves: new(int64(fakeMoves))}
}

func fakeColumns(outcome pb.Outcome, items int) *pb.ResultColumns {
	return &pb.ResultColumns{
		Outcomes: slices.Repeat([]pb.Outcome{outcome}, items),
		Moves:    slices.Repeat([]int64{fakeMoves}, items),
	}
}

func (f fakeService) GetLimits(ctx context.Context, request *pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	if f.limits == nil {
		return f.UnimplementedSolverServiceServer.GetLimits(ctx, request)
	}
	return f.limits, nil
}

func (fakeService) SolveQuery(context.Context, *pb.SolveQueryRequest) (*pb.SolveQueryResponse, error) {
	return &pb.SolveQueryResponse{Result: fakeResult(pb.Outcome_OUTCOME_REACHABLE)}, nil
}

func (fakeService) SolveGame(context.Context, *pb.SolveGameRequest) (*pb.SolveGameResponse, error) {
	return &pb.SolveGameResponse{Result: fakeResult(pb.Outcome_OUTCOME_WIN)}, nil
}

func (fakeService) MapDistances(
	request *pb.MapDistancesRequest, stream grpc.ServerStreamingServer[pb.MapDistancesResponse],
) error {
	window := request.GetWindow()
	moves := slices.Repeat([]int64{fakeMoves}, int(window.GetRows()*window.GetColumns()))
	return stream.Send(&pb.MapDistancesResponse{Band: window, Moves: moves})
}

func (fakeService) SolveBatch(stream grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]) error {
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		response := new(pb.SolveBatchResponse)
		if columns := request.GetQueryColumns(); columns != nil {
			response.QueryColumns = fakeColumns(pb.Outcome_OUTCOME_REACHABLE, len(columns.GetStartRow()))
		}
		if columns := request.GetGameColumns(); columns != nil {
			response.GameColumns = fakeColumns(pb.Outcome_OUTCOME_WIN, len(columns.GetPawnRow()))
		}
		for range request.GetQueries() {
			response.Queries = append(response.Queries, fakeResult(pb.Outcome_OUTCOME_REACHABLE))
		}
		for range request.GetGames() {
			response.Games = append(response.Games, fakeResult(pb.Outcome_OUTCOME_WIN))
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}

func (f fakeService) connect(t *testing.T) *client.Client {
	host := grpc.NewServer()
	pb.RegisterSolverServiceServer(host, f)
	return dial(t, host)
}

func TestFakeAnswersEveryBatch(t *testing.T) {
	const items = 250
	c := fakeService{limits: &pb.GetLimitsResponse{MaxMessageBytes: 1 << 20, MaxChunkItems: 100}}.connect(t)
	for _, options := range [][]client.CallOption{nil, {client.WithRoute()}} {
		answered := 0
		check := func(result client.Result, err error) bool {
			if err != nil || result.Moves != fakeMoves {
				t.Fatalf("got %+v, %v", result, err)
			}
			answered++
			return true
		}
		c.SolveQueries(t.Context(), slices.Values(make([]client.Query, items)), options...)(check)
		c.SolveGames(t.Context(), slices.Values(make([]client.Game, items)), options...)(check)
		if answered != 2*items {
			t.Errorf("got %d answers, want %d", answered, 2*items)
		}
	}
}

func TestFakeNeedsNoLimitsForOtherCalls(t *testing.T) {
	c := fakeService{}.connect(t)
	for _, name := range []string{"SolveQuery", "SolveGame", "MapDistances"} {
		if err := everyCall[name](t.Context(), c); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestServerThatReportsNoLimitsIsNamedAsTheFault(t *testing.T) {
	for name, test := range map[string]struct {
		limits *pb.GetLimitsResponse
		code   codes.Code
	}{
		"unimplemented":   {nil, codes.Unimplemented},
		"zeros":           {&pb.GetLimitsResponse{}, codes.Unknown},
		"no chunk size":   {&pb.GetLimitsResponse{MaxMessageBytes: 1 << 20}, codes.Unknown},
		"no message size": {&pb.GetLimitsResponse{MaxChunkItems: 100}, codes.Unknown},
	} {
		for _, call := range []string{"Limits", "SolveQueries"} {
			err := everyCall[call](t.Context(), fakeService{limits: test.limits}.connect(t))
			if status.Code(err) != test.code || !strings.Contains(err.Error(), "the server reports no limits") {
				t.Errorf("%s, %s: got %v", name, call, err)
			}
		}
	}
}

// A spyingStream counts the messages that pass through it, and those of them that have a batch's generated types.
type spyingStream struct {
	grpc.ClientStream
	all, generated *atomic.Int64
}

func (s spyingStream) count(message any) {
	s.all.Add(1)
	switch message.(type) {
	case *pb.SolveBatchRequest, *pb.SolveBatchResponse:
		s.generated.Add(1)
	}
}

func (s spyingStream) SendMsg(message any) error {
	s.count(message)
	return s.ClientStream.SendMsg(message)
}

func (s spyingStream) RecvMsg(message any) error {
	s.count(message)
	return s.ClientStream.RecvMsg(message)
}

func TestInterceptorSeesABatchsMessagesAsOpaque(t *testing.T) {
	var all, generated atomic.Int64
	spy := func(
		ctx context.Context, description *grpc.StreamDesc, conn *grpc.ClientConn,
		method string, open grpc.Streamer, options ...grpc.CallOption,
	) (grpc.ClientStream, error) {
		stream, err := open(ctx, description, conn, method, options...)
		if err != nil || method != pb.SolverService_SolveBatch_FullMethodName {
			return stream, err
		}
		return spyingStream{stream, &all, &generated}, nil
	}
	c := dialReplicas(t, []*replica{newReplica(t)}, grpc.WithStreamInterceptor(spy))
	if err := everyCall["SolveQueries"](t.Context(), c); err != nil || all.Load() == 0 || generated.Load() > 0 {
		t.Errorf("got %v, and %d of %d messages had generated types", err, generated.Load(), all.Load())
	}
}
