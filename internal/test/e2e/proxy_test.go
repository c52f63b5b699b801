package e2e

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

func TestTokenForLoopbackAvoidsTheProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the proxy was asked for %s", r.Host)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	s := startServer(t)
	t.Setenv("HTTPS_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")

	shouted := strings.Replace(s.address, "127.0.0.1", "LOCALHOST", 1)
	for _, address := range []string{shouted, "passthrough:///" + shouted, shouted + "," + s.address} {
		if message, ok := askOnce(t, s, "--server", address, "--token", "secret"); !ok {
			t.Errorf("%s: %s", address, message)
		}
	}
}

func TestEachListedNameIsLeftToTheProxy(t *testing.T) {
	s := startServer(t)
	var asked sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.Host, true)
		// The tunnel opens only once both names have been asked for, and always leads to the server.
		for _, name := range []string{"first.invalid:1", "second.invalid:1"} {
			if _, isAsked := asked.Load(name); !isAsked {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
		}
		if err := tunnel(w, r, s.address); err != nil {
			t.Error(err)
		}
	}))
	defer proxy.Close()
	t.Setenv("HTTPS_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")

	if message, ok := askOnce(t, s, "--server", "first.invalid:1,second.invalid:1"); !ok {
		t.Error(message)
	}
}

// tunnel answers a CONNECT request by joining its connection to address, until either end closes.
func tunnel(w http.ResponseWriter, r *http.Request, address string) error {
	upstream, err := new(net.Dialer).DialContext(context.WithoutCancel(r.Context()), "tcp", address)
	if err != nil {
		return err
	}
	defer upstream.Close()
	downstream, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	_, _ = io.WriteString(downstream, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer downstream.Close()
		_, _ = io.Copy(downstream, upstream)
	}()
	_, _ = io.Copy(upstream, downstream)
	return nil
}
