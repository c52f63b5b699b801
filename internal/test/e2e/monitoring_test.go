package e2e

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// scrape returns the value of each series.
func scrape(tb testing.TB, admin string) map[string]float64 {
	values := map[string]float64{}
	for _, sample := range regexp.MustCompile(`(?m)^([^#].*) (\S+)$`).FindAllStringSubmatch(get(tb, admin, "/metrics"), -1) {
		value, err := strconv.ParseFloat(sample[2], 64)
		must(tb, err)
		values[sample[1]] = value
	}
	return values
}

func (s site) awaitMetrics(t *testing.T, series ...string) {
	t.Helper()
	for _, name := range series {
		eventually(t, name+" is positive", func() bool { return scrape(t, s.admin)[name] > 0 })
	}
}

func checkLogIsJSON(t *testing.T, s *server) {
	t.Helper()
	for line := range strings.Lines(s.log.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has %q", line)
		}
	}
}

func TestSaturationShowsAndCancellingIsNoItemError(t *testing.T) {
	s := startSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stub, chunk := pb.NewSolverServiceClient(s.dial()), &pb.SolveBatchRequest{Board: maze(1000).message()}
	for column := range int64(400) {
		square := func(row int64) *pb.Square { return &pb.Square{Row: &row, Column: new(column + 1)} }
		chunk.Queries = append(chunk.Queries, &pb.Query{Pieces: "K", Start: square(1), Target: square(999)})
	}
	for range 100 {
		stream, err := stub.SolveBatch(ctx)
		must(t, err)
		must(t, stream.Send(chunk))
	}
	s.awaitMetrics(t, `knightly_open{kind="streams"}`, `knightly_budget_used_bytes{part="requests"}`, `knightly_cache_lookups_total{result="miss"}`)
	eventually(t, "work queues", func() bool {
		metrics := scrape(t, s.admin)
		return metrics[`knightly_queue_wait_seconds_total{resource="processor"}`]+metrics[`knightly_queue_wait_seconds_total{resource="memory"}`] > 0
	})
	cancel()
	eventually(t, "the streams have ended", func() bool { return scrape(t, s.admin)[`knightly_open{kind="streams"}`] == 0 })
	if failed := scrape(t, s.admin)[`knightly_items_total{kind="query",outcome="error"}`]; failed != 0 {
		t.Errorf("%v items failed", failed)
	}
}

func TestRefusalsAreAllCountedButNotAllLogged(t *testing.T) {
	const attempts = 100
	flags, trusted := secured(t)
	s := startSite(t, append(flags, "--max-message-bytes", "65536")...)
	for range attempts / 2 {
		overGRPC(t, s, identity{}, "GetLimits").all(`{}`)
		overHTTP(false)(t, s, identity{}, "GetLimits").all(`{}`)
	}
	eventually(t, "all are counted", func() bool { return scrape(t, s.admin)[`knightly_refusals_total{reason="TLS_HANDSHAKE"}`] >= attempts })
	if lines := strings.Count(s.log.String(), "TLS_HANDSHAKE"); lines == 0 || lines >= attempts {
		t.Errorf("%d were logged", lines)
	}

	overGRPC(t, s, identity{tls: trusted}, "SolveQuery").all(`{"query": {"id": "` + strings.Repeat("x", 200_000) + `"}}`)
	must(t, os.WriteFile(flags[1], []byte("not a certificate"), 0o600))
	s.awaitMetrics(t, `knightly_refusals_total{reason="MESSAGE_TOO_LARGE"}`, `knightly_reload_failures_total{credentials="tls"}`, "knightly_certificate_expiry_timestamp_seconds")
	checkLogIsJSON(t, s.server)
}

func TestLogsAndSpansDescribeACall(t *testing.T) {
	var spans buffer
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&spans, r.Body) }))
	t.Cleanup(collector.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("secret alice"), 0o600))
	s := startSite(t, "--token-file", tokens, "--log-level", "debug")
	for _, open := range []protocol{overGRPC, overHTTP(false)} {
		open(t, s, identity{token: "secret"}, "SolveBatch").all(`{"queries": [{}, {}]}`, `{"games": [{}]}`)
	}
	s.awaitMetrics(t, "knightly_chunk_seconds_count")
	s.end(syscall.SIGTERM)
	line := regexp.MustCompile(`"grpc.time_ms":"[\d.]+","caller":"[^"]*alice","items":3,"failed_items":3,"trace_id":"\w{32}"`)
	if len(line.FindAllString(s.log.String(), -1)) != 2 || strings.Count(spans.String(), "knightly.items") != 2 {
		t.Errorf("the log is %s and the spans are %q", s.log.String(), spans.String())
	}
}

func TestOddVariablesDrawWarnings(t *testing.T) {
	for variables, warning := range map[string]string{
		"KNIGHTLY_TOKENFILE=secret":         `"nearest":"KNIGHTLY_TOKEN_FILE"`,
		"KNIGHTLY_TOKEN=secret":             `"name":"KNIGHTLY_TOKEN"`,
		"KNIGHTLY_MAX_STREAMS=9":            "",
		"OTEL_TRACES_EXPORTER=NONE":         "",
		"OTEL_TRACES_EXPORTER=otlp,console": `"value":"console"`,
		"OTEL_EXPORTER_OTLP_PROTOCOL=GRPC":  "",
		"OTEL_RESOURCE_ATTRIBUTES=a=b,":     "OTEL_RESOURCE_ATTRIBUTES",
		"OTEL_TRACES_SAMPLER=often":         "often",
		"OTEL_EXPORTER_OTLP_TIMEOUT=long":   "OTEL_EXPORTER_OTLP_TIMEOUT",
	} {
		s := newServer(t, "--log-format", "json")
		s.env = append(strings.Fields(variables), "OTEL_EXPORTER_OTLP_ENDPOINT=http://"+freeAddress(t))
		s.start().end(syscall.SIGKILL)
		if log := s.log.String(); !strings.Contains(log, warning) || strings.Contains(log, "WARN") != (warning != "") || strings.Contains(log, "secret") {
			t.Errorf("%s: the log is %s", variables, log)
		}
		checkLogIsJSON(t, s)
	}
}

func TestTheDeployedFilesAskForWhatIsServed(t *testing.T) {
	flags, _ := secured(t)
	s, deploy := startSite(t, flags...), filepath.Join(root, "server", "deploy")
	find := func(file, pattern string) [][]string {
		text, err := os.ReadFile(filepath.Join(deploy, file))
		must(t, err)
		found := regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1)
		if found == nil {
			t.Errorf("%s has no %s", file, pattern)
		}
		return found
	}
	for _, probe := range find("kubernetes.yaml", `path: (/\w+)`) {
		if got := get(t, s.admin, probe[1]); got != "ok\n" {
			t.Errorf("%s says %q", probe[1], got)
		}
	}
	metrics := get(t, s.admin, "/metrics")
	for _, name := range find("alerts.yaml", `knightly_\w+`) {
		if !strings.Contains(metrics, "# TYPE "+name[0]+" ") {
			t.Errorf("there is no metric %s", name[0])
		}
	}
	output(t, exec.CommandContext(t.Context(), tool(t, "promtool"), "check", "rules", filepath.Join(deploy, "alerts.yaml")))
}
