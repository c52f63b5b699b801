package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestUnixSockets(t *testing.T) {
	curl, dir := tool(t, "curl"), t.TempDir()
	socket, web := "unix://"+filepath.Join(dir, "g"), filepath.Join(dir, "h")
	s := newServer(t)
	s.argv = append(s.argv, "--listen", socket, "--http-listen", "unix://"+web, "--admin-listen", s.address)
	for range 2 { // the second finds the files that the first left
		if message, ok := askOnce(t, s.start(), "--server", socket); !ok {
			t.Error(message)
		}
		answer, err := exec.CommandContext(t.Context(), curl, "-s", "--unix-socket", web, "-d", knightQuery, "http://knightly/knightly.v1.SolverService/SolveQuery").Output()
		if err != nil || !strings.Contains(string(answer), "168") {
			t.Errorf("curl got %s, %v", answer, err)
		}
		s.end(syscall.SIGKILL)
	}
}

func TestAMisspeltServerIsGivenItsSpelling(t *testing.T) {
	for given, want := range map[string]string{
		"http://127.0.0.1:1/": "127.0.0.1:1", "grpc://127.0.0.1:1": "127.0.0.1:1", "https://127.0.0.1": "127.0.0.1:443 --tls",
		"127.0.0.1:1/": "127.0.0.1:1", "/none/g": "unix:///none/g", "unix://": "unix:///run",
		"localhost": "localhost:50051", "::1": "[::1]:50051",
	} {
		refusedAtOnce(t, &server{address: given}, "try --server "+want)
	}
}
