package server_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/measure"
	"github.com/knightly/knightly/server"
)

// oneSearch has room for one search of costlyBoard in progress, and for one kept.
var oneSearch = server.Limits{MessageBytes: 128 << 10, MemoryBytes: 2 << 20}

const searchBytes = 8 * 250 * 250

func costlyBoard() *pb.Board {
	return &pb.Board{Rows: 250, Columns: 250, Blocked: []*pb.Square{square(100, 100)}}
}

func costlyQuery(startRow int64) *pb.Query {
	return &pb.Query{Pieces: "K", Board: costlyBoard(), Start: square(startRow, 1), Target: square(250, 250)}
}

// A pausedContext stops work where it looks whether its caller has left.
type pausedContext struct {
	context.Context
	resumed <-chan struct{}
}

func (c pausedContext) Err() error {
	<-c.resumed
	return c.Context.Err()
}

// hostWithSearchInProgress returns a server in which one search has all the room for costly work, until resumed.
func hostWithSearchInProgress(t *testing.T, limits server.Limits) (stub pb.SolverServiceClient, resume func()) {
	resumed := make(chan struct{})
	pause := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		if len(metadata.ValueFromIncomingContext(ctx, "pause")) > 0 {
			ctx = pausedContext{ctx, resumed}
		}
		return handle(ctx, request)
	}
	_, stub = host(t, server.Config{Limits: limits}, grpc.UnaryInterceptor(pause))
	go func() {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "pause", "true")
		if _, err := stub.SolveQuery(ctx, &pb.SolveQueryRequest{Query: costlyQuery(250)}); err != nil {
			t.Error(err)
		}
	}()
	synctest.Wait()
	return stub, func() {
		close(resumed)
		synctest.Wait()
	}
}

func TestQueuedSearchesLeaveRoomForCheapChunks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stub, resume := hostWithSearchInProgress(t, oneSearch)
		defer resume()
		// The budget has room for just one chunk of this size.
		padded := costlyQuery(1)
		padded.Id = strings.Repeat("x", 1000)
		for range 3 {
			must(t, open(t, stub).Send(queries(slices.Repeat([]*pb.Query{padded}, 100)...)))
			synctest.Wait()
		}
		_, _, err := exchange(open(t, stub), queries(slices.Repeat([]*pb.Query{knightTo(1, 1)}, 5000)...))
		must(t, err)
	})
}

func TestQueuedUnaryCallCountsAsAStreamUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := oneSearch
		limits.Streams = 2
		stub, resume := hostWithSearchInProgress(t, limits)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, err := stub.SolveQuery(ctx, &pb.SolveQueryRequest{Query: costlyQuery(1)})
			wantStatus(t, err, codes.Canceled, "")
		}()
		synctest.Wait()
		_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: costlyQuery(2)})
		wantStatus(t, err, codes.ResourceExhausted, "max_streams, 2")

		cancel()
		resume()
		for range limits.Streams {
			_, _, err := exchange(open(t, stub), queries())
			must(t, err)
		}
	})
}

// Each search allocates its own table, so the bytes allocated count the searches.
func TestQueriesFromOneStartShareASearch(t *testing.T) {
	const starts, items = 4, 80
	_, stub := host(t, server.Config{Limits: oneSearch})
	request := &pb.SolveBatchRequest{Board: costlyBoard()}
	for i := range int64(items) {
		request.Queries = append(request.Queries, &pb.Query{Pieces: "K", Start: square(1+i%starts, 1), Target: square(1+i, 250)})
	}
	stream := open(t, stub)
	bytes := measure.Allocated(func() {
		response, _, err := exchange(stream, request)
		must(t, err)
		if response.GetQueries()[items-1].GetMoves() != 249 {
			t.Errorf("got %v", response)
		}
	})
	if searches := bytes / searchBytes; searches > 3*starts {
		t.Errorf("%d starts took the memory of %.0f searches", starts, searches)
	}
}

func TestBoardsOfOneSizeKeepTheirOwnAnswers(t *testing.T) {
	_, stub := host(t, server.Config{})
	rook := func(board *pb.Board) *pb.Query {
		return &pb.Query{Pieces: "R", Board: board, Start: square(1, 1), Target: square(1, 3)}
	}
	response, _, err := exchange(open(t, stub), queries(
		rook(&pb.Board{Rows: 2, Columns: 3}),
		rook(&pb.Board{Rows: 2, Columns: 3, Blocked: []*pb.Square{square(1, 2)}}),
		rook(&pb.Board{Rows: 2, Columns: 3, Blocked: []*pb.Square{square(2, 2)}}),
		rook(&pb.Board{Rows: 2, Columns: 3, BlockedBitmap: []byte{0b000010}})))
	must(t, err)
	for i, want := range []int64{1, 3, 1, 3} {
		if got := response.GetQueries()[i]; got.GetMoves() != want {
			t.Errorf("board %d: got %v, want %d moves", i, got, want)
		}
	}
}
