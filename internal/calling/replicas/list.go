package replicas

import (
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/attributes"
	"google.golang.org/grpc/balancer"
	"google.golang.org/grpc/balancer/base"
	"google.golang.org/grpc/balancer/pickfirst"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/resolver"
)

// A targetList is a resolver that gives the endpoints of several targets together.
// Each is resolved by a relay, and so means just what it would mean to gRPC by itself.
// The list is its own builder, and outlives the times when gRPC closes an idle channel's resolver.
type targetList struct {
	scheme      string
	tasks       *taskGroup
	relays      []*relay
	startRelays sync.Once

	mu           sync.Mutex
	channel      resolver.ClientConn // nil while the channel is idle
	destinations [][]destination     // for each target
}

// A destination is one endpoint of a listed target. A target that has no endpoint
// has one destination with no addresses, so that calls wait for it or learn why it fails.
type destination struct {
	addresses []resolver.Address
	err       error // why there are no addresses; nil while the resolver has yet to answer
}

// newTargetList returns a list that stands in for the resolver of scheme. It resolves nothing until it is built.
func newTargetList(targets []string, scheme string, options []grpc.DialOption, tasks *taskGroup) (*targetList, error) {
	l := &targetList{scheme: scheme, tasks: tasks}
	for place, target := range targets {
		r, err := newRelay(target, options, func(endpoints []resolver.Endpoint) { l.update(place, target, endpoints) })
		if err != nil {
			l.closeTargets()
			return nil, fmt.Errorf("%s: %w", target, err)
		}
		l.relays = append(l.relays, r)
		l.destinations = append(l.destinations, []destination{{}})
	}
	return l, nil
}

// Scheme implements resolver.Builder.
func (l *targetList) Scheme() string { return l.scheme }

// Build implements resolver.Builder.
func (l *targetList) Build(
	_ resolver.Target, channel resolver.ClientConn, _ resolver.BuildOptions,
) (resolver.Resolver, error) {
	l.startRelays.Do(func() {
		for _, r := range l.relays {
			l.tasks.start(r.start)
		}
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.channel = channel
	l.publish()
	return l, nil
}

// ResolveNow implements resolver.Resolver.
func (l *targetList) ResolveNow(options resolver.ResolveNowOptions) {
	for _, r := range l.relays {
		r.resolveNow(options)
	}
}

// Close implements resolver.Resolver.
func (l *targetList) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.channel = nil
}

// closeTargets closes the targets' resolvers for good.
func (l *targetList) closeTargets() {
	for _, r := range l.relays {
		r.close()
	}
}

// update replaces the endpoints of the target at a place in the list.
func (l *targetList) update(place int, target string, endpoints []resolver.Endpoint) {
	var destinations []destination
	for _, endpoint := range endpoints {
		destinations = append(destinations, destination{addresses: endpoint.Addresses})
	}
	if len(destinations) == 0 {
		destinations = []destination{{err: fmt.Errorf("%s: %w", target, errNoAddresses)}}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.destinations[place] = destinations
	l.publish()
}

// publish gives the channel an endpoint for every destination. The caller holds l.mu.
func (l *targetList) publish() {
	if l.channel == nil {
		return
	}
	var state resolver.State
	for place, destinations := range l.destinations {
		for _, d := range destinations {
			state.Endpoints = append(state.Endpoints, d.wrap(place))
		}
	}
	_ = l.channel.UpdateState(state) // The policy refuses only a state with no endpoints.
}

type destinationKey struct{}

// wrap returns an endpoint that carries d, and whose one address is only a label.
//
// endpointsharding tells endpoints apart by host and port alone. Without the label it would
// merge two targets that share a proxy or an ingress, though each needs its own authority.
func (d destination) wrap(place int) resolver.Endpoint {
	label := []string{fmt.Sprint(place)}
	for _, address := range d.addresses {
		label = append(label, address.Addr)
	}
	slices.Sort(label[1:])
	return resolver.Endpoint{
		Addresses:  []resolver.Address{{Addr: fmt.Sprint(label)}},
		Attributes: attributes.New(destinationKey{}, &d),
	}
}

// An endpointBalancer keeps the connection to one endpoint. It is gRPC's pick_first,
// except that it unwraps an endpoint that comes from a targetList.
type endpointBalancer struct {
	balancer.Balancer
	parent balancer.ClientConn
}

func newEndpointBalancer(parent balancer.ClientConn, options balancer.BuildOptions) balancer.Balancer {
	return &endpointBalancer{balancer.Get(pickfirst.Name).Build(parent, options), parent}
}

// UpdateClientConnState implements balancer.Balancer.
func (b *endpointBalancer) UpdateClientConnState(state balancer.ClientConnState) error {
	d, isListed := state.ResolverState.Endpoints[0].Attributes.Value(destinationKey{}).(*destination)
	switch {
	case !isListed:
		return b.Balancer.UpdateClientConnState(state)
	case len(d.addresses) > 0:
		state.ResolverState.Endpoints = []resolver.Endpoint{{Addresses: d.addresses}}
		return b.Balancer.UpdateClientConnState(state)
	case d.err != nil:
		b.report(connectivity.TransientFailure, d.err)
	default:
		b.report(connectivity.Connecting, balancer.ErrNoSubConnAvailable)
	}
	return nil
}

func (b *endpointBalancer) report(state connectivity.State, err error) {
	b.parent.UpdateState(balancer.State{ConnectivityState: state, Picker: base.NewErrPicker(err)})
}
