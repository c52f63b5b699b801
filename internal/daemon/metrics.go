package daemon

import (
	"net/http"
	"net/http/pprof"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc"

	"github.com/knightly/knightly/server"
)

type metrics struct {
	calls *grpcprom.ServerMetrics
	items *prometheus.CounterVec
}

func newMetrics() *metrics {
	// From 25 µs to 26 s: the default buckets start at 5 ms, above most calls.
	buckets := prometheus.ExponentialBuckets(25e-6, 4, 11)
	return &metrics{
		calls: grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram(grpcprom.WithHistogramBuckets(buckets))),
		items: prometheus.NewCounterVec(
			prometheus.CounterOpts{Name: "knightly_items_total", Help: "Games and queries answered."},
			[]string{"kind", "outcome"}),
	}
}

func (m *metrics) countItems(count server.Count) {
	m.items.WithLabelValues(count.Kind, count.Outcome).Add(float64(count.Items))
}

// handler serves the metrics of host, whose services must all be registered.
func (m *metrics) handler(host *grpc.Server, withProfiles bool) http.Handler {
	m.calls.InitializeMetrics(host)
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.calls, m.items, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	if withProfiles {
		mux.HandleFunc("/debug/pprof/", pprof.Index)
		mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
		mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	}
	return mux
}
