package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	_ "google.golang.org/grpc/health" // let round_robin skip replicas that are not serving
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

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

// WithGRPC passes options on to grpc.NewClient, after those of Dial itself.
func WithGRPC(options ...grpc.DialOption) DialOption {
	return func(c *dialConfig) { c.grpcOptions = append(c.grpcOptions, options...) }
}

// ErrInsecureToken is the error of a Dial that would send a token in clear text beyond loopback.
var ErrInsecureToken = errors.New("the token would go in clear text beyond loopback")

// Dial returns a client for the service at address: a host and port, any other
// gRPC target, or several hosts and ports with commas between. Calls spread over
// all the healthy replicas that those names resolve to. It connects on first use.
func Dial(address string, options ...DialOption) (*Client, error) {
	var config dialConfig
	for _, option := range options {
		option(&config)
	}
	if !secrets.IsToken(config.token) {
		return nil, errors.New("a token must be printable ASCII with no spaces")
	}
	transport := insecure.NewCredentials()
	if config.tls != nil {
		transport = credentials.NewTLS(config.tls)
	}
	grpcOptions := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}`),
		grpc.WithDisableServiceConfig(),
		grpc.WithWriteBufferSize(rpc.SocketBufferBytes), grpc.WithReadBufferSize(rpc.SocketBufferBytes),
		// gRPC would wait up to two minutes before trying a replica again.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 2 * time.Second},
			MinConnectTimeout: 10 * time.Second,
		}),
		// Pings take a frozen replica out of the rotation. gRPC allows none more often.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
	}

	addresses := strings.Split(address, ",")
	allLoopback := true
	for i := range addresses {
		if addresses[i] = strings.TrimSpace(addresses[i]); addresses[i] == "" {
			return nil, fmt.Errorf("%q has an empty address", address)
		}
		allLoopback = allLoopback && loopback.Target(addresses[i])
		if config.token != "" && config.tls == nil && !config.insecureToken && !loopback.Target(addresses[i]) {
			return nil, fmt.Errorf("%s: %w", addresses[i], ErrInsecureToken)
		}
	}
	if allLoopback {
		// Go spares only some spellings of loopback from HTTPS_PROXY, and a proxy would see the token.
		grpcOptions = append(grpcOptions, grpc.WithNoProxy())
	}
	if config.token != "" {
		grpcOptions = append(grpcOptions, grpc.WithPerRPCCredentials(bearer(config.token)))
	}
	target := addresses[0]
	if len(addresses) > 1 {
		list, err := listResolver(addresses, config.tls)
		if err != nil {
			return nil, err
		}
		target, grpcOptions = list.Scheme()+":///"+target, append(grpcOptions, grpc.WithResolvers(list))
	}

	conn, err := grpc.NewClient(target, append(grpcOptions, config.grpcOptions...)...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	c := New(conn)
	c.owned = conn
	return c, nil
}

func listResolver(addresses []string, security *tls.Config) (*manual.Resolver, error) {
	var state resolver.State
	for _, address := range addresses {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return nil, fmt.Errorf("each of several addresses must be a host and a port: %w", err)
		}
		name := address
		if security != nil && security.ServerName != "" {
			name = security.ServerName
		}
		state.Addresses = append(state.Addresses, resolver.Address{Addr: address, ServerName: name})
	}
	list := manual.NewBuilderWithScheme("knightly")
	list.InitialState(state)
	return list, nil
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity is false because Dial has made its own check, which allows loopback.
func (bearer) RequireTransportSecurity() bool { return false }
