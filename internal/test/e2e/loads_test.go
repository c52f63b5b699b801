package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A maze is a square board of this side with one winding corridor: each even row
// is a wall, with a gap at one end.
type maze int64

func (m maze) blocks(s client.Square) bool {
	gap := int64(m)
	if s.Row%4 == 0 {
		gap = 1
	}
	return s.Row%2 == 0 && s.Column != gap
}

func (m maze) walls() (blocked []client.Square) {
	for i := range int64(m * m) {
		if s := (client.Square{Row: 1 + i/int64(m), Column: 1 + i%int64(m)}); m.blocks(s) {
			blocked = append(blocked, s)
		}
	}
	return blocked
}

func (m maze) board() *client.Board { return client.NewBoard(int64(m), int64(m), m.walls()...) }

func (m maze) message() *pb.Board {
	board := &pb.Board{Rows: int64(m), Columns: int64(m), BlockedBitmap: make([]byte, (m*m+7)/8)}
	for _, s := range m.walls() {
		index := (s.Row-1)*int64(m) + s.Column - 1
		board.BlockedBitmap[index/8] |= 1 << (index % 8)
	}
	return board
}

// picture returns the path of a file for --board.
func (m maze) picture(tb testing.TB) string {
	var text strings.Builder
	for row := int64(m); row > 0; row-- {
		for column := range int64(m) {
			if m.blocks(client.Square{Row: row, Column: column + 1}) {
				text.WriteByte('#')
			} else {
				text.WriteByte('.')
			}
		}
		text.WriteByte('\n')
	}
	return tempFile(tb, text.String())
}

func (m maze) openSquare(rng *rand.Rand) client.Square {
	return client.Square{Row: 1 + 2*rng.Int64N(int64(m)/2), Column: 1 + rng.Int64N(int64(m))}
}

// queries returns the path of a file of king queries between random squares.
func (m maze) queries(tb testing.TB, rng *rand.Rand, count int) string {
	var text strings.Builder
	for range count {
		start, target := m.openSquare(rng), m.openSquare(rng)
		fmt.Fprintln(&text, "K", start.Row, start.Column, target.Row, target.Column)
	}
	return tempFile(tb, text.String())
}

func tempFile(tb testing.TB, text string) string {
	path := filepath.Join(tb.TempDir(), "input")
	must(tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func squareMessage(s client.Square) *pb.Square { return &pb.Square{Row: &s.Row, Column: &s.Column} }

func (s *server) client(options ...client.DialOption) *client.Client {
	s.tb.Helper()
	service, err := client.Dial(s.address, options...)
	must(s.tb, err)
	s.tb.Cleanup(func() { _ = service.Close() })
	return service
}

// A load keeps a server busy until the test or benchmark ends.
type load func(testing.TB, *server)

// repeat calls job again and again on the given number of goroutines, until tb ends.
func repeat(tb testing.TB, goroutines int, job func(ctx context.Context, goroutine int)) {
	var running sync.WaitGroup
	tb.Cleanup(running.Wait)
	for i := range goroutines {
		running.Go(func() {
			for tb.Context().Err() == nil {
				job(tb.Context(), i)
			}
		})
	}
}

// runAsLoad runs the CLI, which must not give up before tb ends. It may be refused a piece.
func runAsLoad(tb testing.TB, args ...string) {
	message, err := knightly(tb, args...).CombinedOutput()
	if err != nil && tb.Context().Err() == nil && !strings.Contains(string(message), "its distances cannot be proved") {
		tb.Errorf("the load failed with %v: %.200s", err, message)
	}
}

// hardPieces asks about 60 pieces that each take the whole of max_piece_probes, or near it.
func hardPieces(tb testing.TB, s *server) {
	text := "betza,a,b,c,d\n"
	for i := range 60 {
		text += fmt.Sprintf("\"(%d,%d)%d\",0,0,5,5\n", 8-i%2, 7-i%2, 20+i/2)
	}
	input := tempFile(tb, text)
	repeat(tb, 1, func(context.Context, int) { runAsLoad(tb, "superpiece", "--server", s.address, input) })
}

func seventeenRuns(tb testing.TB, s *server) {
	const runs, m = 17, maze(1000)
	picture, rng := m.picture(tb), chesstest.Rand()
	var inputs []string
	for range runs {
		inputs = append(inputs, m.queries(tb, rng, 100_000))
	}
	repeat(tb, runs, func(_ context.Context, run int) {
		runAsLoad(tb, "superpiece", "--server", s.address, "--board", picture, inputs[run])
	})
}

func idleStreams(tb testing.TB, s *server) {
	stub := pb.NewSolverServiceClient(s.dial())
	for range 256 {
		stream, err := stub.SolveBatch(tb.Context())
		must(tb, err)
		must(tb, stream.Send(&pb.SolveBatchRequest{}))
		_, err = stream.Recv()
		must(tb, err)
	}
}

// smallSearches has 64 callers ask for searches of about a millisecond, no two alike.
// They ask for routes, since an index would soon leave nothing else to search.
func smallSearches(tb testing.TB, s *server) {
	const callers, m = 64, maze(170)
	var services []*client.Client
	for range callers {
		services = append(services, s.client())
	}
	board := m.board()
	repeat(tb, callers, func(ctx context.Context, caller int) {
		rng := rand.New(rand.NewPCG(rand.Uint64(), 0))
		query := client.Query{Piece: client.Pieces("K"), Board: board, Start: m.openSquare(rng), Target: m.openSquare(rng)}
		_, err := services[caller].SolveQuery(ctx, query, client.WithRoute())
		if err != nil && ctx.Err() == nil {
			tb.Errorf("the load failed: %v", err)
		}
	})
}

// largeChunk returns a valid request of nearly 4 MB, whose answers take as much.
func largeChunk(tb testing.TB, board *pb.Board) []byte {
	request, rng := &pb.SolveBatchRequest{Board: board}, chesstest.Rand()
	for range 60_000 {
		start, target := squareMessage(maze(1000).openSquare(rng)), squareMessage(maze(1000).openSquare(rng))
		request.Queries = append(request.Queries, &pb.Query{Id: strings.Repeat("x", 42), Pieces: "K", Start: start, Target: target})
	}
	encoded, err := proto.Marshal(request)
	must(tb, err)
	return slices.Clip(encoded)
}

// sendWithoutReading has 256 streams, on the given number of connections,
// each send a request. It returns when all have been sent or refused.
func sendWithoutReading(tb testing.TB, s *server, connections int, request []byte) {
	var stubs []pb.SolverServiceClient
	for range connections {
		stubs = append(stubs, pb.NewSolverServiceClient(s.dial(smallWindow)))
	}
	var sending sync.WaitGroup
	for i := range 256 {
		sending.Go(func() {
			stream, err := stubs[i%connections].SolveBatch(tb.Context(), grpc.ForceCodecV2(noCodec{}))
			if err == nil && stream.SendMsg(request) == nil {
				_ = stream.SendMsg([]byte{}) // this waits until the first has gone
			}
		})
	}
	sending.Wait()
}
