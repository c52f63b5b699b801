package replicas

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/resolver"
)

const (
	// While calls are being made, DNS is asked every lookupInterval, or every
	// urgentLookupInterval if no replica is ready.
	lookupInterval       = 5 * time.Second
	urgentLookupInterval = 250 * time.Millisecond

	lookupTimeout = 5 * time.Second

	defaultPort    = "443" // as in gRPC
	defaultDNSPort = "53"
)

// A dnsBuilder replaces gRPC's resolver for the scheme "dns" in one Conn. That one asks
// again only after a connection is lost, and at most every 30 s, so it is slow to find a
// replacement and never finds an added replica. This one asks whenever a call finds its answer old.
type dnsBuilder struct {
	tasks *taskGroup

	mu    sync.Mutex
	names []*dnsName
}

// A dnsName is the resolver of one target.
type dnsName struct {
	channel    resolver.ClientConn
	server     *net.Resolver
	host, port string
	hosts      []string // the last answer, sorted; only the lookup in progress uses it

	// The builder's mutex guards these.
	isBeingLookedUp bool
	lookedUp        time.Time
}

// Scheme implements resolver.Builder.
func (*dnsBuilder) Scheme() string { return "dns" }

// Build implements resolver.Builder.
func (b *dnsBuilder) Build(
	target resolver.Target, channel resolver.ClientConn, _ resolver.BuildOptions,
) (resolver.Resolver, error) {
	host, port := splitAddress(target.Endpoint(), defaultPort)
	if port == "" || target.Endpoint() == "" {
		return nil, fmt.Errorf("%q is not a host and a port", target.Endpoint())
	}
	name := &dnsName{channel: channel, server: dnsServerAt(target.URL.Host), host: host, port: port}
	if _, err := netip.ParseAddr(host); err == nil {
		name.publish([]string{host})
		return name, nil
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	b.names = append(b.names, name)
	b.startLookup(name)
	return name, nil
}

// splitAddress splits an address that may lack its port, or its host, which is then localhost.
func splitAddress(address, portByDefault string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), portByDefault
	}
	if host == "" {
		host = "localhost"
	}
	return host, port
}

// dnsServerAt returns a resolver that asks the server at address, or the system's if that is empty.
func dnsServerAt(address string) *net.Resolver {
	if address == "" {
		return net.DefaultResolver
	}
	address = net.JoinHostPort(splitAddress(address, defaultDNSPort))
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
}

// refresh starts the lookups that are due.
func (b *dnsBuilder) refresh(now time.Time, isUrgent bool) {
	interval := lookupInterval
	if isUrgent {
		interval = urgentLookupInterval
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, name := range b.names {
		if !name.isBeingLookedUp && now.Sub(name.lookedUp) >= interval {
			b.startLookup(name)
		}
	}
}

// startLookup looks name up in the background. The caller holds b.mu.
func (b *dnsBuilder) startLookup(name *dnsName) {
	name.isBeingLookedUp = true
	b.tasks.start(func(ctx context.Context) {
		name.lookUp(ctx)
		b.mu.Lock()
		defer b.mu.Unlock()
		name.isBeingLookedUp, name.lookedUp = false, time.Now()
	})
}

func (n *dnsName) lookUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	hosts, err := n.server.LookupHost(ctx, n.host)
	switch {
	case err == nil:
		n.publish(slices.Sorted(slices.Values(hosts)))
	case len(n.hosts) > 0:
		// After a failure, the last answer still stands.
	case n.server == net.DefaultResolver:
		// The name is left to the dialer, which may be the caller's own and know it.
		n.publish([]string{n.host})
	default:
		n.channel.ReportError(err)
	}
}

// publish gives the channel the addresses of hosts, if they have changed.
func (n *dnsName) publish(hosts []string) {
	if slices.Equal(hosts, n.hosts) {
		return
	}
	n.hosts = hosts
	var state resolver.State
	for _, host := range hosts {
		addresses := []resolver.Address{{Addr: net.JoinHostPort(host, n.port)}}
		state.Endpoints = append(state.Endpoints, resolver.Endpoint{Addresses: addresses})
	}
	_ = n.channel.UpdateState(state) // An error only asks for another lookup, which the next call will start.
}

// ResolveNow does nothing. gRPC calls it after each failure to connect, even when the client is idle.
func (*dnsName) ResolveNow(resolver.ResolveNowOptions) {}

// Close does nothing, because the Conn ends the lookups.
func (*dnsName) Close() {}
