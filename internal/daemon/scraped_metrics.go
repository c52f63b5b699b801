package daemon

import (
	"runtime"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/knightly/knightly/internal/command"
)

// scrapedMetrics is the metrics that are read off the server at each scrape.
type scrapedMetrics struct{ *daemon }

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("knightly_"+name, help, labels, nil)
}

var (
	queueLength    = describe("queue_length", "Calls waiting to do costly work.", "resource")
	queueWait      = describe("queue_wait_seconds_total", "Time for which calls have waited to do costly work.", "resource")
	budgetUsed     = describe("budget_used_bytes", "Memory in use, by part of the budget.", "part")
	budgetLimit    = describe("budget_limit_bytes", "The size of each part of the memory budget.", "part")
	openNow        = describe("open", "Streams, calls and connections open now.", "kind")
	openLimit      = describe("open_limit", "The most streams, calls and connections at once.", "kind")
	cacheLookups   = describe("cache_lookups_total", "Times that a search or a piece's table was wanted.", "result")
	cacheEvictions = describe("cache_evictions_total", "Searches, tables and indexes dropped for want of room.")
	indexes        = describe("indexes", "Pieces and boards that have an index now.")
	indexBytes     = describe("index_bytes", "Memory that the indexes take in the cache.")
	boardQueries   = describe("board_queries_total", "Queries among walls, by what answered them.", "by")
	buildInfo      = describe("build_info", "Always 1.", "version", "go_version")
	expiry         = describe("certificate_expiry_timestamp_seconds", "When the server's certificate expires.")
	reloadFailures = describe("reload_failures_total", "Times that changed credentials did not load.", "credentials")
)

// Describe implements prometheus.Collector.
func (s scrapedMetrics) Describe(descriptions chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(s, descriptions)
}

// Collect implements prometheus.Collector.
func (s scrapedMetrics) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(description *prometheus.Desc, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	counter := func(description *prometheus.Desc, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.CounterValue, value, labels...)
	}
	usage, limits := s.service.Usage(), s.config.limits
	connections, calls, transitBytes := s.meter.Used()

	gauge(queueLength, usage.WaitingForProcessor, "processor")
	gauge(queueLength, usage.WaitingForMemory, "memory")
	gauge(queueLength, s.meter.Queued(), "transit")
	counter(queueWait, usage.ProcessorWait.Seconds(), "processor")
	counter(queueWait, usage.MemoryWait.Seconds(), "memory")

	parts := map[string]int64{"transit": transitBytes, "requests": usage.RequestBytes, "work": usage.WorkBytes, "cache": usage.CacheBytes}
	for part, bytes := range parts {
		gauge(budgetUsed, bytes, part)
		gauge(budgetLimit, limits.MemoryBytes/int64(len(parts)), part)
	}
	gauge(openNow, usage.Streams, "streams")
	gauge(openLimit, int64(limits.Streams), "streams")
	gauge(openNow, calls, "calls")
	gauge(openLimit, int64(s.config.calls), "calls")
	gauge(openNow, connections, "connections")
	gauge(openLimit, int64(s.config.connections), "connections")

	counter(cacheLookups, float64(usage.CacheHits), "hit")
	counter(cacheLookups, float64(usage.CacheMisses), "miss")
	counter(cacheEvictions, float64(usage.CacheEvictions))
	gauge(indexes, usage.Indexes)
	gauge(indexBytes, usage.IndexBytes)
	counter(boardQueries, float64(usage.IndexedQueries), "index")
	counter(boardQueries, float64(usage.SearchedQueries), "search")
	gauge(buildInfo, 1, command.Version(), runtime.Version())

	// Asking for the current credentials also looks at their files, which an idle server would not.
	if s.certificates != nil {
		gauge(expiry, s.certificates.current().Certificates[0].Leaf.NotAfter.Unix())
		counter(reloadFailures, float64(s.certificates.failures.Load()), "tls")
	}
	if s.tokens != nil {
		s.tokens.known.current()
		counter(reloadFailures, float64(s.tokens.known.failures.Load()), "tokens")
	}
}
