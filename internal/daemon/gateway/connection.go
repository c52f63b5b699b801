package gateway

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/internal/daemon/transit"
)

// A connection is an HTTP caller's, with the gRPC connection that carries its calls.
type connection struct {
	net.Conn
	gateway *Gateway
	counted *transit.Counted
	isHTTP2 atomic.Bool

	mu       sync.Mutex
	inner    *grpc.ClientConn // nil until the first call
	isClosed bool
}

// A countingListener keeps HTTP connections within the server's limit on connections.
type countingListener struct {
	net.Listener
	gateway *Gateway
}

func (l countingListener) Accept() (net.Conn, error) {
	for {
		raw, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if counted, hasRoom := l.gateway.config.Meter.Count(raw); hasRoom {
			return &connection{Conn: raw, gateway: l.gateway, counted: counted}, nil
		}
		_ = raw.Close() // that is the refusal
	}
}

func (c *connection) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	if !c.isHTTP2.Load() { // HTTP/2 has other frames between requests, and bounds the memory of its headers itself.
		c.counted.NoteRead(n)
	}
	return n, err
}

func (c *connection) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isClosed = true
	if c.inner != nil {
		_ = c.inner.Close() // it fails only if it is closed already
	}
	c.counted.Release()
	return c.Conn.Close()
}

func connectionOf(conn net.Conn) *connection {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	return conn.(*connection)
}

type connectionKey struct{}

func withConnection(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, connectionOf(conn))
}

func connectionFor(r *http.Request) *connection {
	return r.Context().Value(connectionKey{}).(*connection)
}

// asCall returns a request's context with its caller and its token, as a gRPC call's has them.
func asCall(r *http.Request) context.Context {
	ctx := peer.NewContext(r.Context(), connectionFor(r).peerOf(r))
	return metadata.NewIncomingContext(ctx, metadata.MD{"authorization": r.Header.Values("Authorization")})
}

func noteState(conn net.Conn, state http.ConnState) {
	connectionOf(conn).counted.SetInUse(state == http.StateActive)
}

// peerOf returns who a request comes from, as gRPC would see it.
func (c *connection) peerOf(r *http.Request) *peer.Peer {
	p := &peer.Peer{Addr: c.RemoteAddr()}
	if r.TLS != nil {
		p.AuthInfo = credentials.TLSInfo{State: *r.TLS,
			CommonAuthInfo: credentials.CommonAuthInfo{SecurityLevel: credentials.PrivacyAndIntegrity}}
	}
	return p
}

// toService returns the connection's way to the gRPC server.
func (c *connection) toService(caller *peer.Peer) (_ *grpc.ClientConn, err error) {
	// A window that is set does not grow, so what a slow reader has not read stays where the server counts it.
	const windowBytes = 64 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed {
		return nil, net.ErrClosed
	}
	if c.inner == nil {
		c.inner, err = grpc.NewClient("passthrough:///gateway",
			grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDisableRetry(),
			grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithStaticConnWindowSize(windowBytes),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
				return c.gateway.pipes.dial(ctx, caller)
			}))
	}
	return c.inner, err
}

// pipes is a listener in memory, whose connections each stand for a caller.
type pipes struct {
	*bufconn.Listener
	dialling sync.Mutex
	callers  chan *peer.Peer
}

func newPipes() *pipes {
	const pipeBytes = 16 << 10
	return &pipes{Listener: bufconn.Listen(pipeBytes), callers: make(chan *peer.Peer)}
}

// dial hands over one connection and then its caller, so that the two always match.
func (p *pipes) dial(ctx context.Context, caller *peer.Peer) (net.Conn, error) {
	p.dialling.Lock()
	defer p.dialling.Unlock()
	conn, err := p.DialContext(ctx)
	if err == nil {
		p.callers <- caller
	}
	return conn, err
}

func (p *pipes) Accept() (net.Conn, error) {
	conn, err := p.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return transit.Relayed(conn, <-p.callers), nil
}
