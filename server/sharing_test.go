package server_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/measure"
	"github.com/knightly/knightly/server"
)

func callerInHeader(ctx context.Context) string {
	return strings.Join(metadata.ValueFromIncomingContext(ctx, "caller"), "")
}

func openWith(t *testing.T, stub pb.SolverServiceClient, header, value string) batchStream {
	t.Helper()
	stream, err := stub.SolveBatch(metadata.AppendToOutgoingContext(t.Context(), header, value))
	must(t, err)
	return stream
}

func openAs(t *testing.T, stub pb.SolverServiceClient, caller string) batchStream {
	t.Helper()
	return openWith(t, stub, "caller", caller)
}

func TestStreamsAreSharedAmongCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stub := host(t, server.Config{Limits: server.Limits{Streams: 4}, Caller: callerInHeader})
		var streams []batchStream
		for _, caller := range []string{"heavy", "heavy", "heavy", "heavy", "light", "light"} {
			streams = append(streams, openAs(t, stub, caller))
			_, _, err := exchange(streams[len(streams)-1], queries())
			must(t, err)
		}
		for _, caller := range []string{"heavy", "light"} {
			_, _, err := exchange(openAs(t, stub, caller), queries())
			wantStatus(t, err, codes.ResourceExhausted, "max_streams, 4")
		}
		synctest.Wait() // for the evicted calls' handlers to end them
		for i, stream := range streams {
			_, _, err := exchange(stream, queries())
			if i == 2 || i == 3 {
				wantStatus(t, err, codes.ResourceExhausted, "more than its share")
			} else {
				must(t, err)
			}
		}
	})
}

func TestCallerWhoNeverReadsIsCutOffWhenOthersNeedTheRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The budget has room for just one such chunk.
		_, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 400 << 10, MemoryBytes: 16 * 400 << 10}, Caller: callerInHeader})
		stuck := openAs(t, stub, "stuck")
		must(t, stuck.Send(noisy()))
		time.Sleep(2 * time.Second)
		_, _, err := exchange(openAs(t, stub, "reader"), noisy())
		must(t, err)
		for err == nil {
			_, err = stuck.Recv()
		}
		wantStatus(t, err, codes.ResourceExhausted, "was not keeping up")
	})
}

func TestCallerWhoNeverReadsHoldsADrainUpForTheIdleTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, stub := host(t, server.Config{Limits: server.Limits{Idle: time.Minute}})
		must(t, open(t, stub).Send(noisy()))
		synctest.Wait()
		if took := measure.Time(func() { must(t, service.Drain(t.Context())) }); took.Round(time.Second) != time.Minute {
			t.Errorf("the stuck stream ended after %v", took)
		}
	})
}

func TestRequestIsChargedUntilItIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stub, resume := hostWithSearchInProgress(t, oneSearch)
		padded := costlyQuery(1)
		padded.Id = strings.Repeat("x", 1000)
		large := queries(slices.Repeat([]*pb.Query{padded}, 100)...)
		for range 4 {
			must(t, open(t, stub).Send(large))
			synctest.Wait()
		}
		_, _, err := exchange(open(t, stub), large)
		wantStatus(t, err, codes.ResourceExhausted, "memory_budget_bytes")
		_, err = stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: knightTo(1, 0)})
		must(t, err)

		resume()
		time.Sleep(2 * time.Second)
		_, _, err = exchange(open(t, stub), large)
		must(t, err)
	})
}

func TestProgressComesBeforeTheChunkEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, stub := host(t, server.Config{Limits: oneSearch})
		resume := service.StartSearch(t.Context())
		stream := openWith(t, stub, "knightly-progress", "true")
		must(t, stream.Send(queries(knightTo(1, 0), costlyQuery(1), costlyQuery(2))))
		first, err := stream.Recv()
		if err != nil || len(first.GetQueries()) != 1 || !first.GetMore() || !first.GetQueued() {
			t.Errorf("while the search waits: got %v, %v", first, err)
		}

		// A drain keeps what has been done, and leaves the rest to another server.
		go func() { _ = service.Drain(t.Context()) }()
		synctest.Wait()
		resume()
		second, err := stream.Recv()
		if err != nil || len(second.GetQueries()) != 1 || second.GetQueries()[0].GetMoves() != 36 {
			t.Errorf("in the drain: got %v, %v", second, err)
		}
		_, err = stream.Recv()
		wantStatus(t, err, codes.Unavailable, "shutting down")
	})
}

func TestDrainDoesNotWaitForLaterCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, stub := host(t, server.Config{Observe: func(server.Count) { time.Sleep(time.Second) }})
		for i := range 10 {
			time.AfterFunc(time.Duration(i)*600*time.Millisecond, func() {
				if _, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: knightTo(1, 0)}); err != nil {
					t.Error(err)
				}
			})
		}
		synctest.Wait()
		if took := measure.Time(func() { must(t, service.Drain(t.Context())) }); took != time.Second {
			t.Errorf("the drain took %v", took)
		}
		time.Sleep(time.Minute)
	})
}

// searchesIn counts the whole searches that a job starts on a new server. The one other miss is the piece's table.
func searchesIn(service *server.Server, job func()) int64 {
	job()
	return service.Usage().CacheMisses - 1
}

func TestInterleavedStartsWithRoutesShareSearches(t *testing.T) {
	const starts, items = 4, 80
	service, stub := host(t, server.Config{Limits: oneSearch})
	request := &pb.SolveBatchRequest{Board: costlyBoard(), WithRoute: true}
	for i := range int64(items) {
		request.Queries = append(request.Queries, &pb.Query{Betza: costlyPiece, Start: square(1+i%starts, 1), Target: square(1+i, 250)})
	}
	stream := open(t, stub)
	searches := searchesIn(service, func() {
		response, _, err := exchange(stream, request)
		if err != nil || len(response.GetQueries()) != items || response.GetQueries()[items-1].GetRoute() == nil {
			t.Errorf("got %v, %v", response, err)
		}
	})
	if searches != starts {
		t.Errorf("%d starts took %d searches", starts, searches)
	}
}

func TestInterleavedTargetsShareSearches(t *testing.T) {
	const targets, items = 4, 80
	service, stub := host(t, server.Config{Limits: oneSearch})
	request := &pb.SolveBatchRequest{Board: costlyBoard()}
	for i := range int64(items) {
		request.Queries = append(request.Queries, &pb.Query{Betza: costlyPiece, Start: square(1+i, 250), Target: square(1+i%targets, 1)})
	}
	stream := open(t, stub)
	searches := searchesIn(service, func() {
		_, _, err := exchange(stream, request)
		must(t, err)
	})
	if searches != targets {
		t.Errorf("%d targets took %d searches", targets, searches)
	}
}

func TestMapsWaitForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// There is room for one of these at a time. Its corridors run up and down, so it needs more than the usual.
		_, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 128 << 10, MemoryBytes: 4 << 20}})
		const side = 301
		board := &pb.Board{Rows: side, Columns: side, BlockedBitmap: make([]byte, (side*side+7)/8)}
		for i := range side * side {
			if row, column := i/side, i%side; column%2 == 1 && row != (column/2+1)%2*(side-1) {
				board.BlockedBitmap[i/8] |= 1 << (i % 8)
			}
		}
		var readers sync.WaitGroup
		for range 8 {
			readers.Go(func() {
				var moves []int64
				bands, err := stub.MapDistances(t.Context(), &pb.MapDistancesRequest{Betza: "W", Board: board, Start: square(1, 1)})
				for band := new(pb.MapDistancesResponse); err == nil; band, err = bands.Recv() {
					moves = append(moves, band.GetMoves()...)
					time.Sleep(100 * time.Millisecond)
				}
				if !errors.Is(err, io.EOF) || len(moves) != side*side || moves[len(moves)-1] != (side+1)*(side+1)/2-2 {
					t.Errorf("got %d squares, and %v", len(moves), err)
				}
			})
		}
		readers.Wait()
	})
}

func TestSlowMapHasHeartbeatsOnlyIfAskedFor(t *testing.T) {
	for asked, want := range map[string]int{"true": 3, "false": 0} {
		synctest.Test(t, func(t *testing.T) {
			stub, resume := hostWithSearchInProgress(t, oneSearch)
			ctx := metadata.AppendToOutgoingContext(t.Context(), "knightly-heartbeat", asked)
			bands, err := stub.MapDistances(ctx, &pb.MapDistancesRequest{Pieces: "K", Board: costlyBoard(), Start: square(1, 1)})
			must(t, err)
			time.Sleep(2500 * time.Millisecond)
			resume()
			heartbeats := 0
			for band, err := bands.Recv(); band.GetBand() == nil; band, err = bands.Recv() {
				must(t, err)
				heartbeats++
			}
			if heartbeats != want {
				t.Errorf("got %d heartbeats, want %d", heartbeats, want)
			}
		})
	}
}

func TestMapOutlivesItsSearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 128 << 10, MemoryBytes: 4 << 20}})
		board := &pb.Board{Rows: 400, Columns: 400, Blocked: []*pb.Square{square(9, 9)}}
		bands, err := stub.MapDistances(t.Context(), &pb.MapDistancesRequest{Pieces: "K", Board: board, Start: square(1, 1)})
		must(t, err)
		synctest.Wait()

		// No more searching can be done, so all the bands must have come from the first search.
		defer service.StartSearch(t.Context())()
		squares := 0
		for band, err := bands.Recv(); !errors.Is(err, io.EOF); band, err = bands.Recv() {
			must(t, err)
			squares += len(band.GetMoves())
		}
		if squares != 400*400 {
			t.Errorf("got %d squares", squares)
		}
	})
}
