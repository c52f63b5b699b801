package daemon

import (
	"errors"
	"log"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// The reasons for refusals that do not come from the service, which has its own.
const (
	reasonHandshake   = "TLS_HANDSHAKE"
	reasonConnections = "TOO_MANY_CONNECTIONS"
	reasonOversize    = "MESSAGE_TOO_LARGE"
	reasonToken       = "UNAUTHENTICATED"
	reasonOrigin      = "ORIGIN_NOT_ALLOWED"
)

// refusalReason returns why err refuses a call or a connection, or "" if it is no refusal. There are few such reasons.
func refusalReason(err error) string {
	switch reason := rpc.ReasonOf(err); {
	case err == nil, reason == rpc.ReasonInternal:
		return ""
	case reason != "":
		return reason
	case errors.Is(err, transit.ErrHandshake):
		return reasonHandshake
	case errors.Is(err, transit.ErrTooManyConnections):
		return reasonConnections
	}
	return map[codes.Code]string{
		codes.ResourceExhausted: reasonOversize, // the one that gRPC itself gives
		codes.Unauthenticated:   reasonToken,
		codes.PermissionDenied:  reasonOrigin,
	}[status.Code(err)]
}

// refusals counts every refusal, and keeps a flood of them out of the log.
type refusals struct {
	log     *slog.Logger
	counter *prometheus.CounterVec

	mu     sync.Mutex
	second time.Time      // when the present one began
	logged map[string]int // in it, by reason
}

// linesPerSecond is the most that are logged for each reason.
const linesPerSecond = 5

func newRefusals(log *slog.Logger) *refusals {
	r := &refusals{log: log, logged: map[string]int{}, counter: prometheus.NewCounterVec(
		prometheus.CounterOpts{Name: "knightly_refusals_total", Help: "Calls and connections refused."}, []string{"reason"})}
	// A series that starts at 0 shows its first increase.
	for _, reason := range []string{rpc.ReasonBusy, reasonHandshake, reasonConnections, reasonOversize, reasonToken} {
		r.counter.WithLabelValues(reason)
	}
	return r
}

// count counts a refusal, and reports whether it may be logged.
func (r *refusals) count(reason string) (mayLog bool) {
	r.counter.WithLabelValues(reason).Inc()
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.second) >= time.Second {
		r.second = time.Now()
		clear(r.logged)
	}
	r.logged[reason]++
	return r.logged[reason] <= linesPerSecond
}

// note counts and logs a refusal that no interceptor sees.
func (r *refusals) note(from net.Addr, caller string, err error) {
	if reason := refusalReason(err); reason != "" && r.count(reason) {
		r.log.Warn("refused", "reason", reason, "peer.address", from.String(), "caller", caller, "error", err.Error())
	}
}

// httpErrorLog returns a log for an http.Server, which tells of a refused handshake in no other way.
func (r *refusals) httpErrorLog() *log.Logger { return log.New(httpErrors{r}, "", 0) }

type httpErrors struct{ *refusals }

func (h httpErrors) Write(line []byte) (int, error) {
	text, reason := strings.TrimSpace(string(line)), "HTTP_ERROR"
	if strings.HasPrefix(text, "http: TLS handshake error") {
		reason = reasonHandshake
	}
	// One that only checks that the port is open says nothing.
	if !strings.HasSuffix(text, ": EOF") && h.count(reason) {
		h.log.Warn("refused", "reason", reason, "error", text)
	}
	return len(line), nil
}
