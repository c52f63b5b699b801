package replicas

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

const (
	// While calls are being made, DNS is asked every refreshInterval, or every
	// urgentInterval if no replica is ready.
	refreshInterval = 5 * time.Second
	urgentInterval  = 250 * time.Millisecond

	lookupTimeout = 5 * time.Second

	// retirement is how long calls may go on at an address that DNS no longer gives.
	retirement = 30 * time.Second
)

// A name is one of the targets of a Set, whose mutex guards what changes.
type name struct {
	// whole has the target as it was given. It serves a target that is not a DNS
	// name, or one that has never resolved, so that calls get gRPC's own error.
	whole    *replica
	replicas []*replica

	dns        *net.Resolver // nil if the target is not a DNS name
	host, port string
	lookingUp  bool
	lookedUp   time.Time
}

// isNew reports whether n has yet to be looked up for the first time.
func (n *name) isNew() bool { return n.dns != nil && n.lookedUp.IsZero() }

func (s *Set) addName(target string) error {
	n := new(name)
	n.dns, n.host, n.port = parseDNSName(target)
	var options []grpc.DialOption
	if n.dns == net.DefaultResolver {
		// Leave the name to the dialer, which may be the caller's own and know it.
		target, options = fixedTarget(n, net.JoinHostPort(n.host, n.port))
	}
	var err error
	n.whole, err = s.newReplica("", target, options...)
	if err != nil {
		return fmt.Errorf("%s: %w", target, err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.names = append(s.names, n)
	if n.dns == nil {
		s.setReplicas(n, []*replica{n.whole})
	}
	return nil
}

// parseDNSName reads HOST:PORT, dns:///HOST:PORT or dns://SERVER/HOST:PORT. It
// returns nil for any other target, an IP address, or a name that is for a proxy to resolve.
func parseDNSName(target string) (dns *net.Resolver, host, port string) {
	var server string
	if rest, found := strings.CutPrefix(target, "dns://"); found {
		server, target, _ = strings.Cut(rest, "/")
	}
	host, port, err := net.SplitHostPort(target)
	if err != nil || host == "" || strings.Contains(host, "/") || resolver.Get(host) != nil {
		return nil, "", ""
	}
	_, notAPort := strconv.ParseUint(port, 10, 16)
	_, notAnIP := netip.ParseAddr(host)
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: strings.ToLower(target)}})
	if notAPort != nil || notAnIP == nil || proxy != nil {
		return nil, "", ""
	}
	return resolverAt(server), host, port
}

// resolverAt returns a resolver that asks the given DNS server, or if that is empty the system's.
func resolverAt(server string) *net.Resolver {
	if server == "" {
		return net.DefaultResolver
	}
	if _, _, err := net.SplitHostPort(server); err != nil {
		server = net.JoinHostPort(strings.Trim(server, "[]"), "53")
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server)
	}}
}

// fixedTarget returns a target that connects to address, but has n for its authority and in TLS.
func fixedTarget(n *name, address string) (target string, options []grpc.DialOption) {
	fixed := manual.NewBuilderWithScheme("knightly")
	fixed.InitialState(resolver.State{Addresses: []resolver.Address{{Addr: address}}})
	return fixed.Scheme() + ":///" + net.JoinHostPort(n.host, n.port), []grpc.DialOption{grpc.WithResolvers(fixed)}
}

// refreshNames starts the lookups that are due. It needs s.mu.
func (s *Set) refreshNames(now time.Time, urgent bool) {
	interval := refreshInterval
	if urgent {
		interval = urgentInterval
	}
	for _, n := range s.names {
		if n.dns != nil && !n.lookingUp && now.Sub(n.lookedUp) >= interval {
			n.lookingUp = true
			s.running.Go(func() { s.lookUp(n) })
		}
	}
}

func (s *Set) lookUp(n *name) {
	ctx, cancel := context.WithTimeout(s.ctx, lookupTimeout)
	defer cancel()
	hosts, _ := n.dns.LookupHost(ctx, n.host) // after a failure, what was known still stands

	s.mu.Lock()
	defer s.mu.Unlock()
	n.lookingUp, n.lookedUp = false, time.Now()
	var current []*replica
	for _, host := range hosts {
		if r := s.replicaAt(n, net.JoinHostPort(host, n.port)); r != nil {
			current = append(current, r)
		}
	}
	switch {
	case len(current) > 0:
		s.retire(n.replicas, current)
		s.setReplicas(n, current)
	case len(n.replicas) == 0:
		s.setReplicas(n, []*replica{n.whole})
	}
}

// replicaAt returns n's replica at an address, which is new if it had none there. It needs s.mu.
func (s *Set) replicaAt(n *name, address string) *replica {
	if known := slices.IndexFunc(n.replicas, func(r *replica) bool { return r.address == address }); known >= 0 {
		return n.replicas[known]
	}
	target, options := fixedTarget(n, address)
	r, _ := s.newReplica(address, target, options...) // only bad options could fail it, and n.whole has the same
	return r
}

// retire closes the replicas that are not current, once their calls have had time to end.
func (s *Set) retire(replicas, current []*replica) {
	for _, r := range replicas {
		if !slices.Contains(current, r) {
			time.AfterFunc(retirement, r.close)
		}
	}
}

// setReplicas needs s.mu.
func (s *Set) setReplicas(n *name, replicas []*replica) {
	n.replicas = replicas
	s.replicas = nil
	for _, n := range s.names {
		s.replicas = append(s.replicas, n.replicas...)
	}
	s.announce()
}
