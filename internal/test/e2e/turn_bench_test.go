package e2e

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
)

// plainSearches is the baseline: a king's breadth-first search from each
// start, on a flat array with a rim of walls, as a game would write its own.
func plainSearches(board chess.Board, starts []chess.Square) func() {
	stride := int32(board.Columns() + 2)
	indexOf := func(s chess.Square) int32 { return int32(s.Row)*stride + int32(s.Column) }
	const unseen, wall = -1, -2
	fresh := slices.Repeat([]int32{wall}, int(board.Rows()+2)*int(stride))
	for square := range board.Whole().Squares() {
		if board.Open(square) {
			fresh[indexOf(square)] = unseen
		}
	}
	steps := [...]int32{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1}
	moves, queue := make([]int32, len(fresh)), make([]int32, 0, len(fresh))
	return func() {
		for _, start := range starts {
			copy(moves, fresh)
			moves[indexOf(start)], queue = 0, append(queue[:0], indexOf(start))
			for i := 0; i < len(queue); i++ {
				for _, step := range steps {
					if to := queue[i] + step; moves[to] == unseen {
						moves[to] = moves[queue[i]] + 1
						queue = append(queue, to)
					}
				}
			}
		}
	}
}

func clientSquares(squares []chess.Square) []client.Square {
	converted := make([]client.Square, len(squares))
	for i, square := range squares {
		converted[i] = client.Square(square)
	}
	return converted
}

func drain[T any](tb testing.TB, items iter.Seq2[T, error]) {
	for _, err := range items {
		must(tb, err)
	}
}

// A payloadCounter adds up the bytes of the messages that a client sends and receives.
type payloadCounter struct{ bytes atomic.Int64 }

func (*payloadCounter) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context   { return ctx }
func (*payloadCounter) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }
func (*payloadCounter) HandleConn(context.Context, stats.ConnStats)                       {}

func (c *payloadCounter) HandleRPC(_ context.Context, event stats.RPCStats) {
	switch event := event.(type) {
	case *stats.InPayload:
		c.bytes.Add(int64(event.WireLength))
	case *stats.OutPayload:
		c.bytes.Add(int64(event.WireLength))
	}
}

// Each subject has a new server, whose CPU time includes its start.
func BenchmarkTurnServerCPUAgainstPlainSearches(b *testing.B) {
	rooms, rng := chesstest.Rooms(1000), chesstest.Rand()
	placed := chesstest.OpenSquares(rng, rooms, 50)
	units, goals := clientSquares(placed), clientSquares(chesstest.OpenSquares(rng, rooms, 30))
	starts, targets := clientSquares(chesstest.OpenSquares(rng, rooms, 1000)), clientSquares(chesstest.OpenSquares(rng, rooms, 1000))
	walls := client.NewBoard(1000, 1000, clientSquares(slices.Collect(rooms.BlockedSquares()))...)
	board, baseline := walls.Occupy(units...), plainSearches(rooms, placed)

	type step func(*testing.B, *client.Client, client.Piece)
	reach := func(b *testing.B, c *client.Client, piece client.Piece) {
		drain(b, c.FindReachable(b.Context(), client.ReachQuery{Piece: piece, Board: board, Starts: units, MaxMoves: 8}))
	}
	nearest := func(b *testing.B, c *client.Client, piece client.Piece) {
		_, err := c.FindNearest(b.Context(), client.NearestQuery{Piece: piece, Board: board, Starts: units, Targets: goals})
		must(b, err)
	}
	matrix := func(b *testing.B, c *client.Client, piece client.Piece) {
		drain(b, c.SolveMatrix(b.Context(), client.MatrixQuery{Piece: piece, Board: board, Starts: units, Targets: units}))
	}
	route := func(b *testing.B, c *client.Client, piece client.Piece) {
		_, err := c.SolveQuery(b.Context(), client.Query{Piece: piece, Board: board, Start: units[0], Target: units[1]}, client.WithRoute())
		must(b, err)
	}
	largeMatrix := func(b *testing.B, c *client.Client, piece client.Piece) {
		drain(b, c.SolveMatrix(b.Context(), client.MatrixQuery{Piece: piece, Board: walls, Starts: starts, Targets: targets}))
	}

	for _, test := range []struct {
		name, piece string
		steps       []step
	}{
		{"turn", "king", []step{reach, nearest, matrix, route}},
		{"reach", "king", []step{reach}},
		{"nearest", "king", []step{nearest}},
		{"1000x1000-matrix", "king", []step{largeMatrix}},
		{"walkers-turn", "walker", []step{reach, nearest, matrix, route}},
	} {
		b.Run(test.name, func(b *testing.B) {
			var payloads payloadCounter
			measure.Compare(b, 1, func() time.Duration {
				s := startServer(b)
				payloads.bytes.Store(0)
				c := client.New(s.dial(grpc.WithStatsHandler(&payloads)))
				for _, step := range test.steps {
					step(b, c, client.Betza(test.piece))
				}
				state := s.end(syscall.SIGKILL)
				return state.UserTime() + state.SystemTime()
			}, func() time.Duration { return measure.Time(baseline) })
			b.ReportMetric(float64(payloads.bytes.Load())/1e6, "MB-sent-and-received")
		})
	}
}

func BenchmarkLargestMatrixPeakMemory(b *testing.B) {
	rooms, rng := chesstest.Rooms(256), chesstest.Rand()
	walls := client.NewBoard(256, 256, clientSquares(slices.Collect(rooms.BlockedSquares()))...)
	for name, starts := range map[string]int{"4096-starts": 4096, "131072-starts": chess.MaxListSquares} {
		query := client.MatrixQuery{
			Piece: client.Pieces("K"), Board: walls, Starts: clientSquares(chesstest.OpenSquares(rng, rooms, starts)),
			Targets: clientSquares(chesstest.OpenSquares(rng, rooms, chess.MaxMatrixDistances/starts)),
		}
		b.Run(name, func(b *testing.B) {
			s := startServer(b)
			for b.Loop() {
				drain(b, client.New(s.dial()).SolveMatrix(b.Context(), query))
			}
			b.ReportMetric(peakMemory(b, s.cmd.Process), "MB-server")
		})
	}
}
