// Package loopback tells whether traffic to an address stays on this machine.
package loopback

import (
	"net"
	"net/netip"
	"strings"
)

// Target reports whether a host and port, or a gRPC target, is certain to be on this machine.
func Target(target string) bool {
	// gRPC takes unix:50051 for a socket too, and not for a host.
	if strings.HasPrefix(target, "unix:") {
		return true
	}
	for _, scheme := range []string{"dns:///", "passthrough:///"} {
		target = strings.TrimPrefix(target, scheme)
	}
	host, _, err := net.SplitHostPort(target)
	if err != nil {
		host = target
	}
	return Host(host)
}

// Host reports whether a name or an IP address is certain to be this machine's.
func Host(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
