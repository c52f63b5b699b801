// Package replicas spreads calls over the servers that some gRPC targets resolve to.
//
// One grpc.ClientConn carries all the calls. This package gives it what gRPC's own
// resolvers and round_robin lack:
//
//   - list.go is a resolver that joins several targets, each with its own authority.
//   - dns.go is a resolver that asks again within seconds, but only while calls are being made.
//   - policy.go and picker.go are a balancing policy that sends a second attempt to another
//     replica, and does not take one replica's bad certificate for everyone's.
//   - health.go checks the replicas, and logs nothing about one that has no health service.
//   - config.go selects that policy without discarding the caller's service config.
//
// A lone target with any other resolver, such as xds:///name, goes straight to gRPC. It gets
// this package's policy unless its service config chooses another.
package replicas

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A Conn is a connection to all the replicas of a service. It asks DNS and checks
// health only when a call has set that off, so an idle one makes no traffic.
type Conn struct {
	channel *grpc.ClientConn
	list    *targetList // nil if gRPC resolves the target by itself
	dns     *dnsBuilder
	tasks   *taskGroup
}

// New returns a connection to the replicas at some gRPC targets. It connects on first use.
func New(targets []string, options []grpc.DialOption) (*Conn, error) {
	tasks := newTaskGroup()
	c := &Conn{dns: &dnsBuilder{tasks: tasks}, tasks: tasks}
	// gRPC takes the first resolver for a scheme, so the caller's own for "dns" would win.
	options = append(slices.Clone(options), grpc.WithResolvers(c.dns))

	scheme, err := schemeOf(targets[0], options)
	if err != nil {
		return nil, err
	}
	if len(targets) == 1 && !slices.Contains(plainSchemes, scheme) {
		c.channel, err = grpc.NewClient(targets[0], withPolicyByDefault(scheme, options)...)
	} else {
		err = c.openList(targets, scheme, options)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// plainSchemes are the schemes whose resolvers give addresses and no service config.
var plainSchemes = []string{"dns", "passthrough", "unix", "unix-abstract"}

// schemeOf returns the scheme of the resolver that gRPC chooses for a target.
func schemeOf(target string, options []grpc.DialOption) (string, error) {
	channel, err := grpc.NewClient(target, options...)
	if err != nil {
		return "", fmt.Errorf("%s: %w", target, err)
	}
	defer channel.Close()
	scheme, _, _ := strings.Cut(channel.CanonicalTarget(), ":")
	return scheme, nil
}

// openList makes a channel that is named after the first target, whose scheme is given, but resolves them all.
func (c *Conn) openList(targets []string, scheme string, options []grpc.DialOption) error {
	config, err := configWithCallersMethods(options)
	if err != nil {
		return err
	}
	c.list, err = newTargetList(targets, scheme, options, c.tasks)
	if err != nil {
		return err
	}
	c.channel, err = grpc.NewClient(targets[0], slices.Concat(
		[]grpc.DialOption{grpc.WithResolvers(c.list)},
		options,
		// The list's addresses already say which of them are reached through a proxy.
		[]grpc.DialOption{grpc.WithDefaultServiceConfig(config), grpc.WithNoProxy()},
	)...)
	if err != nil {
		c.list.closeTargets()
	}
	return err
}

// ErrClosed is the error of a call on a Conn that has been closed.
var ErrClosed = status.Error(codes.Canceled, "the client is closed")

// Close ends the connection and its calls. It may be called more than once, and never fails.
func (c *Conn) Close() error {
	c.tasks.stop()
	_ = c.channel.Close() // It fails only if it is closed already.
	if c.list != nil {
		c.list.closeTargets()
	}
	c.tasks.wait()
	return nil
}

// Lifetime returns a context that Close ends.
func (c *Conn) Lifetime() context.Context { return c.tasks.ctx }

// Invoke implements grpc.ClientConnInterface.
func (c *Conn) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	current := &call{conn: c}
	return current.explain(c.channel.Invoke(current.attachTo(ctx), method, request, response, options...))
}

// NewStream implements grpc.ClientConnInterface.
func (c *Conn) NewStream(
	ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	current := &call{conn: c}
	stream, err := c.channel.NewStream(current.attachTo(ctx), description, method, options...)
	return stream, current.explain(err)
}

// A call is what a Conn and the picker tell each other about one RPC. It travels in
// the RPC's context, because gRPC builds the picker from a global registry, and
// passes on only the text of the picker's errors.
type call struct {
	conn       *Conn
	checked    *replica    // the replica that the call must go to, if it is a health check
	isRejected atomic.Bool // the last pick found that the TLS handshake fails with every replica
}

type callKey struct{}

func (c *call) attachTo(ctx context.Context) context.Context {
	return context.WithValue(ctx, callKey{}, c)
}

// callOf returns the call in ctx. It returns nil if the RPC was not made through a Conn.
func callOf(ctx context.Context) *call {
	current, _ := ctx.Value(callKey{}).(*call)
	return current
}

// explain adds the cause to the error with which gRPC ended the call.
func (c *call) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case c.conn.Lifetime().Err() != nil:
		return ErrClosed
	case c.isRejected.Load() && status.Code(err) == codes.Unavailable:
		return rejectedError{err}
	default:
		return err
	}
}

// A taskGroup runs a Conn's background work, so that Close can end it and wait for it.
type taskGroup struct {
	ctx     context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex // keeps a task from starting once stop has returned
	running sync.WaitGroup
}

func newTaskGroup() *taskGroup {
	ctx, cancel := context.WithCancel(context.Background())
	return &taskGroup{ctx: ctx, cancel: cancel}
}

// start runs task in the background, unless the group has been stopped.
func (g *taskGroup) start(task func(context.Context)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() == nil {
		g.running.Go(func() { task(g.ctx) })
	}
}

func (g *taskGroup) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cancel()
}

func (g *taskGroup) wait() { g.running.Wait() }
