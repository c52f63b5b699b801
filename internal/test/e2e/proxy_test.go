package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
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
