package daemon

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/knightly/knightly/internal/daemon/gateway"
	"github.com/knightly/knightly/internal/daemon/playground"
)

// playgroundAddress is the HTTP address that --playground turns on.
const playgroundAddress = "127.0.0.1:8080"

func (c *config) servesHTTP() bool { return c.httpListen != "" || c.playground }

// listenForHTTP listens on the HTTP address. If the user named none, any port will do where the usual one is taken.
func (d *daemon) listenForHTTP(ctx context.Context) (net.Listener, error) {
	if d.config.httpListen != "" {
		return listen(ctx, d.config.httpListen)
	}
	if listener, err := listen(ctx, playgroundAddress); err == nil {
		return listener, nil
	}
	return listen(ctx, "127.0.0.1:0")
}

// newGateway returns the server for the HTTP address. The playground shows commands that call grpcAddress.
func (d *daemon) newGateway(grpcAddress net.Addr) (*gateway.Gateway, error) {
	limits := d.config.limits
	config := gateway.Config{
		Host: d.host, Meter: d.meter, Origins: d.config.httpOrigins, ErrorLog: d.refusals.httpErrorLog(),
		MessageBytes: limits.MessageBytes, UnreadBytes: limits.MemoryBytes / 16, Idle: limits.Idle,
	}
	if d.certificates != nil {
		config.TLS = reloadingTLS(d.certificates, "h2", "http/1.1")
	}
	if d.tokens != nil {
		config.CheckToken = d.tokens.check
	}
	if d.config.playground {
		var err error
		config.Page, err = playground.Files(playground.Server{
			GRPCAddress: grpcAddress.String(), HasTLS: d.certificates != nil,
			NeedsCertificate: d.config.tlsClientCA != "", NeedsToken: d.tokens != nil,
		})
		if err != nil {
			return nil, fmt.Errorf("playground: %w", err)
		}
	}
	return gateway.New(config), nil
}

// playgroundURL returns where a browser on this machine finds the page. For a Unix socket, that is its path.
func (d *daemon) playgroundURL(httpAddress net.Addr) string {
	address, isTCP := httpAddress.(*net.TCPAddr)
	if !isTCP {
		return httpAddress.String()
	}
	page := url.URL{Scheme: "http", Host: address.String(), Path: "/"}
	if address.IP.IsUnspecified() {
		page.Host = net.JoinHostPort("localhost", strconv.Itoa(address.Port))
	}
	if d.certificates != nil {
		page.Scheme = "https"
	}
	return page.String()
}
