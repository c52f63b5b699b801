package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
)

// A placeResolver is a caller's own resolver. It resolves SCHEME:///0+2 to the replicas in places 0 and 2.
type placeResolver struct {
	scheme        string
	serviceConfig string // may be empty
}

const tinyRequestsConfig = `{"methodConfig": [{
	"name": [{"service": "knightly.v1.SolverService", "method": "SolveGame"}],
	"maxRequestMessageBytes": 1
}]}`

func init() { resolver.Register(placeResolver{"registered", tinyRequestsConfig}) }

func (r placeResolver) Scheme() string { return r.scheme }

func (r placeResolver) Build(
	target resolver.Target, conn resolver.ClientConn, _ resolver.BuildOptions,
) (resolver.Resolver, error) {
	if target.Endpoint() == "" {
		conn.ReportError(errors.New("no places"))
		return r, nil
	}
	var state resolver.State
	for place := range strings.SplitSeq(target.Endpoint(), "+") {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: "127.0.0.1:" + place})
	}
	if r.serviceConfig != "" {
		state.ServiceConfig = conn.ParseServiceConfig(r.serviceConfig)
	}
	return r, conn.UpdateState(state)
}

func (placeResolver) ResolveNow(resolver.ResolveNowOptions) {}

func (placeResolver) Close() {}

// dialTarget serves each replica in memory, on the port that is its place, and dials address.
func dialTarget(t *testing.T, address string, replicas []*replica, options ...grpc.DialOption) *client.Client {
	for _, r := range replicas {
		go r.host.Serve(r.listener) //nolint:errcheck // Calls would fail if it did.
		t.Cleanup(r.host.Stop)
	}
	dialer := grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		place, _ := strconv.Atoi(address[strings.LastIndex(address, ":")+1:])
		replicas[place].dialled.Add(1)
		return replicas[place].listener.DialContext(ctx)
	})
	c, err := client.Dial(address, client.WithGRPC(append(options, dialer)...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func newReplicaThatIsNotServing(t *testing.T, options ...grpc.ServerOption) *replica {
	r, healthService := newReplica(t, options...), health.NewServer()
	healthpb.RegisterHealthServer(r.host, healthService)
	healthService.Shutdown()
	return r
}

// observing returns an option for a server that shows observe the context of each unary call.
func observing(observe func(context.Context) error) grpc.ServerOption {
	return grpc.UnaryInterceptor(
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if err := observe(ctx); err != nil {
				return nil, err
			}
			return handle(ctx, request)
		})
}

func TestCallersResolverSpreadsCallsOverTheReplicasThatAreServing(t *testing.T) {
	addresses := []string{"own:///0+1+2", "registered:///0+1+2", "own:///0+1,own:///,passthrough:///127.0.0.1:2"}
	for _, address := range addresses {
		synctest.Test(t, func(t *testing.T) {
			replicas := []*replica{newReplicaThatIsNotServing(t), newReplica(t), newReplica(t)}
			askSlowly(t, dialTarget(t, address, replicas, grpc.WithResolvers(placeResolver{scheme: "own"})), 20)
			first, second, third := replicas[0].items.Load(), replicas[1].items.Load(), replicas[2].items.Load()
			if first > 0 || second < 8 || third < 8 {
				t.Errorf("%s: the replicas answered %d, %d and %d", address, first, second, third)
			}
		})
	}
}

func TestServiceConfigsApply(t *testing.T) {
	callersDefault := grpc.WithDefaultServiceConfig(tinyRequestsConfig)
	for address, options := range map[string][]grpc.DialOption{
		"own:///0":                {grpc.WithResolvers(placeResolver{"own", tinyRequestsConfig})},
		"registered:///0":         nil,
		"127.0.0.1:0":             {callersDefault},
		"127.0.0.1:0,127.0.0.2:0": {callersDefault, grpc.WithDisableServiceConfig()},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := dialTarget(t, address, []*replica{newReplica(t)}, options...)
			askSlowly(t, c, 1)
			if err := everyCall["SolveGame"](t.Context(), c); status.Code(err) != codes.ResourceExhausted {
				t.Errorf("%s: a request past the config's limit gives %v", address, err)
			}
		})
	}
}

func TestCallersRetryPolicyAndTimeoutApply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries atomic.Int64
		failing := observing(func(ctx context.Context) error {
			if deadline, _ := ctx.Deadline(); time.Until(deadline).Round(time.Minute) == time.Hour {
				tries.Add(1)
			}
			return status.Error(codes.NotFound, "no")
		})
		c := dialTarget(t, "127.0.0.1:0", []*replica{newReplica(t, failing)}, grpc.WithDefaultServiceConfig(`{
			"methodConfig": [{"name": [{}], "timeout": "3600s", "retryPolicy": {
				"maxAttempts": 3, "initialBackoff": "0.001s", "maxBackoff": "0.01s", "backoffMultiplier": 2,
				"retryableStatusCodes": ["NOT_FOUND"]}}]}`))
		if _, err := c.SolveQuery(t.Context(), oneKingMove); tries.Load() != 3 {
			t.Errorf("got %v after %d tries with the config's deadline", err, tries.Load())
		}
	})
}

func TestResolverMayChooseThePolicy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas := []*replica{newReplica(t), newReplica(t)}
		own := placeResolver{"own", `{"loadBalancingConfig": [{"pick_first": {}}]}`}
		askSlowly(t, dialTarget(t, "own:///0+1", replicas, grpc.WithResolvers(own)), 10)
		if second := replicas[1].items.Load(); second > 0 {
			t.Errorf("the second replica answered %d", second)
		}
	})
}

func TestEachListedAddressKeepsItsAuthority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var authorities sync.Map
		shared := newReplica(t, observing(func(ctx context.Context) error {
			authorities.Store(metadata.ValueFromIncomingContext(ctx, ":authority")[0], true)
			return nil
		}))
		// All of these have the same address, as do names behind one ingress.
		address := "127.0.0.1:0,own:///0,own:///0+0"
		askSlowly(t, dialTarget(t, address, []*replica{shared}, grpc.WithResolvers(placeResolver{scheme: "own"})), 6)
		var got []string
		for authority := range authorities.Range {
			got = append(got, fmt.Sprint(authority))
		}
		slices.Sort(got)
		if want := []string{"0", "0+0", "127.0.0.1:0"}; !slices.Equal(got, want) {
			t.Errorf("got the authorities %q, want %q", got, want)
		}
	})
}

func TestListThatResolvesToNothingFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := dialTarget(t, "own:///,own:///", nil, grpc.WithResolvers(placeResolver{scheme: "own"}))
		if _, err := c.SolveQuery(t.Context(), oneKingMove); status.Code(err) != codes.Unavailable {
			t.Errorf("got %v", err)
		}
	})
}

func TestIdleClientMakesNoTraffic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		counted := observing(func(context.Context) error {
			calls.Add(1)
			return nil
		})
		replicas := []*replica{newReplicaThatIsNotServing(t, counted), newReplica(t, counted)}
		c := dialTarget(t, "127.0.0.1:0,127.0.0.1:1", replicas)
		traffic := func() int64 { return calls.Load() + replicas[0].dialled.Load() + replicas[1].dialled.Load() }
		// An hour is past gRPC's own idle timeout, so the later calls must connect afresh.
		for range 3 {
			before := traffic()
			time.Sleep(time.Hour)
			if traffic() != before {
				t.Errorf("an idle client made %d calls and connections", traffic()-before)
			}
			askSlowly(t, c, 5)
		}
	})
}

func TestErrorThatOnlyMentionsTLSIsRetried(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			r := newReplica(t)
			r.dialError = errors.New("dial unix /run/knightly-tls: connect: no such file or directory")
			r.down.Store(true)
			time.AfterFunc(time.Second/2, func() { r.down.Store(false) })
			if err := call(t.Context(), dialReplicas(t, []*replica{r})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestRejectionByEveryReplicaFailsAtOnce(t *testing.T) {
	for name, call := range everyCall {
		synctest.Test(t, func(t *testing.T) {
			replicas, start := []*replica{newReplica(t), newReplica(t)}, time.Now()
			for _, r := range replicas {
				r.dialError = &net.OpError{Op: "remote error", Err: errors.New("tls: bad certificate")}
				r.down.Store(true)
			}
			err := call(t.Context(), dialReplicas(t, replicas))
			if status.Code(err) != codes.Unavailable || time.Since(start) > time.Second/10 {
				t.Errorf("%s: got %v after %v", name, err, time.Since(start))
			}
		})
	}
}

func TestCallersOwnSendLimitFailsAtOnce(t *testing.T) {
	// The first batch is sent as its stream opens, and the second on a stream that is open.
	for _, items := range []int64{16, 10_000} {
		synctest.Test(t, func(t *testing.T) {
			limit := grpc.WithDefaultCallOptions(grpc.MaxCallSendMsgSize(20))
			c, start := dialReplicas(t, []*replica{newReplica(t)}, limit), time.Now()
			_, err := count(t, c.SolveQueries(t.Context(), counting(items)))
			if status.Code(err) != codes.ResourceExhausted || time.Since(start) > time.Second {
				t.Errorf("%d items: got %v after %v", items, err, time.Since(start))
			}
		})
	}
}
