package client_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/server"
)

func TestEveryCallWaitsOutARestart(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			r := newReplica(t)
			r.down.Store(true)
			time.AfterFunc(time.Second/2, func() { r.down.Store(false) })
			if err := call(t.Context(), dialReplicas(t, []*replica{r})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestEveryCallGetsPastAFrozenReplica(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			var frozen atomic.Bool
			c := dialReplicas(t, []*replica{newReplica(t, freezing(&frozen)...), newReplica(t)})
			askSlowly(t, c, 2)
			frozen.Store(true)
			for range 4 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				if err := call(ctx, c); err != nil {
					t.Errorf("%s: %v", name, err)
				}
				cancel()
			}
		})
	}
}

func TestRequestThatAlwaysFailsIsNotTriedForLong(t *testing.T) {
	for code, want := range map[codes.Code]int64{codes.Internal: 6, codes.PermissionDenied: 1} {
		synctest.Test(t, func(t *testing.T) {
			var tries atomic.Int64
			failing := grpc.UnaryInterceptor(func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
				tries.Add(1)
				return nil, status.Error(code, "no")
			})
			_, err := dialReplicas(t, []*replica{newReplica(t, failing)}).SolveQuery(t.Context(), oneKingMove)
			if status.Code(err) != code || tries.Load() != want {
				t.Errorf("got %v after %d tries, want %v after %d", err, tries.Load(), code, want)
			}
		})
	}
}

func TestBusyServerIsNoWrongAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		busy := grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if time.Since(start) < client.DefaultPatience/2 {
				return nil, rpc.Busy("try again")
			}
			return handle(ctx, request)
		})
		askSlowly(t, dialReplicas(t, []*replica{newReplica(t, busy)}), 1)
	})
}

func checkKingMap(t *testing.T, c *client.Client, window client.Window) {
	t.Helper()
	var next int64
	for band, err := range c.MapDistances(t.Context(), client.MapQuery{Piece: client.Pieces("K"), Window: window}) {
		if err != nil {
			t.Fatal(err)
		}
		for _, moves := range band.Moves {
			if moves != max(next/window.Columns, next%window.Columns) {
				t.Fatalf("square %d is %d moves away", next, moves)
			}
			next++
		}
	}
	if next != window.Rows*window.Columns {
		t.Errorf("got %d squares of %v", next, window)
	}
}

func TestMapResumesWhereItStopped(t *testing.T) {
	fail := func(grpc.ServerStream) error { return status.Error(codes.Unavailable, "gone") }
	freeze := func(stream grpc.ServerStream) error {
		<-stream.Context().Done()
		return stream.Context().Err()
	}
	for _, fault := range []func(grpc.ServerStream) error{fail, freeze} {
		// The wide window has bands that end within a row.
		for _, window := range []client.Window{{Rows: 500, Columns: 400}, {Rows: 2, Columns: 140_000}} {
			synctest.Test(t, func(t *testing.T) {
				var sends atomic.Int64
				c := connect(t, server.Limits{}, func(stream grpc.ServerStream, response any) error {
					if sends.Add(1)%2 == 0 {
						return fault(stream)
					}
					return stream.SendMsg(response)
				})
				checkKingMap(t, c, window)
			})
		}
	}
}

func TestCloseEndsEveryCallAtOnce(t *testing.T) {
	for name, call := range everyCall {
		for _, down := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				var frozen atomic.Bool
				frozen.Store(true)
				r := newReplica(t, freezing(&frozen)...)
				r.down.Store(down)
				c, start := dialReplicas(t, []*replica{r}), time.Now()
				time.AfterFunc(time.Second, func() { _ = c.Close() })
				for range 2 {
					if err := call(t.Context(), c); !errors.Is(err, client.ErrClosed) || time.Since(start) != time.Second {
						t.Errorf("%s, with down %v: got %v after %v", name, down, err, time.Since(start))
					}
				}
			})
		}
	}
}

func TestOneBadCertificateDoesNotMakeAnothersRestartFatal(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			rejected, restarting := newReplica(t), newReplica(t)
			rejected.dialError = &net.OpError{Op: "remote error", Err: errors.New("tls: bad certificate")}
			rejected.down.Store(true)
			restarting.down.Store(true)
			time.AfterFunc(time.Second/2, func() { restarting.down.Store(false) })
			if err := call(t.Context(), dialReplicas(t, []*replica{rejected, restarting})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestInterleavedBoardsAreEachSentOnce(t *testing.T) {
	var responses atomic.Int64
	c := connect(t, server.Limits{}, func(stream grpc.ServerStream, response any) error {
		responses.Add(1)
		return stream.SendMsg(response)
	})
	// On board i, the way along the first row is blocked after i+1 columns.
	base := client.NewBoard(1, 20, client.Square{Row: 1, Column: 20})
	var boards []*client.Board
	var queries []client.Query
	for i := range int64(300) {
		if i < 3 {
			boards = append(boards, base.Block(client.Square{Row: 1, Column: 3 + 2*i}))
		}
		queries = append(queries, client.Query{Piece: client.Pieces("K"), Board: boards[i%3], Start: client.Square{Row: 1, Column: 1}, Target: client.Square{Row: 1, Column: 2 + 2*(i%4)}})
	}
	i := 0
	for result, err := range c.SolveQueries(t.Context(), slices.Values(queries)) {
		if reachable := i%4 <= i%3; err != nil || result.Err != nil || (result.Outcome == client.Reachable) != reachable {
			t.Fatalf("query %d: got %+v, %v", i, result, err)
		}
		i++
	}
	if i != len(queries) || responses.Load() > 30 {
		t.Errorf("%d queries took %d responses", i, responses.Load())
	}
}

func TestRoutesWaitForASlowConsumer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var responses atomic.Int64
		c := connect(t, server.Limits{}, func(stream grpc.ServerStream, response any) error {
			responses.Add(1)
			return stream.SendMsg(response)
		})
		const items = 100_000
		answered, early := 0, int64(0)
		for _, err := range c.SolveQueries(t.Context(), counting(items), client.WithRoute()) {
			if err != nil {
				t.Fatal(err)
			}
			if answered == 0 {
				synctest.Wait()
				early = responses.Load()
			}
			answered++
		}
		if answered != items || early > responses.Load()*2/3 {
			t.Errorf("got %d answers; %d of %d responses came before the second was read", answered, early, responses.Load())
		}
	})
}
