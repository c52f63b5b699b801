package replicas

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/balancer"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/serviceconfig"
)

// A relay resolves one target of a list, and passes its endpoints on.
//
// Only gRPC can read the caller's dial options, so only it can find a resolver that was
// given among them, work out the authority, and mark the addresses that need a proxy.
// A relay therefore has a channel of its own, which never connects: its balancer
// only hands over what the resolver says.
type relay struct {
	id      uint64
	channel *grpc.ClientConn

	mu       sync.Mutex // keeps the deliveries in order
	deliver  func([]resolver.Endpoint)
	balancer atomic.Pointer[relayBalancer] // nil until the resolver has answered
}

const relayPolicyName = "knightly_relay"

// gRPC builds a balancer from JSON alone, so a relay's balancer finds it here by the id in that JSON.
var (
	relaysByID  sync.Map
	lastRelayID atomic.Uint64
)

// newRelay returns a relay that, once started, calls deliver with the target's endpoints whenever they change.
func newRelay(target string, options []grpc.DialOption, deliver func([]resolver.Endpoint)) (*relay, error) {
	id := lastRelayID.Add(1)
	config := fmt.Sprintf(`{"loadBalancingConfig": [{%q: {"id": %d}}]}`, relayPolicyName, id)
	channel, err := grpc.NewClient(target, append(slices.Clone(options),
		grpc.WithDisableServiceConfig(), grpc.WithDefaultServiceConfig(config), grpc.WithIdleTimeout(0))...)
	if err != nil {
		return nil, err
	}
	r := &relay{id: id, channel: channel, deliver: deliver}
	relaysByID.Store(id, r)
	return r, nil
}

// start starts the resolver, and watches until ctx ends for its first answer to be an error.
// gRPC then builds no balancer, so only the channel's state shows the failure.
func (r *relay) start(ctx context.Context) {
	r.channel.Connect()
	r.channel.WaitForStateChange(ctx, connectivity.Connecting)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.balancer.Load() == nil {
		r.deliver(nil)
	}
}

func (r *relay) resolveNow(options resolver.ResolveNowOptions) {
	if b := r.balancer.Load(); b != nil {
		b.channel.ResolveNow(options)
	}
}

func (r *relay) close() {
	_ = r.channel.Close() // It fails only if it is closed already.
	relaysByID.Delete(r.id)
}

type relayBuilder struct{}

type relayConfig struct {
	serviceconfig.LoadBalancingConfig `json:"-"`
	ID                                uint64 `json:"id"`
}

func (relayBuilder) Name() string { return relayPolicyName }

func (relayBuilder) ParseConfig(text json.RawMessage) (serviceconfig.LoadBalancingConfig, error) {
	var config relayConfig
	err := json.Unmarshal(text, &config)
	return config, err
}

func (relayBuilder) Build(channel balancer.ClientConn, options balancer.BuildOptions) balancer.Balancer {
	return &relayBalancer{channel: channel, authority: options.Authority}
}

// A relayBalancer is the balancer of a relay's channel.
type relayBalancer struct {
	channel   balancer.ClientConn
	authority string
}

// UpdateClientConnState delivers the endpoints, with the target's authority on each address that has none of its own.
func (b *relayBalancer) UpdateClientConnState(state balancer.ClientConnState) error {
	config, _ := state.BalancerConfig.(relayConfig)
	found, _ := relaysByID.Load(config.ID)
	r, isOpen := found.(*relay)
	if !isOpen {
		return balancer.ErrBadResolverState
	}

	var endpoints []resolver.Endpoint
	for _, endpoint := range state.ResolverState.Endpoints {
		addresses := slices.Clone(endpoint.Addresses)
		for i := range addresses {
			if addresses[i].ServerName == "" {
				addresses[i].ServerName = b.authority
			}
		}
		endpoints = append(endpoints, resolver.Endpoint{Addresses: addresses})
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.balancer.Store(b)
	r.deliver(endpoints)
	if len(endpoints) == 0 {
		return balancer.ErrBadResolverState
	}
	return nil
}

// ResolverError does nothing, because the resolver's last answer still stands.
func (*relayBalancer) ResolverError(error) {}

func (*relayBalancer) UpdateSubConnState(balancer.SubConn, balancer.SubConnState) {}

func (*relayBalancer) ExitIdle() {}

func (*relayBalancer) Close() {}
