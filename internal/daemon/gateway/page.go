package gateway

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc/loopback"
)

// A File is part of a web page.
type File struct {
	ContentType string
	Content     []byte
}

// contentSecurityPolicy lets the page use its own files and the API, and nothing else.
// Trusted Types make the browser refuse any attempt to turn a string into markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// isPagesOrigin reports whether origin is that of the page on a loopback host. Any other host's name
// could have been pointed at this machine by its owner, whose own pages would then have that origin.
func (g *Gateway) isPagesOrigin(origin string, r *http.Request) bool {
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	return g.config.Page != nil && origin == scheme+r.Host && hasLoopbackHost(r)
}

// checkPagesHost refuses the page's files to a host that is neither loopback nor in a listed origin.
// The scheme does not count, since a proxy may have ended TLS.
func (g *Gateway) checkPagesHost(r *http.Request) error {
	isListed := slices.Contains(g.config.Origins, "http://"+r.Host) ||
		slices.Contains(g.config.Origins, "https://"+r.Host)
	if isListed || hasLoopbackHost(r) {
		return nil
	}
	return status.Errorf(codes.PermissionDenied,
		"the playground is not served as %s: that is not loopback, and --http-origins lists no origin with that host",
		fault.Quote(r.Host))
}

func hasLoopbackHost(r *http.Request) bool {
	address := url.URL{Host: r.Host}
	return loopback.Host(address.Hostname())
}

// writeFile answers with a file of the page.
func (w *responseWriter) writeFile(file File) {
	header := w.link.response.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("Content-Length", strconv.Itoa(len(file.Content)))
	header.Set("Cache-Control", "no-cache") // The files of two releases must not mix.
	w.begin(http.StatusOK, file.ContentType)
	_ = w.link.write(file.Content) // Nothing can be done for a caller who has gone.
}
