package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

func get(t testing.TB, address, path string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+path, nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func askOnce(t *testing.T, s *server, args ...string) (message string, ok bool) {
	t.Helper()
	text, err := knightly(t, append([]string{"superpiece", "--pieces", "N", "--start", "0,0", "--target", "1,0", "--server", s.address}, args...)...).CombinedOutput()
	return string(text), err == nil && string(text) == "3\n"
}

func TestDrainWithIdleStreamsAndWatchers(t *testing.T) {
	s := startServer(t, "--drain-timeout", "1h", "--log-format", "json")
	conn := s.dial()
	watch, err := healthpb.NewHealthClient(conn).Watch(t.Context(), &healthpb.HealthCheckRequest{})
	must(t, err)
	idle, err := pb.NewSolverServiceClient(conn).SolveBatch(t.Context())
	must(t, err)
	must(t, idle.Send(&pb.SolveBatchRequest{}))
	_, err = idle.Recv()
	must(t, err)
	before, err := watch.Recv()
	must(t, err)

	if state := s.end(syscall.SIGTERM); !state.Success() {
		t.Errorf("%v: %s", state, s.log.String())
	}
	if after, err := watch.Recv(); before.GetStatus().String()+" "+after.GetStatus().String() != "SERVING NOT_SERVING" {
		t.Errorf("health went from %v to %v, %v", before, after, err)
	}
	if _, err := idle.Recv(); status.Code(err) != codes.Unavailable {
		t.Errorf("the idle stream ended with %v", err)
	}
	checkLogIsJSON(t, s)
}

// flood has 64 callers send 4 MiB of empty rows at once, each on a connection of its own.
func flood(tb testing.TB, s *server) {
	request := slices.Repeat([]byte{3<<3 | 2, 0}, 2<<20)
	var callers errgroup.Group
	for range 64 {
		stub := pb.NewSolverServiceClient(s.dial())
		callers.Go(func() error {
			stream, err := stub.SolveBatch(tb.Context(), grpc.ForceCodecV2(noCodec{}))
			if err == nil {
				err = stream.SendMsg(request)
			}
			if err == nil {
				err = stream.RecvMsg(nil)
			}
			if status.Code(err) != codes.ResourceExhausted {
				tb.Errorf("got %v, want ResourceExhausted", err)
			}
			return nil
		})
	}
	must(tb, callers.Wait())
}

func TestFloodOfEmptyRows(t *testing.T) {
	s := startServer(t)
	flood(t, s)
	if message, ok := askOnce(t, s); !ok {
		t.Error(message)
	}
}

func TestMetricsAndTraces(t *testing.T) {
	var spans buffer
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&spans, r.Body) }))
	defer collector.Close()
	admin := freeAddress(t)
	s := newServer(t, "--admin-listen", admin)
	s.env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, "OTEL_SERVICE_NAME=renamed"}
	askOnce(t, s.start())

	for _, metric := range []string{
		`knightly_items_total\{kind="query",outcome="reachable"\} 1`,
		`grpc_server_handled_total\{grpc_code="OK",grpc_method="GetLimits".*\} 1`,
		`grpc_server_handling_seconds_count\{grpc_method="GetLimits".*\} 1`,
	} {
		if !regexp.MustCompile(metric).MatchString(get(t, admin, "/metrics")) {
			t.Errorf("no %s", metric)
		}
	}
	if page := get(t, admin, "/debug/pprof/"); !strings.Contains(page, "404") {
		t.Errorf("pprof is on by default: %.100s", page)
	}
	s.end(syscall.SIGTERM)
	if !strings.Contains(spans.String(), "SolveBatch") || !strings.Contains(spans.String(), "renamed") {
		t.Errorf("the collector got %q", spans.String())
	}
}

func TestReflectionTeachesByExample(t *testing.T) {
	s := startServer(t)
	grpcurl := func(args ...string) []byte {
		return output(t, exec.CommandContext(t.Context(), tool(t, "grpcurl"), append([]string{"-plaintext"}, args...)...))
	}
	examples := regexp.MustCompile(`(?m)//   (\{.*\})\n\s*rpc (\w+)`).FindAllSubmatch(grpcurl(s.address, "describe", "knightly.v1.SolverService"), -1)
	if want := len(pb.SolverService_ServiceDesc.Methods) + len(pb.SolverService_ServiceDesc.Streams); len(examples) != want {
		t.Errorf("%d of the %d RPCs have an example", len(examples), want)
	}
	for _, example := range examples {
		if answer := grpcurl("-d", string(example[1]), s.address, "knightly.v1.SolverService/"+string(example[2])); bytes.Contains(answer, []byte("error")) {
			t.Errorf("%s: %s", example[2], answer)
		}
	}
	output(t, exec.CommandContext(t.Context(), tool(t, "grpc-health-probe"), "-addr", s.address))
}
