package client_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/server"
)

// countingColumns returns n queries, of which query i takes from+i moves.
func countingColumns(from, n int) client.QueryColumns {
	zeros := make([]int64, n)
	queries := client.QueryColumns{Pieces: []client.Piece{client.Pieces("K")}, StartRow: zeros, StartColumn: zeros, TargetColumn: zeros}
	for i := range n {
		queries.TargetRow = append(queries.TargetRow, int64(from+i))
	}
	return queries
}

func TestColumnsMatchIterators(t *testing.T) {
	const items = 400
	rng := chesstest.Rand()
	numbers := func() (column []int64) {
		for range items {
			column = append(column, rng.Int64N(9))
		}
		return column
	}
	pieces := []client.Piece{{}, client.Pieces("B"), client.Pieces("X")}
	for i := range 200 {
		pieces = append(pieces, client.Betza(fmt.Sprintf("N%d%s", 1+i%2, strings.Repeat("K1", i/2))))
	}
	walled := client.NewBoard(8, 8, client.Square{Row: 3, Column: 3})
	mixed := slices.Repeat([]*client.Board{nil, walled, client.NewBoard(7, 7), client.NewInfiniteBoard(client.Square{})}, items/4)

	for _, limits := range []server.Limits{{}, {MessageBytes: 8192, ChunkItems: 7}} {
		c := connect(t, limits, nil)
		for i, boards := range [][]*client.Board{nil, {walled}, {client.NewBoard(8, 8)}, mixed, nil} {
			queries := client.QueryColumns{Pieces: pieces[:5+i/4*190], StartRow: numbers(), StartColumn: numbers(), TargetRow: numbers(), TargetColumn: numbers(), Boards: boards}
			for range items {
				queries.PieceIndex = append(queries.PieceIndex, uint8(rng.IntN(len(queries.Pieces))))
			}
			games := client.GameColumns{
				Pieces: queries.Pieces, PieceIndex: queries.PieceIndex, Rows: slices.Repeat([]int64{9}, items), Columns: numbers(),
				PawnRow: numbers(), PawnColumn: numbers(), PursuerRow: numbers(), PursuerColumn: numbers(),
			}
			for _, options := range [][]client.CallOption{nil, {client.WithRoute()}} {
				matchIterators(t, c, queries, games, options)
			}
		}
	}
}

func matchIterators(t *testing.T, c *client.Client, queries client.QueryColumns, games client.GameColumns, options []client.CallOption) {
	t.Helper()
	var eachQuery []client.Query
	var eachGame []client.Game
	for i, index := range queries.PieceIndex {
		q := client.Query{Piece: queries.Pieces[index], Start: client.Square{Row: queries.StartRow[i], Column: queries.StartColumn[i]}}
		q.Target = client.Square{Row: queries.TargetRow[i], Column: queries.TargetColumn[i]}
		if len(queries.Boards) > 0 {
			q.Board = queries.Boards[i%len(queries.Boards)]
		}
		eachQuery = append(eachQuery, q)
		eachGame = append(eachGame, client.Game{
			Piece: q.Piece, Rows: games.Rows[i], Columns: games.Columns[i],
			Pawn:    client.Square{Row: games.PawnRow[i], Column: games.PawnColumn[i]},
			Pursuer: client.Square{Row: games.PursuerRow[i], Column: games.PursuerColumn[i]},
		})
	}
	compare := func(got client.ResultColumns, err error) func(client.Result, error) bool {
		i := -1
		return func(want client.Result, wantErr error) bool {
			i++
			if err != nil || wantErr != nil || fmt.Sprint(got.At(i)) != fmt.Sprint(want) || (got.Moves[i] == -1) != (want.Outcome == client.Failed || want.Outcome == client.Unreachable) {
				t.Fatalf("item %d: got %v, %v; want %v, %v", i, got.At(i), err, want, wantErr)
			}
			return true
		}
	}
	c.SolveQueries(t.Context(), slices.Values(eachQuery), options...)(compare(c.SolveQueryColumns(t.Context(), queries, options...)))
	c.SolveGames(t.Context(), slices.Values(eachGame), options...)(compare(c.SolveGameColumns(t.Context(), games, options...)))
}

func TestConcurrentColumnsSurviveFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sends atomic.Int64
		c := connect(t, server.Limits{ChunkItems: 1000}, func(stream grpc.ServerStream, response any) error {
			switch sends.Add(1) % 23 {
			case 3:
				return status.Error(codes.Unavailable, "gone")
			case 11:
				<-stream.Context().Done() // frozen
			}
			return stream.SendMsg(response)
		})
		var callers sync.WaitGroup
		for caller := range 4 {
			callers.Go(func() {
				queries := countingColumns(caller*1e6, 20_000)
				if results, err := c.SolveQueryColumns(t.Context(), queries); err != nil || !slices.Equal(results.Moves, queries.TargetRow) {
					t.Errorf("caller %d got %d answers, %v", caller, len(results.Moves), err)
				}
			})
		}
		callers.Wait()
	})
}

func TestBadColumnsEndTheBatchAfterTheGoodOnes(t *testing.T) {
	c := connect(t, server.Limits{}, nil)
	for field, spoil := range map[string]func(*client.QueryColumns){
		"TargetRow":     func(q *client.QueryColumns) { q.TargetRow = q.TargetRow[1:] },
		"Boards":        func(q *client.QueryColumns) { q.Boards = make([]*client.Board, 2) },
		"PieceIndex":    func(q *client.QueryColumns) { q.Pieces = append(q.Pieces, client.Pieces("N")) },
		"PieceIndex[2]": func(q *client.QueryColumns) { q.PieceIndex = []uint8{0, 0, 1} },
	} {
		bad := countingColumns(0, 3)
		spoil(&bad)
		var last error
		for _, err := range client.SolveColumns(t.Context(), c, slices.All([]client.QueryColumns{countingColumns(0, 10_000), bad})) {
			last = err
		}
		batch, _ := errors.AsType[*client.BatchError](last)
		if failure, ok := errors.AsType[*client.Error](last); !ok || failure.Field != field || batch.Answered != 10_000 {
			t.Errorf("%s: got %v", field, last)
		}
	}
}

func TestColumnsCostNoAllocationPerItem(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector makes pools drop what they hold")
	}
	c, queries := connect(t, server.Limits{}, nil), countingColumns(0, 200_000)
	if allocations := testing.AllocsPerRun(1, func() { _, _ = c.SolveQueryColumns(t.Context(), queries) }); allocations > 200_000/40 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestALongLinkGetsMoreChunksAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip, chunks = 100 * time.Millisecond, 256
		c := connect(t, server.Limits{}, func(stream grpc.ServerStream, response any) error {
			time.Sleep(roundTrip)
			return stream.SendMsg(response)
		})
		start := time.Now()
		_, err := c.SolveQueryColumns(t.Context(), countingColumns(0, chunks*8192))
		if trips := time.Since(start) / roundTrip; err != nil || trips >= chunks/16 {
			t.Errorf("it took %d round trips, %v", trips, err)
		}
		time.Sleep(time.Second)
	})
}

func TestASmallBatchOnAWarmClientTakesOneRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The server's first response on a stream is held up until it has had the questions.
		service, err := server.New(server.Config{})
		if err != nil {
			t.Fatal(err)
		}
		var unaryCalls atomic.Int64
		host := grpc.NewServer(
			grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
				unaryCalls.Add(1)
				return handle(ctx, request)
			}),
			grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
				if err := stream.RecvMsg(new(pb.SolveBatchRequest)); err != nil {
					return err
				}
				var once sync.Once
				return handle(service, faultyStream{stream, func(stream grpc.ServerStream, response any) error {
					once.Do(func() { _ = stream.SendMsg(new(pb.SolveBatchResponse)) }) // the next send would fail too
					return stream.SendMsg(response)
				}})
			}))
		pb.RegisterSolverServiceServer(host, service)
		c, start := dial(t, host), time.Now()
		for range 3 {
			if answered, err := count(t, c.SolveQueries(t.Context(), counting(1))); answered != 1 || err != nil {
				t.Fatalf("got %d answers, %v", answered, err)
			}
		}
		if unaryCalls.Load() != 1 || time.Since(start) != 0 {
			t.Errorf("it asked for the limits %d times, and waited %v", unaryCalls.Load(), time.Since(start))
		}
	})
}

func TestEachBatchFitsTheLimitsOfItsOwnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		current := replaceableService{new(server.Server)}
		host := grpc.NewServer()
		pb.RegisterSolverServiceServer(host, &current)
		c := dial(t, host)
		for _, chunkItems := range []int{5000, 100} {
			var err error
			current.Server, err = server.New(server.Config{Limits: server.Limits{ChunkItems: chunkItems}})
			if err != nil {
				t.Fatal(err)
			}
			if answered, err := count(t, c.SolveQueries(t.Context(), counting(5000))); answered != 5000 || err != nil {
				t.Errorf("with chunks of %d: got %d answers, %v", chunkItems, answered, err)
			}
			synctest.Wait()
		}
	})
}

type replaceableService struct{ *server.Server }
