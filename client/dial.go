package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/loopback"
	"github.com/knightly/knightly/internal/rpc/secrets"
)

// A DialOption adjusts the connection that Dial makes.
type DialOption func(*dialConfig)

type dialConfig struct {
	tls           *tls.Config
	token         string
	insecureToken bool
	grpcOptions   []grpc.DialOption
}

// WithTLS connects over TLS. A nil config trusts the system's authorities.
func WithTLS(config *tls.Config) DialOption {
	if config == nil {
		config = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	return func(c *dialConfig) { c.tls = config }
}

// WithToken sends a bearer token with every call.
func WithToken(token string) DialOption { return func(c *dialConfig) { c.token = token } }

// WithInsecureToken lets the token go in clear text beyond loopback.
func WithInsecureToken() DialOption { return func(c *dialConfig) { c.insecureToken = true } }

// WithGRPC passes options on to grpc.NewClient, after those of Dial itself. A default service
// config sets each method's timeout, size limits and retries. It chooses how calls spread
// only for a lone target that has a resolver of the caller's.
func WithGRPC(options ...grpc.DialOption) DialOption {
	return func(c *dialConfig) { c.grpcOptions = append(c.grpcOptions, options...) }
}

// ErrInsecureToken is the error of a Dial that would send a token in clear text beyond loopback.
var ErrInsecureToken = errors.New("the token would go in clear text beyond loopback")

// Dial returns a client for the service at address: a host and port, any other
// gRPC target, or several with commas between. Calls spread over all the healthy
// replicas that those names resolve to. It connects on first use.
//
// For xds:///NAME, the program must import google.golang.org/grpc/xds, and dial that target alone,
// since a list uses only its resolvers' addresses. A lone target keeps its resolver's service config:
//
//   - If there is none, or its policy is knightly_replicas, calls spread over the healthy replicas.
//   - If it names another policy, as a mesh's does, that policy spreads the calls. A copy of a slow call may then go
//     to the same replica, and a bad certificate is tried again.
//   - If it names no policy, calls spread only if it comes from a resolver that was given to resolver.Register.
//     Otherwise gRPC sends every call to the first address.
//
// For host names, IP addresses, sockets and lists, only the methodConfig of grpc.WithDefaultServiceConfig applies.
func Dial(address string, options ...DialOption) (*Client, error) {
	var config dialConfig
	for _, option := range options {
		option(&config)
	}
	if !secrets.IsToken(config.token) {
		return nil, errors.New("a token must be printable ASCII with no spaces")
	}
	targets := strings.Split(address, ",")
	for i := range targets {
		targets[i] = strings.TrimSpace(targets[i])
		if targets[i] == "" {
			return nil, fmt.Errorf("%q has an empty address", address)
		}
		if config.needsLoopback() && !loopback.Target(targets[i]) {
			return nil, fmt.Errorf("%s: %w", targets[i], ErrInsecureToken)
		}
		hasScheme := strings.Contains(targets[i], "://") || strings.HasPrefix(targets[i], "dns:")
		if _, _, err := net.SplitHostPort(targets[i]); err != nil && len(targets) > 1 && !hasScheme {
			return nil, fmt.Errorf("each of several addresses must be a host and a port: %w", err)
		}
	}

	conn, err := replicas.New(targets, config.optionsFor(targets))
	if err != nil {
		return nil, err
	}
	c := New(conn)
	c.owned = conn
	return c, nil
}

// needsLoopback reports whether a token would go in clear text without the caller's consent.
func (c *dialConfig) needsLoopback() bool { return c.token != "" && c.tls == nil && !c.insecureToken }

func (c *dialConfig) optionsFor(targets []string) []grpc.DialOption {
	transport := insecure.NewCredentials()
	if c.tls != nil {
		transport = credentials.NewTLS(c.tls)
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithWriteBufferSize(rpc.SocketBufferBytes),
		grpc.WithReadBufferSize(rpc.SocketBufferBytes),
		// gRPC would wait up to two minutes before trying a replica again.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{
				BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second,
			},
			MinConnectTimeout: 10 * time.Second,
		}),
		// A stock server drops a client that pings within five minutes. The timeout
		// also ends a connection whose data has gone unacknowledged for that long.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 6 * time.Minute, Timeout: 5 * time.Second}),
	}
	if !slices.ContainsFunc(targets, func(target string) bool { return !loopback.Target(target) }) {
		// Go spares only some spellings of loopback from HTTPS_PROXY, and a proxy would see the token.
		options = append(options, grpc.WithNoProxy())
	}
	if c.token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer(c.token)))
	}
	return append(options, c.grpcOptions...)
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity is false because Dial has made its own check, which allows loopback.
func (bearer) RequireTransportSecurity() bool { return false }
