package e2e

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/measure"
)

// smallWindow makes a caller who does not read hold the server up at once.
var smallWindow = grpc.WithStaticStreamWindowSize(1 << 16)

var kingMove = client.Query{Piece: client.Pieces("K"), Target: client.Square{Row: 1}}

func TestUnaryCallsOutliveRestartsAndAFreeze(t *testing.T) {
	replicas := []*server{startServer(t), startServer(t)}
	service, err := client.Dial(replicas[0].address + "," + replicas[1].address)
	must(t, err)
	t.Cleanup(func() { _ = service.Close() })
	var answered atomic.Int64
	repeat(t, 8, func(ctx context.Context, _ int) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		if _, err := service.SolveQuery(ctx, kingMove); err != nil && t.Context().Err() == nil {
			t.Error(err)
		}
		answered.Add(1)
	})
	advance := func() {
		goal := answered.Load() + 500
		eventually(t, "more calls are answered", func() bool { return answered.Load() > goal })
	}

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		advance()
		disturb(replicas, signal, advance)
	}
	advance()
	disturb(replicas[:1], syscall.SIGSTOP, advance)
	advance()
}

// drainUnderUnaryCalls returns how long a server takes to stop while it is never
// without a call. A call that has begun must be answered.
func drainUnderUnaryCalls(tb testing.TB) time.Duration {
	s, board := startServer(tb, "--drain-timeout", "1m"), maze(500).message()
	stub := pb.NewSolverServiceClient(s.dial())
	var answered atomic.Int64
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			var err error
			for err == nil {
				start := client.Square{Row: 1, Column: 1 + answered.Add(1)%500}
				query := &pb.Query{Pieces: "K", Board: board, Start: squareMessage(start), Target: squareMessage(client.Square{Row: 499, Column: 1})}
				_, err = stub.SolveQuery(tb.Context(), &pb.SolveQueryRequest{Query: query})
			}
			// A call that is cut off fails in reading, and one that came too late in connecting.
			if message := status.Convert(err).Message(); !strings.Contains(message, "connection error") && !strings.Contains(message, "draining") {
				tb.Errorf("a call was cut off: %v", err)
			}
		})
	}
	eventually(tb, "calls overlap", func() bool { return answered.Load() > 40 })
	took := measure.Time(func() { s.end(syscall.SIGTERM) })
	callers.Wait()
	if log := s.log.String(); strings.Contains(log, "cutting off") {
		tb.Errorf("the drain waited out its timeout: %s", log)
	}
	return took
}

func TestDrainUnderOverlappingUnaryCalls(t *testing.T) { drainUnderUnaryCalls(t) }

func TestHangupDoesNotKill(t *testing.T) {
	s := startServer(t)
	s.signal(syscall.SIGHUP)
	if message, ok := askOnce(t, s); !ok {
		t.Error(message)
	}
	if state := s.end(syscall.SIGTERM); !state.Success() {
		t.Error(state)
	}
}

// openStream opens a stream on a connection of its own, and has it answer once.
func openStream(t *testing.T, s *server, token string) error {
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
	stream, err := pb.NewSolverServiceClient(s.dial()).SolveBatch(ctx)
	must(t, err)
	if err := stream.Send(&pb.SolveBatchRequest{}); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	_, err = stream.Recv()
	return err
}

func TestTokensOfOneNameAreOneCaller(t *testing.T) {
	s := startServer(t, "--max-streams", "4", "--token-file", tempFile(t, "first ci\nsecond ci\nthird web\n"))
	for _, token := range []string{"first", "second", "first", "second"} {
		must(t, openStream(t, s, token))
	}
	if err := openStream(t, s, "second"); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("a fifth stream of the same caller got %v", err)
	}
	must(t, openStream(t, s, "third"))
}

func TestIdleStreamsDoNotShutOutANewcomer(t *testing.T) {
	s := startServer(t)
	idleStreams(t, s)
	output(t, knightly(t, "map", "--pieces", "N", "--board", "8x8", "--start", "a1", "--server", s.address, "--patience", "1ms"))
}

func TestReaderMayPauseBehindNginx(t *testing.T) {
	if !*soak {
		t.Skip("it takes over a minute; make soak runs it")
	}
	proxy := startNginx(t, []*server{startServer(t), startServer(t), startServer(t)})
	request := &pb.MapDistancesRequest{Betza: "W", Start: squareMessage(client.Square{}), Window: &pb.Window{Corner: squareMessage(client.Square{Row: 1e17}), Rows: 2048, Columns: 2048}}
	bands, err := pb.NewSolverServiceClient(proxy.dial(smallWindow)).MapDistances(t.Context(), request)
	must(t, err)
	time.Sleep(90 * time.Second)
	for err == nil {
		_, err = bands.Recv()
	}
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
