package client_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

var shortPatiences = []time.Duration{0, time.Millisecond, time.Second / 2, time.Second, 3 * time.Second / 2}

// callsWithPatience makes each kind of call with an option, and returns the error that ends it.
var callsWithPatience = map[string]func(context.Context, *client.Client, client.CallOption) error{
	"SolveQuery": func(ctx context.Context, c *client.Client, patience client.CallOption) error {
		_, err := c.SolveQuery(ctx, oneKingMove, patience)
		return err
	},
	"MapDistances": func(ctx context.Context, c *client.Client, patience client.CallOption) (last error) {
		query := client.MapQuery{Piece: client.Pieces("K"), Window: client.Window{Rows: 2, Columns: 2}}
		for _, last = range c.MapDistancesWith(ctx, query, patience) {
			continue
		}
		return last
	},
	"SolveQueries": func(ctx context.Context, c *client.Client, patience client.CallOption) (last error) {
		for _, last = range c.SolveQueries(ctx, counting(1), patience) {
			continue
		}
		return last
	},
}

// slowly returns options for a server that gives its limits at once, and starts any other call after a delay.
func slowly(delay time.Duration) []grpc.ServerOption {
	wait := func(ctx context.Context) {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
	unary := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		if info.FullMethod != pb.SolverService_GetLimits_FullMethodName {
			wait(ctx)
		}
		return handle(ctx, request)
	}
	streaming := func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
		wait(stream.Context())
		return handle(service, stream)
	}
	return []grpc.ServerOption{grpc.UnaryInterceptor(unary), grpc.StreamInterceptor(streaming)}
}

// slowCallTime lasts for a few probes, but is less than the silence that a batch allows.
const slowCallTime = 7 * rpc.HeartbeatInterval / 2

func TestShortPatienceDoesNotEndASlowCall(t *testing.T) {
	for name, call := range callsWithPatience {
		for _, patience := range shortPatiences {
			synctest.Test(t, func(t *testing.T) {
				c := dialReplicas(t, []*replica{newReplica(t, slowly(slowCallTime)...)})
				if err := call(t.Context(), c, client.WithPatience(patience)); err != nil {
					t.Errorf("%s with a patience of %v: %v", name, patience, err)
				}
			})
		}
	}
}

func TestFrozenReplicaDoesNotEndASlowCallOnAnother(t *testing.T) {
	for _, patience := range shortPatiences {
		synctest.Test(t, func(t *testing.T) {
			var frozen atomic.Bool
			frozen.Store(true)
			c := dialReplicas(t, []*replica{newReplica(t, freezing(&frozen)...), newReplica(t, slowly(slowCallTime)...)})
			// Calls take the replicas in turn, so some of these start on each.
			for range 4 {
				if _, err := c.SolveQuery(t.Context(), oneKingMove, client.WithPatience(patience)); err != nil {
					t.Errorf("with a patience of %v: %v", patience, err)
				}
			}
		})
	}
}

func TestShortPatienceSoonGivesUpAFrozenServer(t *testing.T) {
	longestWaits := map[string]time.Duration{
		"SolveQuery": 2 * time.Second, "MapDistances": 2 * time.Second, "SolveQueries": 4 * time.Second,
	}
	for name, call := range callsWithPatience {
		for _, patience := range shortPatiences {
			synctest.Test(t, func(t *testing.T) {
				var frozen atomic.Bool
				c := dialReplicas(t, []*replica{newReplica(t, freezing(&frozen)...)})
				askSlowly(t, c, 1)
				frozen.Store(true)
				start := time.Now()
				err := call(t.Context(), c, client.WithPatience(patience))
				isSilent := err != nil && strings.Contains(err.Error(), "gone silent")
				if waited := time.Since(start); !isSilent || waited > longestWaits[name] {
					t.Errorf("%s with a patience of %v: got %v after %v", name, patience, err, waited)
				}
			})
		}
	}
}

func TestOneLostProbeDoesNotEndACallThatHasOutlastedThePatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		losingProbes := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if since := time.Since(start); since >= 8*time.Second && since < 9*time.Second {
				<-ctx.Done()
			}
			return handle(ctx, request)
		}
		options := append(slowly(12*time.Second), grpc.ChainUnaryInterceptor(losingProbes))
		c := dialReplicas(t, []*replica{newReplica(t, options...)})
		if _, err := c.SolveQuery(t.Context(), oneKingMove, client.WithPatience(3*time.Second)); err != nil {
			t.Error(err)
		}
	})
}
