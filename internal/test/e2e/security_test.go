package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// issue writes a certificate for 127.0.0.1, which is its own authority, and its key.
func issue(t testing.TB, certificatePath, keyPath string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{
		Subject:  pkix.Name{Organization: []string{"Knightly"}}, // curl refuses an issuer that has no name.
		NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"knightly.test"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	must(t, os.WriteFile(certificatePath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	must(t, os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
}

// refusedAtOnce gives the CLI patience for longer than a test may run.
func refusedAtOnce(t *testing.T, s *server, words string, args ...string) {
	t.Helper()
	if message, ok := askOnce(t, s, append(args, "--patience", "24h")...); ok || !strings.Contains(message, words) {
		t.Errorf("%v: got %q, want %q", args, message, words)
	}
}

func TestTLSWithTokens(t *testing.T) {
	dir := t.TempDir()
	cert, key, tokens := filepath.Join(dir, "cert"), filepath.Join(dir, "key"), filepath.Join(dir, "tokens")
	issue(t, cert, key)
	must(t, os.WriteFile(tokens, []byte("# ours\r\nfirst-secret\r\nsecond-secret\r\n"), 0o600))
	s := startServer(t, "--tls-cert", cert, "--tls-key", key, "--token-file", tokens, "--log-level", "debug")

	if message, ok := askOnce(t, s, "--tls-ca", cert, "--token", "second-secret"); !ok {
		t.Error(message)
	}
	refusedAtOnce(t, s, "Unauthenticated", "--tls-ca", cert)
	refusedAtOnce(t, s, "Unauthenticated", "--tls-ca", cert, "--token", "wrong-secret")
	refusedAtOnce(t, s, "x509", "--tls", "--token-file", tokens)
	for name, want := range map[string]bool{"knightly.test": true, "other.test": false} {
		if message, ok := askOnce(t, s, "--tls-ca", cert, "--token-file", tokens, "--tls-server-name", name, "--server", s.address+","+s.address); ok != want {
			t.Errorf("expecting the name %s: %s", name, message)
		}
	}

	t.Run("with stock tools", func(t *testing.T) {
		grpcurl := tool(t, "grpcurl")
		output(t, exec.CommandContext(t.Context(), tool(t, "grpc-health-probe"), "-addr", s.address, "-tls", "-tls-ca-cert", cert))
		output(t, exec.CommandContext(t.Context(), grpcurl, "-cacert", cert, "-H", "authorization: Bearer first-secret", s.address, "knightly.v1.SolverService/GetLimits"))
		if exec.CommandContext(t.Context(), grpcurl, "-cacert", cert, s.address, "list").Run() == nil {
			t.Error("reflection needs no token")
		}
	})

	issue(t, cert, key)
	must(t, os.WriteFile(tokens, []byte("third-secret"), 0o600))
	eventually(t, "the new certificate and token are in use", func() bool {
		_, ok := askOnce(t, s, "--tls-ca", cert, "--token-file", tokens)
		return ok
	})
	refusedAtOnce(t, s, "Unauthenticated", "--tls-ca", cert, "--token", "first-secret")
	must(t, os.WriteFile(tokens, []byte("# third-secret"), 0o600))
	eventually(t, "the last token is revoked", func() bool {
		message, _ := askOnce(t, s, "--tls-ca", cert, "--token", "third-secret")
		return strings.Contains(message, "Unauthenticated")
	})
	if strings.Contains(s.log.String(), "secret") {
		t.Errorf("a token is in the log: %s", s.log.String())
	}
}

func TestMutualTLS(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"server", "client", "stranger"} {
		issue(t, path(name), path(name+".key"))
	}
	s := startServer(t, "--tls-cert", path("server"), "--tls-key", path("server.key"), "--tls-client-ca", path("client"))

	if message, ok := askOnce(t, s, "--tls-ca", path("server"), "--tls-cert", path("client"), "--tls-key", path("client.key")); !ok {
		t.Error(message)
	}
	refusedAtOnce(t, s, "tls:", "--tls-ca", path("server"))
	refusedAtOnce(t, s, "tls:", "--tls-ca", path("server"), "--tls-cert", path("stranger"), "--tls-key", path("stranger.key"))
}
