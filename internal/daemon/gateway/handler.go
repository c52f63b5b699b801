package gateway

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/daemon/gateway/transcode"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// ServeHTTP answers a request, or refuses it.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ProtoMajor == 1 && r.ContentLength != 0 {
		// What is left of a body must never pass for the next request. This is taken back if none is left.
		w.Header().Set("Connection", "close")
	}
	connectionFor(r).isHTTP2.Store(r.ProtoMajor > 1)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	l := &link{body: r.Body, response: w, control: http.NewResponseController(w), idle: g.config.Idle}
	defer l.close()
	_ = l.control.EnableFullDuplex() // It fails only for HTTP/2, which always is.
	l.account = g.config.Meter.OpenAccount(asCall(r), func() {
		cancel()
		l.cutOff()
	})
	defer l.account.Close()

	method := g.methods[r.URL.Path]
	responses := &responseWriter{
		link: l, isStream: method != nil && method.IsStreamingServer(), job: l.account.NewJob(),
	}
	isPreflight, err := g.checkCaller(w.Header(), r)
	switch {
	case err != nil:
		responses.writeError(l.account.Refuse(err))
		l.linger(lingerPause) // Little time is spent on a stranger.
	case isPreflight:
		w.WriteHeader(http.StatusNoContent)
	default:
		g.serve(ctx, r, method, responses)
	}
}

// checkCaller refuses a request for who sends it, before anything is parsed for them.
func (g *Gateway) checkCaller(header http.Header, r *http.Request) (isPreflight bool, err error) {
	isPreflight, err = g.checkOrigin(header, r)
	if err == nil {
		err = transit.CheckHeaders(r.Header)
	}
	if err != nil || isPreflight {
		return isPreflight, err
	}
	if _, isPage := g.config.Page[r.URL.Path]; isPage && isRead(r) {
		return false, g.checkPagesHost(r)
	}
	if g.config.CheckToken != nil {
		_, err = g.config.CheckToken(asCall(r))
	}
	return false, err
}

// checkOrigin refuses a browser's request from an origin that is not listed. To leave out the
// headers would not do: a page could still make the server work, without seeing the answer.
func (g *Gateway) checkOrigin(header http.Header, r *http.Request) (isPreflight bool, err error) {
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" || g.isPagesOrigin(origin, r) {
		return false, nil
	}
	if !slices.Contains(g.config.Origins, origin) {
		return false, status.Errorf(codes.PermissionDenied, "the origin %s is not one that --http-origins lists",
			fault.Quote(origin))
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After")
	if r.Method != http.MethodOptions {
		return false, nil
	}
	allowed := append([]string{"authorization", "content-type", "content-encoding", "grpc-timeout"},
		forwardedHeaders...)
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers", strings.Join(allowed, ", "))
	header.Set("Access-Control-Max-Age", "600")
	return true, nil
}

// serve answers a caller who may call. The method is nil unless the path is that of an RPC.
func (g *Gateway) serve(
	ctx context.Context, r *http.Request, method protoreflect.MethodDescriptor, responses *responseWriter,
) {
	l := responses.link
	l.readTime, l.isReadTimed = g.config.Idle, method == nil || !method.IsStreamingClient()
	_ = l.control.SetReadDeadline(time.Time{}) // The link times each read from now on.

	var sending sync.WaitGroup
	var err error
	description, isDescription := descriptions[r.URL.Path]
	file, isPage := g.config.Page[r.URL.Path]
	switch {
	case method != nil && r.Method == http.MethodPost:
		err = g.relay(ctx,
			&exchange{request: r, method: method, account: l.account, responses: responses, sending: &sending})
	case isPage && isRead(r):
		responses.writeFile(file)
	case isDescription && isRead(r):
		responses.begin(http.StatusOK, "application/json")
		_ = l.write(description) // Nothing can be done for a caller who has gone.
	default:
		err = l.account.Refuse(noSuchRoute(l.response.Header(), r, method != nil, isDescription || isPage))
	}
	if err != nil {
		responses.writeError(l.account.Outcome(asStatus(err)))
	}

	switch {
	case r.ProtoMajor > 1:
		l.linger(0) // HTTP/2 can end a request's body without harm to its response.
	case r.ContentLength < 0:
		l.linger(endlessBodyLinger)
	default:
		l.linger(g.config.Idle)
	}
	sending.Wait()
	l.discardBody()
}

func noSuchRoute(header http.Header, r *http.Request, isRPC, isFile bool) error {
	const advice = "GET /openapi.v3.json describes the API"
	allowed := http.MethodPost
	switch {
	case isFile:
		allowed = http.MethodGet
	case !isRPC:
		return rpc.NoSuchRoute(codes.NotFound,
			fmt.Sprintf("Not Found: there is no %s; %s", fault.Quote(r.URL.Path), advice))
	}
	header.Set("Allow", allowed)
	message := fmt.Sprintf("%s takes %s, not %s; %s", r.URL.Path, allowed, fault.Quote(r.Method), advice)
	return httpError{rpc.NoSuchRoute(codes.Unimplemented, message), http.StatusMethodNotAllowed}
}

// relay completes an exchange, and runs it within the server's limits.
func (g *Gateway) relay(ctx context.Context, x *exchange) (err error) {
	r, l := x.request, x.responses.link
	x.requests = &requestReader{
		config: &g.config, method: x.method, link: l, account: x.account, job: x.account.NewJob(),
		left: r.ContentLength,
	}
	if err := g.checkRequest(x); err != nil {
		return x.refuse(err)
	}
	ctx, err = runtime.AnnotateContext(ctx, g.headers, r, rpc.PathOf(x.method)) // This also sets any deadline.
	if err != nil {
		return x.refuse(err)
	}
	conn := connectionFor(r)
	if r.ProtoMajor == 1 {
		var stopWatching func()
		ctx, stopWatching = untilHangUp(ctx, conn.Conn)
		defer stopWatching()
	}
	x.service, err = conn.toService(conn.peerOf(r))
	switch {
	case err != nil:
		return err
	case x.method.IsStreamingClient():
		return x.relayBatch(ctx, newBacklog(r, l, g.config.UnreadBytes))
	default:
		return x.relayOne(ctx)
	}
}

// checkRequest refuses what it can without reading the body, and notes how that is encoded.
func (g *Gateway) checkRequest(x *exchange) error {
	r := x.request
	for name := range r.URL.Query() {
		if key, _, _ := strings.Cut(name, "."); hasField(x.method.Input(), key) {
			return fault.New(fault.UnsupportedField, key,
				"is a parameter of the URL, but is read only from the JSON body")
		}
	}
	// Other values are ignored, since some clients give a character set here.
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		x.requests.isGzipped, x.requests.left = true, -1
	case "br", "compress", "deflate", "zstd":
		x.responses.link.response.Header().Set("Accept-Encoding", "gzip")
		invalid := fault.New(fault.Malformed, "", "the body is compressed with %s, but only gzip is read", encoding)
		return httpError{rpc.Refusal("", invalid), http.StatusUnsupportedMediaType}
	}
	if !x.method.IsStreamingClient() && r.ContentLength > int64(g.config.MessageBytes) {
		return tooLarge(&g.config)
	}
	return x.account.TakeSlot()
}

// hasField reports whether a message, or one within it, has a field with the given key.
func hasField(described protoreflect.MessageDescriptor, key string) bool {
	for i := range described.Fields().Len() {
		if inner := described.Fields().Get(i).Message(); inner != nil && hasField(inner, key) {
			return true
		}
	}
	return transcode.FieldNamed(described, key) != nil
}
