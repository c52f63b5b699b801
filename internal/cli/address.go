package cli

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/text"
)

// serverTargets returns the addresses of --server as gRPC spells them.
// If one cannot work, its error says how to write it.
func serverTargets(addresses string, withTLS bool) (string, error) {
	targets := strings.Split(addresses, ",")
	for i, target := range targets {
		target = strings.TrimSpace(target)
		scheme, rest, hasScheme := strings.Cut(target, "://")
		switch scheme = strings.ToLower(scheme); {
		case scheme == "unix" && hasScheme && rest == "", strings.HasPrefix(target, "/"):
			path := cmp.Or(strings.TrimPrefix(target, "unix://"), "/run/knightly.sock")
			return "", fmt.Errorf("--server takes a socket as unix://PATH, not %s; try --server unix://%s",
				fault.Quote(target), text.Printable(path))
		case !hasScheme && strings.HasSuffix(target, "/"):
			return "", misspeltAddress(target, target, "50051", "")
		case hasScheme && scheme == "unix" && !strings.HasPrefix(rest, "/"):
			targets[i] = "unix:" + rest // gRPC's spelling of a relative path
		case hasScheme && (scheme == "http" || scheme == "grpc" || scheme == "tcp"):
			return "", misspeltAddress(target, rest, "50051", "")
		case hasScheme && (scheme == "https" || scheme == "grpcs"):
			return "", misspeltAddress(target, rest, "443", " --tls")
		case isBareHost(target) && !withTLS: // With TLS, gRPC takes port 443.
			return "", misspeltAddress(target, target, "50051", "")
		}
	}
	return strings.Join(targets, ","), nil
}

// isBareHost reports whether a target is a host with no port, scheme or path.
func isBareHost(target string) bool {
	return target != "" && !hasPort(target) && !strings.Contains(target, "/") && !strings.HasPrefix(target, "unix:")
}

func hasPort(address string) bool {
	_, port, err := net.SplitHostPort(address)
	return err == nil && port != ""
}

func misspeltAddress(given, host, defaultPort, flags string) error {
	host, _, _ = strings.Cut(host, "/")
	if !hasPort(host) {
		host = net.JoinHostPort(strings.Trim(strings.TrimSuffix(host, ":"), "[]"), defaultPort)
	}
	return fmt.Errorf("--server takes the host and port of the gRPC service, not %s; try --server %s%s",
		fault.Quote(given), text.Printable(host), flags)
}
