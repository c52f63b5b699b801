package server_test

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

func TestGetLimitsGivesThoseInForce(t *testing.T) {
	_, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 2000, ChunkItems: 3, Streams: 4, Idle: 5 * time.Second, MemoryBytes: 6 << 20}})
	got, err := stub.GetLimits(t.Context(), &pb.GetLimitsRequest{})
	want := &pb.GetLimitsResponse{
		MaxMessageBytes: 2000, MaxChunkItems: 3, MaxStreams: 4, MaxIdleMilliseconds: 5000, MemoryBudgetBytes: 6 << 20,
		MaxCoordinate: 1e18, MaxDictionaryEntries: 256, MaxSearchSquares: 2048 * 2048, MaxPursuitSide: 512, MaxRouteSteps: 40_000, MaxPieceProbes: 1e9,
		MaxSearchProbes: 3e8,
		MaxListSquares:  131072, MaxMatrixDistances: 1 << 24, MaxTourStops: 16, MaxOrderedTourStops: 4096,
		MaxCallProbes: 3e11, MaxResponseBytes: 4e6, MaxReachBytes: 62980096,
		MaxCountDigits: 500_000, MaxCountProbes: 4e9,
	}
	if err != nil || !proto.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestChunksAtAndPastALimit(t *testing.T) {
	_, stub := host(t, server.Config{})
	for words, sized := range map[string]func(extra int) *pb.SolveBatchRequest{
		"tag: has 1025 bytes": func(extra int) *pb.SolveBatchRequest {
			return &pb.SolveBatchRequest{Tag: strings.Repeat("x", 1024+extra)}
		},
		"max_dictionary_entries, 256": func(extra int) *pb.SolveBatchRequest {
			return &pb.SolveBatchRequest{QueryColumns: &pb.QueryColumns{Dictionary: slices.Repeat([]*pb.Piece{{Pieces: "N"}}, 256+extra)}}
		},
	} {
		_, _, err := exchange(open(t, stub), sized(0))
		must(t, err)
		_, _, err = exchange(open(t, stub), sized(1))
		wantStatus(t, err, codes.ResourceExhausted, words)
	}
}

func TestRouteTooLongIsALimit(t *testing.T) {
	_, stub := host(t, server.Config{})
	// The only way along two rows is a zigzag, and a searched route spells that out.
	query := &pb.Query{Betza: "F", Board: &pb.Board{Rows: 2, Columns: 40_003, Blocked: []*pb.Square{square(1, 2)}}, Start: square(1, 1), Target: square(1, 40_003)}
	_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: query, WithRoute: true})
	wantStatus(t, err, codes.ResourceExhausted, "max_route_steps")
}

func TestUnaryCallsGiveTheirMemoryBack(t *testing.T) {
	_, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 2 << 10, MemoryBytes: 32 << 10}})
	query := knightTo(1, 0)
	query.Id = strings.Repeat("x", 1024)
	for range 50 {
		_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: query})
		must(t, err)
	}
}

func TestDrainWaitsForUnaryCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, resume := pausing(server.Limits{})
		service, stub := host(t, config)
		go func() {
			if _, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: knightTo(1, 0)}); err != nil {
				t.Error(err)
			}
		}()
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := service.Drain(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Drain gave %v with a call in progress", err)
		}
		resume()
		must(t, service.Drain(t.Context()))
		synctest.Wait()
	})
}

func TestObserveCountsEachOutcome(t *testing.T) {
	var mu sync.Mutex
	got := map[string]int{}
	_, stub := host(t, server.Config{Observe: func(count server.Count) {
		mu.Lock()
		defer mu.Unlock()
		got[count.Kind+" "+count.Outcome] += count.Items
	}})
	request := queries(knightTo(1, 0), &pb.Query{}, &pb.Query{Pieces: "B", Start: square(0, 0), Target: square(1, 0)}, knightTo(2, 0))
	request.Games = []*pb.Game{{Board: &pb.Board{Rows: 9, Columns: 9}, Pawn: square(3, 3), Pursuer: square(3, 5)}}
	_, _, err := exchange(open(t, stub), request)
	must(t, err)
	_, err = stub.SolveGame(t.Context(), &pb.SolveGameRequest{Game: request.GetGames()[0]})
	must(t, err)

	mu.Lock()
	defer mu.Unlock()
	if want := map[string]int{"query reachable": 2, "query error": 1, "query unreachable": 1, "game win": 2}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestErrorsInColumnsKeepTheirPlaces(t *testing.T) {
	_, stub := host(t, server.Config{})
	zeros, rows := make([]int64, 200), make([]int64, 200)
	rows[150] = 2e18
	columns := &pb.QueryColumns{Dictionary: []*pb.Piece{{Pieces: "K"}}, StartRow: rows, StartColumn: zeros, TargetRow: zeros, TargetColumn: zeros}
	response, _, err := exchange(open(t, stub), &pb.SolveBatchRequest{QueryColumns: columns})
	if failed := response.GetQueryColumns().GetErrors(); err != nil || len(failed) != 1 || failed[0].GetIndex() != 150 {
		t.Errorf("got %v, %v", failed, err)
	}
}

func TestBadBoardOfAChunkFailsTheItemsOnIt(t *testing.T) {
	_, stub := host(t, server.Config{})
	query := &pb.Query{Pieces: "R", Start: square(1, 1), Target: square(1, 3)}
	request := queries(query, &pb.Query{Pieces: "R", Start: square(1, 1), Target: square(1, 3), Board: &pb.Board{Rows: 3, Columns: 3}})
	request.Board = &pb.Board{Rows: 3, Columns: 3, Blocked: []*pb.Square{{Row: new(int64(1))}}}
	response, _, err := exchange(open(t, stub), request)
	if results := response.GetQueries(); err != nil || results[0].GetError().GetField() != "board.blocked.column" || results[1].GetMoves() != 1 {
		t.Errorf("got %v, %v", results, err)
	}
}

func TestFailedChunkLeavesNothingForTheNext(t *testing.T) {
	config := server.Config{Logger: discardLog, Observe: func(count server.Count) {
		if count.Kind == "game" {
			panic("after the games have their results")
		}
	}}
	_, stub := host(t, config)
	for range 20 {
		_, _, err := exchange(open(t, stub), &pb.SolveBatchRequest{Games: []*pb.Game{{}}})
		wantStatus(t, err, codes.Internal, "")
		if response, _, err := exchange(open(t, stub), queries(knightTo(1, 0))); err != nil || len(response.GetGames()) > 0 {
			t.Fatalf("got %v, %v", response, err)
		}
	}
}

var discardLog = slog.New(slog.DiscardHandler)
