package server_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc/codes"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

// oneSearch has room for one search of costlyBoard in progress, and for one kept.
var oneSearch = server.Limits{MessageBytes: 128 << 10, MemoryBytes: 2 << 20}

func costlyBoard() *pb.Board {
	return &pb.Board{Rows: 250, Columns: 250, Blocked: []*pb.Square{square(100, 100)}}
}

// costlyPiece has no estimate that is quick to build, so its queries search the whole board.
const costlyPiece = "(8,7)"

func costlyQuery(startRow int64) *pb.Query {
	return &pb.Query{Betza: costlyPiece, Board: costlyBoard(), Start: square(startRow, 1), Target: square(250, 250)}
}

// hostWithSearchInProgress returns a server in which costly work must wait, until resumed.
func hostWithSearchInProgress(t *testing.T, limits server.Limits) (stub pb.SolverServiceClient, resume func()) {
	service, stub := host(t, server.Config{Limits: limits, Caller: callerInHeader})
	return stub, service.StartSearch(t.Context())
}

func TestQueuedSearchesLeaveRoomForCheapChunks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stub, resume := hostWithSearchInProgress(t, oneSearch)
		defer resume()
		padded := costlyQuery(1)
		padded.Id = strings.Repeat("x", 1000)
		for range 8 {
			must(t, open(t, stub).Send(queries(slices.Repeat([]*pb.Query{padded}, 100)...)))
			synctest.Wait()
		}
		_, _, err := exchange(openAs(t, stub, "newcomer"), queries(slices.Repeat([]*pb.Query{knightTo(1, 1)}, 3000)...))
		must(t, err)
	})
}

func TestQueuedUnaryCallCountsAsAStreamUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := oneSearch
		limits.Streams = 1
		stub, resume := hostWithSearchInProgress(t, limits)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, err := stub.SolveQuery(ctx, &pb.SolveQueryRequest{Query: costlyQuery(1)})
			wantStatus(t, err, codes.Canceled, "")
		}()
		synctest.Wait()
		_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: costlyQuery(2)})
		wantStatus(t, err, codes.ResourceExhausted, "max_streams, 1")

		cancel()
		synctest.Wait()
		_, _, err = exchange(open(t, stub), queries())
		must(t, err)
		resume()
	})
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
