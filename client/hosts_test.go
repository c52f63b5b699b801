package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/grpclog"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

// grpcErrors counts the lines that gRPC would write to standard error.
var grpcErrors lineCounter

type lineCounter struct{ atomic.Int64 }

func (c *lineCounter) Write(line []byte) (int, error) {
	c.Add(1)
	return os.Stderr.Write(line)
}

func countGRPCErrors() { grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, &grpcErrors)) }

// A replica is a stock gRPC server with the service on it, in memory.
type replica struct {
	host     *grpc.Server
	listener *bufconn.Listener
	items    atomic.Int64 // answered
	dialled  atomic.Int64
	down     atomic.Bool // it refuses connections, with dialError

	dialError error
}

func newReplica(t *testing.T, options ...grpc.ServerOption) *replica {
	r := &replica{host: grpc.NewServer(options...), listener: bufconn.Listen(1 << 16), dialError: errors.New("connection refused")}
	service, err := server.New(server.Config{Observe: func(count server.Count) { r.items.Add(int64(count.Items)) }})
	if err != nil {
		t.Fatal(err)
	}
	pb.RegisterSolverServiceServer(r.host, service)
	return r
}

// dialReplicas serves each replica at 127.0.0.1:N, where N is its place, and dials them all. No socket is opened.
func dialReplicas(t *testing.T, replicas []*replica, options ...grpc.DialOption) *client.Client {
	var addresses []string
	for i, r := range replicas {
		addresses = append(addresses, fmt.Sprint("127.0.0.1:", i))
		go r.host.Serve(r.listener) //nolint:errcheck // Calls would fail if it did.
		t.Cleanup(r.host.Stop)
	}
	dialer := grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		r := replicas[slices.Index(addresses, address)]
		if r.down.Load() {
			return nil, r.dialError
		}
		r.dialled.Add(1)
		return r.listener.DialContext(ctx)
	})
	c, err := client.Dial(strings.Join(addresses, ","), client.WithGRPC(append(options, dialer)...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

var oneKingMove = client.Query{Piece: client.Pieces("K"), Target: client.Square{Row: 1}}

// askSlowly asks one query every tenth of a second.
func askSlowly(t *testing.T, c *client.Client, times int) {
	t.Helper()
	for range times {
		if result, err := c.SolveQuery(t.Context(), oneKingMove); err != nil || result.Moves != 1 {
			t.Fatalf("got %+v, %v", result, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func TestStockHostsHaveNothingToComplainOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas, errorsBefore := []*replica{newReplica(t), newReplica(t)}, grpcErrors.Load()
		c := dialReplicas(t, replicas, grpc.WithStaticStreamWindowSize(1<<16))
		askSlowly(t, c, 30)
		// A reader who pauses keeps a stream open, on which nothing is sent.
		for _, err := range c.MapDistances(t.Context(), client.MapQuery{Piece: client.Pieces("K"), Window: client.Window{Rows: 600, Columns: 600}}) {
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(3 * time.Minute)
		}
		askSlowly(t, c, 2)

		if dialled := replicas[0].dialled.Load() + replicas[1].dialled.Load(); dialled != 2 || grpcErrors.Load() != errorsBefore {
			t.Errorf("it took %d connections, and gRPC logged %d errors", dialled, grpcErrors.Load()-errorsBefore)
		}
	})
}

func TestCallsSpreadOverTheReplicasThatAreServing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas, lastHealth := []*replica{newReplica(t), newReplica(t), newReplica(t)}, health.NewServer()
		healthpb.RegisterHealthServer(replicas[2].host, lastHealth)
		lastHealth.Shutdown()
		c := dialReplicas(t, replicas, grpc.WithDefaultServiceConfig(`{"methodConfig": [{"name": [{}], "timeout": "60s"}]}`))

		askSlowly(t, c, 20)
		if a, b, last := replicas[0].items.Load(), replicas[1].items.Load(), replicas[2].items.Load(); a < 8 || b < 8 || last > 0 {
			t.Errorf("the replicas answered %d, %d and %d", a, b, last)
		}
		lastHealth.Resume()
		askSlowly(t, c, 20)
		if last := replicas[2].items.Load(); last < 4 {
			t.Errorf("the replica that came back answered %d", last)
		}
	})
}

// A stumblingHealth fails its first check, and then reports that it is not serving.
type stumblingHealth struct {
	healthpb.UnimplementedHealthServer
	firstCode codes.Code
	checks    atomic.Int64
}

func (h *stumblingHealth) Check(context.Context, *healthpb.HealthCheckRequest) (*healthpb.HealthCheckResponse, error) {
	if h.checks.Add(1) == 1 {
		return nil, status.Error(h.firstCode, "not now")
	}
	return &healthpb.HealthCheckResponse{Status: healthpb.HealthCheckResponse_NOT_SERVING}, nil
}

func TestOnlyALastingRefusalEndsHealthChecks(t *testing.T) {
	for code, isLasting := range map[codes.Code]bool{
		codes.Internal: false, codes.ResourceExhausted: false, codes.Unimplemented: true, codes.PermissionDenied: true,
	} {
		synctest.Test(t, func(t *testing.T) {
			replicas := []*replica{newReplica(t), newReplica(t)}
			healthpb.RegisterHealthServer(replicas[1].host, &stumblingHealth{firstCode: code})
			c := dialReplicas(t, replicas)

			askSlowly(t, c, 40)
			before := replicas[1].items.Load()
			askSlowly(t, c, 20)
			if answered := replicas[1].items.Load() - before; (answered > 0) != isLasting {
				t.Errorf("after a check failed with %v, the replica answered %d", code, answered)
			}
		})
	}
}

// everyCall makes each kind of call, and returns the error that ends it.
var everyCall = map[string]func(context.Context, *client.Client) error{
	"SolveQuery": func(ctx context.Context, c *client.Client) error {
		_, err := c.SolveQuery(ctx, oneKingMove)
		return err
	},
	"SolveGame": func(ctx context.Context, c *client.Client) error {
		_, err := c.SolveGame(ctx, client.Game{Rows: 3, Columns: 3, Pawn: client.Square{Row: 1, Column: 1}, Pursuer: client.Square{Row: 2, Column: 3}})
		return err
	},
	"Limits": func(ctx context.Context, c *client.Client) error {
		_, err := c.Limits(ctx)
		return err
	},
	"MapDistances": func(ctx context.Context, c *client.Client) (last error) {
		for _, last = range c.MapDistances(ctx, client.MapQuery{Piece: client.Pieces("K"), Window: client.Window{Rows: 2, Columns: 2}}) {
			continue
		}
		return last
	},
	"SolveQueries": func(ctx context.Context, c *client.Client) (last error) {
		for _, last = range c.SolveQueries(ctx, counting(1)) {
			continue
		}
		return last
	},
}

// freezing returns options for a server that answers nothing while frozen is set.
func freezing(frozen *atomic.Bool) []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if frozen.Load() {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			return handle(ctx, request)
		}),
		grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			if frozen.Load() {
				<-stream.Context().Done()
				return stream.Context().Err()
			}
			return handle(service, stream)
		}),
	}
}

func TestEndedContextShowsToErrorsIsAndStatusCode(t *testing.T) {
	errMine := errors.New("mine")
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			var frozen atomic.Bool
			frozen.Store(true)
			c := dialReplicas(t, []*replica{newReplica(t, freezing(&frozen)...)})

			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if err := call(ctx, c); !errors.Is(err, context.DeadlineExceeded) || status.Code(err) != codes.DeadlineExceeded {
				t.Errorf("%s: a deadline gives %v", name, err)
			}
			ctx, cancelWith := context.WithCancelCause(t.Context())
			time.AfterFunc(time.Second, func() { cancelWith(errMine) })
			if err := call(ctx, c); !errors.Is(err, context.Canceled) || !errors.Is(err, errMine) || status.Code(err) != codes.Canceled {
				t.Errorf("%s: a cancel gives %v", name, err)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	c := connect(t, server.Limits{MessageBytes: 2000, ChunkItems: 3, Streams: 4, Idle: 5 * time.Second, MemoryBytes: 6 << 20}, nil)
	want := client.Limits{
		MessageBytes: 2000, ChunkItems: 3, Streams: 4, Idle: 5 * time.Second, MemoryBytes: 6 << 20,
		Coordinate: 1e18, DictionaryEntries: 256, SearchSquares: 2048 * 2048, PursuitSide: 512, RouteSteps: 40_000, PieceProbes: 1e9,
		SearchProbes: 3e8,
		ListSquares:  131072, MatrixDistances: 1 << 24, TourStops: 16, OrderedTourStops: 4096, CallProbes: 3e11, ResponseBytes: 4e6,
		ReachBytes: 62980096, CountDigits: 500_000, CountProbes: 4e9,
	}
	if got, err := c.Limits(t.Context()); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryReasonHasAConstantAndIsDocumented(t *testing.T) {
	reasonsIn := func(path string) []string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile(`\b[A-Z][A-Z_]{6,}\b`).FindAllString(string(text), -1)
	}
	reasons, constants, documented := reasonsIn("../internal/chess/fault/fault.go"), reasonsIn("errors.go"), reasonsIn("../docs/api.md")
	if !slices.Equal(reasons, constants) || len(reasons) == 0 {
		t.Errorf("the server has %v, but the client %v", reasons, constants)
	}
	for _, reason := range reasons {
		if !slices.Contains(documented, reason) {
			t.Errorf("docs/api.md lacks %s", reason)
		}
	}
}

func TestNoCallWaitsForAFrozenServerPastItsPatience(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			var frozen atomic.Bool
			c := dialReplicas(t, []*replica{newReplica(t, freezing(&frozen)...)})
			askSlowly(t, c, 1)
			frozen.Store(true)
			start := time.Now()
			if err := call(t.Context(), c); err == nil || time.Since(start).Round(10*time.Second) != client.DefaultPatience {
				t.Errorf("%s: got %v after %v", name, err, time.Since(start))
			}
		})
	}
}

func TestWaitForReadyTakesWhicheverReplicaComesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas := []*replica{newReplica(t), newReplica(t)}
		replicas[0].down.Store(true)
		replicas[1].down.Store(true)
		c := dialReplicas(t, replicas, grpc.WithDefaultCallOptions(grpc.WaitForReady(true)))
		time.AfterFunc(300*time.Millisecond, func() { replicas[1].down.Store(false) })
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
				defer cancel()
				if _, err := c.SolveQuery(ctx, oneKingMove); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
	})
}
