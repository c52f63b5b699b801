package client_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
	"github.com/knightly/knightly/internal/test/wiretest"
	"github.com/knightly/knightly/server"
)

func TestMain(m *testing.M) {
	wiretest.PoisonFreedBuffers()
	countGRPCErrors()
	goleak.VerifyTestMain(m)
}

// connect returns a client of a real server. If onSend is not nil, it takes the place of each send of a response.
func connect(t *testing.T, limits server.Limits, onSend func(stream grpc.ServerStream, response any) error) *client.Client {
	t.Helper()
	service, err := server.New(server.Config{Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	host := grpc.NewServer(append(service.Options(), grpc.StreamInterceptor(
		func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			if onSend != nil {
				stream = faultyStream{stream, onSend}
			}
			return handle(service, stream)
		}))...)
	service.Register(host)
	return dial(t, host)
}

// dial serves over memory until the test ends, and returns a client.
func dial(t *testing.T, host *grpc.Server) *client.Client {
	t.Helper()
	listener := bufconn.Listen(1 << 16)
	go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
	c, err := client.Dial("passthrough:///test", client.WithGRPC(
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = c.Close()
		host.Stop()
	})
	return c
}

type faultyStream struct {
	grpc.ServerStream
	onSend func(grpc.ServerStream, any) error
}

func (s faultyStream) SendMsg(response any) error { return s.onSend(s.ServerStream, response) }

// counting yields n queries, or if n is -1 goes on for ever. Query i takes i moves.
func counting(n int64) iter.Seq[client.Query] {
	king := client.Pieces("K")
	return func(yield func(client.Query) bool) {
		for i := int64(0); i != n && yield(client.Query{Piece: king, Target: client.Square{Row: i}}); {
			i++
		}
	}
}

// count checks that the answers to counting come once each and in order.
func count(t *testing.T, results iter.Seq2[client.Result, error]) (answered int64, err error) {
	t.Helper()
	for result, err := range results {
		if err != nil {
			if batch, ok := errors.AsType[*client.BatchError](err); !ok || batch.Answered != answered {
				t.Errorf("after %d answers: %v", answered, err)
			}
			return answered, err
		}
		if result.Moves != answered || result.Outcome != client.Reachable {
			t.Fatalf("answer %d is %+v", answered, result)
		}
		answered++
	}
	return answered, nil
}

func TestLongBatch(t *testing.T) {
	n := int64(10_000_000)
	if testing.Short() {
		n /= 20
	}
	c := connect(t, server.Limits{}, nil)
	if answered, err := count(t, c.SolveQueries(t.Context(), counting(n))); answered != n || err != nil {
		t.Errorf("got %d answers, %v", answered, err)
	}
}

func TestNoAllocationPerItem(t *testing.T) {
	const n = 200_000
	// With a fake clock, chunks fill up however slow the machine is.
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, server.Limits{}, nil)
		if allocations := testing.AllocsPerRun(1, func() { _, _ = count(t, c.SolveQueries(t.Context(), counting(n))) }); allocations > n/40 {
			t.Errorf("%v allocations for %d items", allocations, n)
		}
	})
}

func TestProducerWaitsForTheConsumer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, server.Limits{}, nil)
		bytes := measure.Allocated(func() {
			for _, err := range c.SolveQueries(t.Context(), counting(-1)) {
				if err != nil {
					t.Error(err)
				}
				time.Sleep(time.Hour)
				break
			}
		})
		if bytes > 64<<20 {
			t.Errorf("an endless batch with a stalled consumer allocated %.0f bytes", bytes)
		}
	})
}

func TestOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, server.Limits{}, nil)
		start, asked, unflushed := time.Now(), make(chan struct{}), 0
		// Each query waits until the answer before it has been flushed.
		queries := func(yield func(client.Query) bool) {
			counting(50)(func(q client.Query) bool {
				defer func() { <-asked }()
				return yield(q)
			})
		}
		answered := 0
		for _, err := range c.SolveQueries(t.Context(), queries, client.WithFlush(func() {
			for ; unflushed > 0; unflushed-- {
				asked <- struct{}{}
			}
		})) {
			answered++
			unflushed++
			if err != nil {
				t.Fatal(err)
			}
		}
		if answered != 50 || time.Since(start) != 0 {
			t.Errorf("got %d answers, with timers waiting for %v", answered, time.Since(start))
		}
	})
}

// synctest.Test fails if any goroutine is left.
func TestBreakAndCancelStopTheProducer(t *testing.T) {
	for _, byCancel := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			c := connect(t, server.Limits{}, nil)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			gate, accepted := make(chan struct{}), make(chan bool)
			queries := func(yield func(client.Query) bool) {
				yield(client.Query{})
				<-gate
				accepted <- yield(client.Query{})
			}
			var last error
			for _, last = range c.SolveQueries(ctx, queries) {
				if !byCancel {
					break
				}
				cancel()
			}
			close(gate)
			if <-accepted || byCancel != errors.Is(last, context.Canceled) {
				t.Errorf("the batch went on, or ended with %v", last)
			}
		})
	}
}

func TestMixedItemsMatchUnaryCalls(t *testing.T) {
	rng := chesstest.Rand()
	var wall []client.Square
	for row := range int64(30) {
		wall = append(wall, client.Square{Row: row + 2, Column: 5})
	}
	boards := []*client.Board{
		nil, client.NewBoard(9, 9), client.NewBoard(0, 0), client.NewBoard(40, 9, wall...), client.NewBoard(900, 900, wall...),
		client.NewBoard(9, 9, wall...), client.NewBoard(1e9, 1e9, wall...),
	}
	pieces := []client.Piece{{}, client.Pieces("N"), client.Pieces("\xff"), client.Betza(strings.Repeat("N", 5000))}
	for i := range 200 {
		pieces = append(pieces, client.Betza(fmt.Sprintf("N%d%s", 1+i%2, strings.Repeat("K1", i/2))))
	}
	var queries []client.Query
	for i := range 700 {
		board := boards[0]
		if i > 400 {
			board = boards[(i/5)%len(boards)]
		}
		queries = append(queries, client.Query{
			Piece: pieces[rng.IntN(len(pieces))], Board: board, Start: client.Square{Row: 1, Column: 1}, Target: client.Square{Row: 1 + rng.Int64N(9), Column: 1 + rng.Int64N(9)},
		})
	}

	for _, limits := range []server.Limits{{}, {MessageBytes: 2048, ChunkItems: 7, Streams: 8}} {
		for _, options := range [][]client.CallOption{nil, {client.WithRoute()}} {
			c, answered := connect(t, limits, nil), 0
			for got, err := range client.SolveTagged(t.Context(), c, slices.All(queries), options...) {
				want, wantErr := c.SolveQuery(t.Context(), queries[answered], options...)
				want.Err = wantErr
				if err != nil || got.Tag != answered || fmt.Sprint(got.Result) != fmt.Sprint(want) {
					t.Fatalf("query %d: got %v, %v; want %v", answered, got, err, want)
				}
				if len(got.Route) > 0 && queries[answered].Check(got.Result) != nil {
					t.Fatalf("query %d: %v", answered, queries[answered].Check(got.Result))
				}
				answered++
			}
			if answered != len(queries) {
				t.Errorf("got %d answers", answered)
			}
		}
	}
}

func TestBatchSurvivesFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sends atomic.Int64
		c := connect(t, server.Limits{ChunkItems: 100}, func(stream grpc.ServerStream, response any) error {
			switch sends.Add(1) % 23 {
			case 3:
				return status.Error(codes.Unavailable, "gone")
			case 7:
				return status.Error(codes.Internal, "as from a proxy")
			case 11:
				<-stream.Context().Done() // frozen
			}
			return stream.SendMsg(response)
		})
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(50_000))); answered != 50_000 || err != nil {
			t.Errorf("got %d answers, %v", answered, err)
		}
	})
}

func TestFrozenReplicaHoldsUpNoNewWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Every third stream meets a replica that never answers.
		var streams atomic.Int64
		var frozen sync.Map
		c := connect(t, server.Limits{ChunkItems: 100}, func(stream grpc.ServerStream, response any) error {
			if _, known := frozen.Load(stream); !known {
				frozen.Store(stream, streams.Add(1)%3 == 0)
			}
			if isFrozen, _ := frozen.Load(stream); isFrozen == true {
				<-stream.Context().Done()
			}
			time.Sleep(10 * time.Millisecond)
			return stream.SendMsg(response)
		})
		start := time.Now()
		answered, err := count(t, c.SolveQueries(t.Context(), counting(100_000)))
		if answered != 100_000 || err != nil || time.Since(start) > 4*time.Second {
			t.Errorf("got %d answers and %v after %v", answered, err, time.Since(start))
		}
		time.Sleep(time.Second)
	})
}

func TestCancelStopsTheResults(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	results := connect(t, server.Limits{}, nil).SolveQueries(ctx, counting(-1))
	answered, err := count(t, func(yield func(client.Result, error) bool) {
		results(func(result client.Result, err error) bool {
			if result.Moves == 20_000 {
				cancel()
			}
			return yield(result, err)
		})
	})
	if answered > 20_064 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d answers and %v", answered, err)
	}
}

func TestGivingUp(t *testing.T) {
	for name, test := range map[string]struct {
		fail        func(grpc.ServerStream) error
		least, most time.Duration
	}{
		"gone":            {func(grpc.ServerStream) error { return status.Error(codes.Unavailable, "") }, time.Minute, time.Minute + time.Second},
		"frozen":          {func(s grpc.ServerStream) error { <-s.Context().Done(); return nil }, time.Minute, time.Minute + 13*time.Second},
		"unauthenticated": {func(grpc.ServerStream) error { return status.Error(codes.Unauthenticated, "") }, 0, time.Second},
		"too few answers": {func(s grpc.ServerStream) error { return s.SendMsg(&pb.SolveBatchResponse{}) }, 0, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			var failing atomic.Bool
			c := connect(t, server.Limits{ChunkItems: 100}, func(stream grpc.ServerStream, response any) error {
				if failing.Load() {
					return test.fail(stream)
				}
				return stream.SendMsg(response)
			})
			var failedAt time.Time
			answered, err := count(t, func(yield func(client.Result, error) bool) {
				for result, err := range c.SolveQueries(t.Context(), counting(-1), client.WithPatience(time.Minute)) {
					if !failing.Swap(true) {
						failedAt = time.Now()
					}
					if !yield(result, err) {
						return
					}
				}
			})
			if waited := time.Since(failedAt); err == nil || answered == 0 || waited < test.least || waited > test.most {
				t.Errorf("%s: got %d answers and %v after %v", name, answered, err, waited)
			}
		})
	}
}

func TestServerPanicIsNotRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var panics atomic.Int64
		service, err := server.New(server.Config{Logger: slog.New(slog.DiscardHandler), Observe: func(server.Count) {
			panics.Add(1)
			panic("a bug")
		}})
		if err != nil {
			t.Fatal(err)
		}
		host := grpc.NewServer()
		service.Register(host)
		if _, err := count(t, dial(t, host).SolveQueries(t.Context(), counting(1))); status.Code(err) != codes.Internal || panics.Load() != 1 {
			t.Errorf("got %v after %d tries", err, panics.Load())
		}
	})
}

func TestBusyServerIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, server.Limits{ChunkItems: 100, Streams: 1}, nil)
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(20_000))); answered != 20_000 || err != nil {
			t.Errorf("got %d answers, %v", answered, err)
		}
	})
}

func TestTokenStaysOffTheNetwork(t *testing.T) {
	// Dial connects only on first use, so none of these is contacted.
	for address, refused := range map[string]bool{
		"127.0.0.1:1": false, "localhost:1,[::1]:1": false, "dns:///localhost:1": false, "unix:///tmp/none": false,
		"host.invalid:1": true, "127.0.0.1:1,host.invalid:1": true, "dns://127.0.0.1/host.invalid:1": true,
	} {
		for i, extra := range []client.DialOption{client.WithGRPC(), client.WithTLS(nil), client.WithInsecureToken()} {
			c, err := client.Dial(address, client.WithToken("secret"), extra)
			if errors.Is(err, client.ErrInsecureToken) != (refused && i == 0) {
				t.Errorf("%s, option %d: got %v", address, i, err)
			}
			if err == nil {
				_ = c.Close()
			}
		}
	}
}

func TestPatienceStartsAfreshWithEachAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The server is away for all but one second in ten.
		start := time.Now()
		c := connect(t, server.Limits{ChunkItems: 10}, func(stream grpc.ServerStream, response any) error {
			if time.Since(start)%(10*time.Second) >= time.Second {
				return status.Error(codes.Unavailable, "away")
			}
			time.Sleep(100 * time.Millisecond)
			return stream.SendMsg(response)
		})
		answered, err := count(t, c.SolveQueries(t.Context(), counting(20_000), client.WithPatience(12*time.Second)))
		if answered != 20_000 || err != nil || time.Since(start) < 20*time.Second {
			t.Errorf("got %d answers and %v after %v", answered, err, time.Since(start))
		}
		time.Sleep(time.Second)
	})
}

func TestSlicesKeepTheirTagsAndPlaces(t *testing.T) {
	sizes := []int{3, 0, 20_000, 1, 64}
	questions := func(yield func(int, []client.Query) bool) {
		reused := slices.Collect(counting(20_000))
		for tag, size := range sizes {
			if !yield(tag, reused[:size]) {
				return
			}
			for i := range reused {
				reused[i].Start.Row--
			}
		}
	}
	answered := make([]int, len(sizes))
	for part, err := range client.SolveSlices(t.Context(), connect(t, server.Limits{}, nil), questions) {
		if err != nil || part.First != answered[part.Tag] {
			t.Fatalf("slice %d goes on at %d, %v", part.Tag, part.First, err)
		}
		for i, result := range part.Results {
			if result.Moves != int64(part.Tag+part.First+i) {
				t.Fatalf("slice %d, question %d: got %+v", part.Tag, part.First+i, result)
			}
		}
		answered[part.Tag] += len(part.Results)
	}
	if !slices.Equal(answered, sizes) {
		t.Errorf("got %v results", answered)
	}
}
