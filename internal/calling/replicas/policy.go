package replicas

import (
	"errors"
	"sync"
	"time"

	"google.golang.org/grpc/balancer"
	"google.golang.org/grpc/balancer/endpointsharding"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/resolver"
)

// policyName is the name by which a service config selects the policy. The manual gives it, so it must not change.
const policyName = "knightly_replicas"

func init() {
	balancer.Register(policyBuilder{})
	balancer.Register(relayBuilder{})
}

type policyBuilder struct{}

func (policyBuilder) Name() string { return policyName }

func (policyBuilder) Build(channel balancer.ClientConn, options balancer.BuildOptions) balancer.Balancer {
	p := &policy{channel: channel, byEndpoint: resolver.NewEndpointMap[*replica](), resolverErr: errNoAddresses}
	// A lost connection is made again only when a call wants it, so that an idle client stays quiet.
	sharding := endpointsharding.Options{DisableAutoReconnect: true}
	p.Balancer = endpointsharding.NewBalancer(shardListener{channel, p}, options, newEndpointBalancer, sharding)
	return p
}

var errNoAddresses = errors.New("the resolver has found no addresses")

// A policy is the balancer of one channel, and also its picker. gRPC's endpointsharding
// keeps a connection to each of the resolver's endpoints, and reports their states.
// The policy adds what it knows of their health, and chooses among them in Pick.
type policy struct {
	balancer.Balancer // endpointsharding
	channel           balancer.ClientConn

	mu          sync.Mutex
	state       connectivity.State // of all the replicas together
	replicas    []*replica
	byEndpoint  *resolver.EndpointMap[*replica]
	resolverErr error       // what calls fail with while there are no replicas
	picks       uint64      // how many calls have been given a replica
	wakeTimer   *time.Timer // not nil while calls are due to be woken
}

// A replica is what a policy knows of one endpoint. The policy's mutex guards it.
type replica struct {
	connection endpointsharding.ChildState
	lastPick   uint64 // the policy's count of picks when the replica was last chosen

	health         healthStatus
	isBeingChecked bool
	nextCheck      time.Time
}

// ResolverError implements balancer.Balancer.
func (p *policy) ResolverError(err error) {
	p.mu.Lock()
	p.resolverErr = err
	p.mu.Unlock()
	p.Balancer.ResolverError(err)
}

// Close implements balancer.Balancer.
func (p *policy) Close() {
	p.Balancer.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.wakeTimer != nil {
		p.wakeTimer.Stop()
	}
}

// A shardListener stands between endpointsharding and the channel, to put the policy's picker in place of its own.
type shardListener struct {
	balancer.ClientConn
	policy *policy
}

func (l shardListener) UpdateState(state balancer.State) { l.policy.updateReplicas(state) }

// updateReplicas takes in the state of every endpoint. An endpoint that was known before keeps its health.
func (p *policy) updateReplicas(state balancer.State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := p.byEndpoint
	p.state, p.replicas, p.byEndpoint = state.ConnectivityState, nil, resolver.NewEndpointMap[*replica]()
	for _, connection := range endpointsharding.ChildStatesFromPicker(state.Picker) {
		r, isKnown := known.Get(connection.Endpoint)
		if !isKnown {
			r = new(replica)
		}
		r.connection = connection
		p.replicas = append(p.replicas, r)
		p.byEndpoint.Set(connection.Endpoint, r)
	}
	p.wakeWaitingCalls()
}

// wakeWaitingCalls has gRPC call Pick again for each call that waits for a replica. The caller holds p.mu.
func (p *policy) wakeWaitingCalls() {
	p.channel.UpdateState(balancer.State{ConnectivityState: p.state, Picker: p})
}

// wakeWaitingCallsSoon makes a call that goes on waiting go on asking DNS. The caller holds p.mu.
func (p *policy) wakeWaitingCallsSoon() {
	if p.wakeTimer != nil {
		return
	}
	p.wakeTimer = time.AfterFunc(urgentLookupInterval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.wakeTimer = nil
		p.wakeWaitingCalls()
	})
}
