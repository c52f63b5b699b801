package daemon

import (
	"crypto/sha256"
	"crypto/tls"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/knightly/knightly/internal/rpc/secrets"
)

// reloadInterval is how often, at most, a reloader looks at its files.
const reloadInterval = time.Second

// A reloader keeps a value in step with the files that it is loaded from. While
// they do not load, as between a new certificate and its key, it keeps the last that did.
type reloader[T any] struct {
	log   *slog.Logger
	paths []string
	load  func() (T, error)

	failures atomic.Int64

	mu      sync.Mutex
	value   T
	digest  string
	checked time.Time
}

func newReloader[T any](log *slog.Logger, paths []string, load func() (T, error)) (*reloader[T], error) {
	r := &reloader[T]{log: log, paths: paths, load: load, digest: digestOf(paths)}
	var err error
	r.value, err = load()
	return r, err
}

func (r *reloader[T]) current() T {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checked) < reloadInterval {
		return r.value
	}
	r.checked = time.Now()
	if digest := digestOf(r.paths); digest != r.digest {
		r.digest = digest
		if value, err := r.load(); err != nil {
			r.failures.Add(1)
			r.log.Warn("keeping the old credentials, because the new ones do not load", "files", r.paths, "error", err)
		} else {
			r.value = value
			r.log.Info("reloaded credentials", "files", r.paths)
		}
	}
	return r.value
}

// digestOf hashes the files' content, because swapping a symbolic link can change
// that without changing the modification time.
func digestOf(paths []string) string {
	hash := sha256.New()
	for _, path := range paths {
		content, _ := os.ReadFile(path) // load reports what cannot be read
		hash.Write(content)
	}
	return string(hash.Sum(nil))
}

func newCertificates(c *config, log *slog.Logger) (*reloader[*tls.Config], error) {
	paths := []string{c.tlsCert, c.tlsKey}
	if c.tlsClientCA != "" {
		paths = append(paths, c.tlsClientCA)
	}
	return newReloader(log, paths, func() (*tls.Config, error) {
		certificate, err := secrets.KeyPair(c.tlsCert, c.tlsKey)
		config := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{certificate}}
		if err == nil && c.tlsClientCA != "" {
			config.ClientAuth = tls.RequireAndVerifyClientCert
			config.ClientCAs, err = secrets.Authorities(c.tlsClientCA)
		}
		return config, err
	})
}

// reloadingTLS returns a configuration that follows the files, and offers the given protocols.
func reloadingTLS(configs *reloader[*tls.Config], protocols ...string) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := configs.current().Clone()
		config.NextProtos = protocols
		return config, nil
	}}
}
