// Package gateway serves the API as JSON over HTTP. It is only a translator: each HTTP
// connection gets a gRPC connection of its own to the same server, in memory and in its
// caller's name, so every guard of that server applies to it.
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
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess/fault"
	routes "github.com/knightly/knightly/internal/daemon/gateway/generated/knightly/v1"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// Config says what a Gateway serves, and to whom.
type Config struct {
	Host  *grpc.Server
	Meter *transit.Meter // the host's
	TLS   *tls.Config    // nil for plain HTTP

	// CheckToken is the host's check, or nil. It is made here too, so that nothing is parsed for a stranger.
	CheckToken func(context.Context) (context.Context, error)

	Origins      []string // from which browsers may call
	MessageBytes int      // of JSON
	HeaderBytes  int
	Idle         time.Duration

	ErrorLog *log.Logger
}

// A Gateway is an HTTP server.
type Gateway struct {
	config Config
	http   *http.Server
	pipes  *pipes
}

// New returns a gateway that is not yet serving.
func New(config Config) (*Gateway, error) {
	g := &Gateway{config: config, pipes: newPipes()}
	api := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, newMarshaler()),
		runtime.WithIncomingHeaderMatcher(forwardedHeader),
		runtime.WithOutgoingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithErrorHandler(writeError))
	if err := routes.RegisterSolverServiceHandlerClient(context.Background(), api, pb.NewSolverServiceClient(relay{})); err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	mux.Handle("POST /", g.metered(api))
	for path, description := range descriptions {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			// Nothing can be done for a caller who has gone.
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(config.Idle))
			_, _ = w.Write(description)
		})
	}
	const headerTime = 10 * time.Second
	g.http = &http.Server{
		Handler: closingUnlessRead(g.withOrigins(g.withTokens(mux))), TLSConfig: config.TLS, ErrorLog: config.ErrorLog,
		MaxHeaderBytes: config.HeaderBytes, ReadHeaderTimeout: min(headerTime, config.Idle), ReadTimeout: config.Idle, IdleTimeout: config.Idle,
		HTTP2:       &http.HTTP2Config{MaxReceiveBufferPerConnection: 64 << 10, MaxReceiveBufferPerStream: 64 << 10, WriteByteTimeout: config.Idle},
		ConnContext: withConnection, ConnState: noteState,
	}
	return g, nil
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

// closingUnlessRead ends an HTTP/1 connection after a request with a body, unless request.Read gets
// to its end in time to take the header back. What is left of a body must never pass for the next request.
func closingUnlessRead(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor == 1 && r.ContentLength != 0 {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

func (g *Gateway) withTokens(next http.Handler) http.Handler {
	if g.config.CheckToken == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := g.config.CheckToken(asCall(r)); err != nil {
			g.refuseUnread(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// withOrigins refuses a browser's request from an origin that is not listed. To leave out the
// headers would not do: a page could still make the server work, without seeing the answer.
func (g *Gateway) withOrigins(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, header := r.Header.Get("Origin"), w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Vary", "Origin")
		if origin == "" {
			next.ServeHTTP(w, r)
			return
		}
		if !slices.Contains(g.config.Origins, origin) {
			g.refuseUnread(w, r, status.Errorf(codes.PermissionDenied, "the origin %s is not one that --http-origins lists", fault.Quote(origin)))
			return
		}
		header.Set("Access-Control-Allow-Origin", origin)
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Methods", "GET, POST")
		header.Set("Access-Control-Allow-Headers", "authorization, content-type, grpc-timeout, "+strings.Join(forwardedHeaders, ", "))
		header.Set("Access-Control-Max-Age", "600")
		w.WriteHeader(http.StatusNoContent)
	})
}
