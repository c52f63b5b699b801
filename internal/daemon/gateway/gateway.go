// Package gateway serves the API as JSON over HTTP. It is only a translator:
// each HTTP connection gets a gRPC connection of its own to the same server, in
// memory and in its caller's name, so every guard of that server applies to it.
//
// JSON costs far more than the answers do, so the translation is shared among callers as the
// service's own work is: see requestReader for the way in, and responseWriter and backlog for the way out.
package gateway

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// Config says what a Gateway serves, and to whom.
type Config struct {
	Host  *grpc.Server
	Meter *transit.Meter // the host's, with which the service has been registered
	TLS   *tls.Config    // nil for plain HTTP

	// CheckToken is the host's check, or nil. It is made here too, so that nothing is parsed for a stranger.
	CheckToken func(context.Context) (context.Context, error)

	// Page has the files of a web page by their paths, or is nil. They need no token, since the page asks for one.
	Page map[string]File

	Origins      []string // from which browsers may call
	MessageBytes int      // of JSON
	UnreadBytes  int64    // of a batch's responses, which are kept while its caller is still sending
	Idle         time.Duration

	ErrorLog *log.Logger
}

// A Gateway is an HTTP server.
type Gateway struct {
	config  Config
	http    *http.Server
	pipes   *pipes
	methods map[string]protoreflect.MethodDescriptor // by path
	headers *runtime.ServeMux                        // It only turns a request's headers into those of a call.
}

// New returns a gateway that is not yet serving.
func New(config Config) *Gateway {
	g := &Gateway{
		config: config, pipes: newPipes(), methods: map[string]protoreflect.MethodDescriptor{},
		headers: runtime.NewServeMux(runtime.WithIncomingHeaderMatcher(forwardedHeader)),
	}
	for _, method := range rpc.Methods() {
		g.methods[rpc.PathOf(method)] = method
	}
	const headerTime = 10 * time.Second
	// A stream that waits its turn leaves its window full. The connection's
	// has room for them all, or it would stop the others.
	const streams, windowBytes = 256, 64 << 10
	g.http = &http.Server{
		Handler: g, TLSConfig: config.TLS, ErrorLog: config.ErrorLog, MaxHeaderBytes: transit.ReadableHeaderBytes,
		ReadHeaderTimeout: min(headerTime, config.Idle), ReadTimeout: config.Idle, IdleTimeout: config.Idle,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: streams, WriteByteTimeout: config.Idle,
			MaxReceiveBufferPerStream: windowBytes, MaxReceiveBufferPerConnection: streams * windowBytes,
		},
		ConnContext: withConnection, ConnState: noteState,
	}
	return g
}

// Serve serves until Shutdown, and then returns nil.
func (g *Gateway) Serve(listener net.Listener) error {
	go g.config.Host.Serve(g.pipes) //nolint:errcheck // It fails only once the host has stopped.
	counted := countingListener{listener, g}
	var err error
	if g.config.TLS != nil {
		err = g.http.ServeTLS(counted, "", "")
	} else {
		err = g.http.Serve(counted)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Shutdown stops accepting, and waits for the requests in progress.
func (g *Gateway) Shutdown(ctx context.Context) error { return g.http.Shutdown(ctx) }

// forwardedHeaders go on to the gRPC call, as does Authorization by itself.
var forwardedHeaders = []string{"traceparent", "tracestate", "baggage", rpc.HeartbeatHeader, rpc.ProgressHeader}

func forwardedHeader(name string) (string, bool) {
	name = strings.ToLower(name)
	return name, slices.Contains(forwardedHeaders, name)
}
