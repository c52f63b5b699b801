package server_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

// hostRoutes registers the service in the generated way.
func hostRoutes(t *testing.T) (*server.Server, pb.RouteServiceClient) {
	service, err := server.New(server.Config{})
	must(t, err)
	plain := grpc.NewServer()
	pb.RegisterRouteServiceServer(plain, service)
	return service, pb.NewRouteServiceClient(newConn(t, serve(t, plain), grpc.WithStaticStreamWindowSize(1<<16)))
}

func repeated(count int, s *pb.Square) []*pb.Square { return slices.Repeat([]*pb.Square{s}, count) }

// lastError reads a stream to its end, and returns the error of that, or nil.
func lastError[Response any](stream grpc.ServerStreamingClient[Response], err error) error {
	for err == nil {
		_, err = stream.Recv()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func errorOf[Response any](_ *Response, err error) error { return err }

func TestBadRouteRequests(t *testing.T) {
	_, stub := hostRoutes(t)
	board := &pb.Board{Rows: 8, Columns: 8, Blocked: []*pb.Square{square(2, 2)}, Occupied: []*pb.Square{square(1, 1), square(2, 2), square(3, 3)}}
	good, off, ctx := repeated(1, square(1, 1)), square(9, 1), t.Context()
	matrix := func(starts, targets []*pb.Square, maxMoves *int64) error {
		return lastError(stub.SolveMatrix(ctx, &pb.SolveMatrixRequest{Pieces: "N", Board: board, Starts: starts, Targets: targets, MaxMoves: maxMoves}))
	}
	nearest := func(board *pb.Board, starts, targets []*pb.Square) error {
		return errorOf(stub.FindNearest(ctx, &pb.FindNearestRequest{Pieces: "N", Board: board, Starts: starts, Targets: targets}))
	}
	reach := func(pieces string, starts []*pb.Square, maxMoves *int64) error {
		return lastError(stub.FindReachable(ctx, &pb.FindReachableRequest{Pieces: pieces, Starts: starts, MaxMoves: maxMoves}))
	}
	tour := func(start *pb.Square, stops []*pb.Square, target *pb.Square, inOrder bool) error {
		return errorOf(stub.SolveTour(ctx, &pb.SolveTourRequest{Pieces: "N", Board: board, Start: start, Stops: stops, Target: target, InOrder: inOrder}))
	}
	for i, test := range []struct {
		err           error
		reason, field string
	}{
		{matrix(nil, good, nil), "MISSING_FIELD", "starts"},
		{matrix(good, nil, nil), "MISSING_FIELD", "targets"},
		{matrix(good, append(repeated(3, good[0]), off), nil), "SQUARE_OFF_BOARD", "targets[3].row"},
		{matrix(append(good, square(2, 2)), good, nil), "SQUARE_BLOCKED", "starts[1]"},
		{matrix(good, append(good, &pb.Square{Row: new(int64(1))}), nil), "MISSING_FIELD", "targets[1].column"},
		{matrix(good, good, new(int64(-1))), "OUT_OF_RANGE", "max_moves"},
		{matrix(repeated(4097, off), repeated(4096, off), nil), "LIMIT_EXCEEDED", "targets"},
		{matrix(repeated(1<<17+1, off), good, nil), "LIMIT_EXCEEDED", "starts"},
		{nearest(board, good, repeated(1<<17+1, off)), "LIMIT_EXCEEDED", "targets"},
		{nearest(board, repeated(4097, good[0]), repeated(4096, good[0])), "", ""},
		{nearest(nil, repeated(4097, good[0]), repeated(4096, good[0])), "LIMIT_EXCEEDED", "targets"},
		{nearest(&pb.Board{Rows: 8, Columns: 8, Occupied: []*pb.Square{off}}, good, good), "SQUARE_OFF_BOARD", "board.occupied"},
		{reach("N", good, nil), "MISSING_FIELD", "max_moves"},
		{reach("", good, new(int64(1))), "MISSING_FIELD", "pieces"},
		{reach("N", nil, new(int64(1))), "MISSING_FIELD", "starts"},
		{reach("R", good, new(int64(1))), "LIMIT_EXCEEDED", "max_moves"},
		{tour(nil, good, nil, false), "MISSING_FIELD", "start"},
		{tour(good[0], nil, nil, false), "MISSING_FIELD", "stops"},
		{tour(good[0], append(good, square(3, 3)), square(3, 3), false), "SQUARE_BLOCKED", "stops[1]"},
		{tour(good[0], good, square(2, 2), false), "SQUARE_BLOCKED", "target"},
		{tour(good[0], repeated(16, good[0]), square(3, 3), false), "", ""},
		{tour(good[0], repeated(17, off), nil, false), "LIMIT_EXCEEDED", "stops"},
		{tour(good[0], repeated(4096, good[0]), nil, true), "", ""},
		{tour(good[0], repeated(4097, off), nil, true), "LIMIT_EXCEEDED", "stops"},
	} {
		if got := asItemError(test.err); got.GetReason() != test.reason || got.GetField() != test.field || (test.err == nil) != (test.reason == "") {
			t.Errorf("case %d: got %v in %q, want %s in %q", i, test.err, got.GetField(), test.reason, test.field)
		}
	}
}

func TestAGameRefusesMen(t *testing.T) {
	_, stub := host(t, server.Config{})
	board := &pb.Board{Rows: 8, Columns: 8, Occupied: []*pb.Square{square(5, 5)}}
	_, err := stub.SolveGame(t.Context(), &pb.SolveGameRequest{Game: &pb.Game{Board: board, Pawn: square(1, 1), Pursuer: square(3, 3)}})
	wantStatus(t, err, codes.InvalidArgument, "board.occupied")
}

func TestNearestAlwaysFitsAStockClient(t *testing.T) {
	_, stub := hostRoutes(t)
	targets := append(repeated(127, square(-1e18, -1e18)), square(1e18, 1e18))
	request := &pb.FindNearestRequest{Pieces: "K", Starts: repeated(1<<17, square(1, 1)), Targets: targets}
	response, err := stub.FindNearest(t.Context(), request)
	if len(response.GetNearest()) != 1<<17 {
		t.Errorf("got %d answers, %v", len(response.GetNearest()), err)
	}
	request.WithRoute, request.Targets = true, targets[127:]
	_, err = stub.FindNearest(t.Context(), request)
	wantStatus(t, err, codes.ResourceExhausted, "max_response_bytes")
}

func TestUnreadStreamsHoldOnlyTheirCharge(t *testing.T) {
	service, stub := hostRoutes(t)
	board := &pb.Board{Rows: 600, Columns: 600, Blocked: []*pb.Square{square(2, 2)}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	matrix, err := stub.SolveMatrix(ctx, &pb.SolveMatrixRequest{
		Pieces: "K", Board: board, Starts: repeated(10_000, square(1, 1)), Targets: repeated(100, square(9, 9)),
	})
	must(t, errors.Join(err, errorOf(matrix.Recv())))
	ofMatrix := service.Usage().RequestBytes
	reach, err := stub.FindReachable(ctx, &pb.FindReachableRequest{Pieces: "K", Board: board, Starts: repeated(1, square(1, 1)), MaxMoves: new(int64(999))})
	must(t, errors.Join(err, errorOf(reach.Recv())))

	// A million distances take four bytes each, and a reach's squares three.
	if usage := service.Usage(); ofMatrix < 4e6 || usage.RequestBytes-ofMatrix < 3*600*600 || usage.WorkBytes > 0 {
		t.Errorf("the matrix is charged %d bytes, and with the reach the usage is %+v", ofMatrix, usage)
	}
	cancel()
	must(t, service.Drain(t.Context()))
	if usage := service.Usage(); usage.RequestBytes > 0 || usage.Streams > 0 {
		t.Errorf("once they have ended, the usage is %+v", usage)
	}
}

// Each of these would take minutes, so the drain ends only if their deadlines stop them.
func TestDeadlinesStopRouteCalls(t *testing.T) {
	service, stub := hostRoutes(t)
	var starts []*pb.Square
	for i := range int64(4096) {
		starts = append(starts, square(1+i/64*32, 1+i%64*32))
	}
	board, far := &pb.Board{Rows: 2048, Columns: 2048, Occupied: starts}, repeated(1, square(2048, 2048))
	for name, call := range map[string]func(context.Context) error{
		"matrix": func(ctx context.Context) error {
			return lastError(stub.SolveMatrix(ctx, &pb.SolveMatrixRequest{Betza: "nZ", Board: board, Starts: starts, Targets: starts}))
		},
		"nearest": func(ctx context.Context) error {
			return errorOf(stub.FindNearest(ctx, &pb.FindNearestRequest{Betza: "nZ", Board: board, Starts: starts, Targets: far}))
		},
		"reach": func(ctx context.Context) error {
			return lastError(stub.FindReachable(ctx, &pb.FindReachableRequest{Betza: "nZ", Board: board, Starts: starts, MaxMoves: new(int64(999))}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			wantStatus(t, call(ctx), codes.DeadlineExceeded, "")
		})
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	must(t, service.Drain(ctx))
}
