// Package transit bounds what gRPC itself holds for callers: connections, calls,
// and messages that have arrived but not been received, or been sent but not read.
//
// gRPC reads a whole message before a handler can learn its size, and keeps a
// response after its call has ended. It has no budget for either, and no hook at
// which to keep one. So a Meter follows the HTTP/2 frames on each connection. It
// changes none, and reads only their headers and the length of each message.
package transit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/tap"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/rpc"
)

// Limits are what a Meter allows, over all callers.
type Limits struct {
	Connections, Calls int
	Bytes              int64 // of messages in transit
	MessageBytes       int   // past this, gRPC refuses a message unread
}

// A Meter keeps one gRPC server within its limits. When one is reached, the caller who has the most loses.
type Meter struct {
	limits     Limits
	nameCaller func(context.Context) string
	// Refused is told of each refusal that no interceptor can see. The caller is empty if it is not known.
	Refused                   func(from net.Addr, caller string, err error)
	connections, calls, bytes *admission.Pool

	gate     *admission.Gate // the service's, once that is registered
	accounts accounts
}

// New returns a meter. nameCaller is given each call's context, with its peer and metadata, and must be quick.
func New(limits Limits, nameCaller func(context.Context) string) *Meter {
	return &Meter{
		limits: limits, nameCaller: nameCaller, Refused: func(net.Addr, string, error) {},
		connections: admission.NewPool(int64(limits.Connections)),
		calls:       admission.NewPool(int64(limits.Calls)),
		bytes:       admission.NewPool(limits.Bytes),
	}
}

// Used returns how much of each limit is in use.
func (m *Meter) Used() (connections, calls, bytes int64) {
	return m.connections.Used(), m.calls.Used(), m.bytes.Used()
}

// Queued returns how many of a gateway's requests are waiting for room to be read.
func (m *Meter) Queued() int64 { return m.bytes.Queued() }

// The errors of a connection that is refused.
var (
	ErrTooManyConnections = errors.New("the server has its most connections open already")
	ErrHandshake          = errors.New("the TLS handshake failed")
)

// Options returns the options of a server that has the given transport security.
// Its services must be registered through Registrar.
func (m *Meter) Options(security credentials.TransportCredentials) []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.Creds(meteredCredentials{security, m}),
		grpc.InTapHandle(m.startCall),
		grpc.MaxHeaderListSize(ReadableHeaderBytes),
		// A conn buffers for itself. With a buffer of its own gRPC would read ahead,
		// and startCall could not tell which stream it is called for.
		grpc.ReadBufferSize(0),
		grpc.WriteBufferSize(bufferBytes),
	}
}

// meteredCredentials is where a server lets its connections be wrapped inside TLS.
type meteredCredentials struct {
	credentials.TransportCredentials
	meter *Meter
}

func (c meteredCredentials) ServerHandshake(raw net.Conn) (net.Conn, credentials.AuthInfo, error) {
	metered := newConn(c.meter, raw)
	if relay, isRelayed := raw.(relayed); isRelayed {
		metered.start(raw)
		return metered, relay.caller.AuthInfo, nil
	}
	if err := metered.admit(1); err != nil {
		return nil, nil, err
	}
	secured, info, err := c.TransportCredentials.ServerHandshake(raw)
	if err != nil {
		metered.hold.Release()
		if !errors.Is(err, io.EOF) { // as from a check that the port is open
			c.meter.Refused(raw.RemoteAddr(), "", fmt.Errorf("%w: %w", ErrHandshake, err))
		}
		return nil, nil, err
	}
	metered.start(secured)
	return metered, info, nil
}

func (c meteredCredentials) Clone() credentials.TransportCredentials {
	return meteredCredentials{c.TransportCredentials.Clone(), c.meter}
}

// startCall is run by gRPC as soon as it has read a call's headers, and before it reads on.
func (m *Meter) startCall(ctx context.Context, info *tap.Info) (context.Context, error) {
	p, _ := peer.FromContext(ctx)
	c := newCall(p.LocalAddr.(connAddr).conn, m.nameCaller(ctx))
	c.conn.longHeaders.end()
	err := CheckHeaders(info.Header)
	if err == nil && !c.slot.Resize(1) {
		err = m.errTooManyCalls()
	}
	if err != nil {
		m.Refused(p.Addr, c.caller, err)
		return ctx, err
	}
	c.conn.add(c)
	if _, isRelayed := c.conn.raw.(relayed); isRelayed {
		m.accounts.attach(c, info.Header)
	}
	return context.WithValue(ctx, callKey{}, c), nil
}

func (m *Meter) errTooManyCalls() error {
	return rpc.Busy(fmt.Sprintf("the server has its most calls, %d, in progress already; try again", m.limits.Calls))
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

// Caller returns the name that the meter gave to the caller of a call.
func Caller(ctx context.Context) string { return callOf(ctx).caller }
