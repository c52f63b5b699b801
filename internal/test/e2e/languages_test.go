package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/knightly/knightly/internal/test/measure"
)

// A language runs programs that use one of the clients in docs/examples.
type language struct {
	example, driver string
	command         func(script string, args ...string) *exec.Cmd
}

var languages = map[string]func(testing.TB) language{"python": python, "node": node}

func python(tb testing.TB) language {
	// A Python that comes first on the path may lack the packages that the system's has.
	var interpreter string
	for _, candidate := range []string{"/usr/bin/python3", "python3"} {
		if exec.CommandContext(tb.Context(), candidate, "-c", "import grpc, numpy, google.protobuf").Run() == nil {
			interpreter = candidate
		}
	}
	if interpreter == "" {
		skipWithout(tb, "Python with grpcio, numpy and protobuf")
	}
	generated := tb.TempDir()
	files, err := filepath.Glob(filepath.Join(root, "proto/knightly/v1/*.proto"))
	must(tb, err)
	output(tb, exec.CommandContext(tb.Context(), tool(tb, "protoc"), append(files, "-I", filepath.Join(root, "proto"), "--python_out", generated)...))

	return language{"client.py", "drive.py", func(script string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(tb.Context(), interpreter, append([]string{"-B", script}, args...)...)
		cmd.Env = append(os.Environ(), "PYTHONPATH="+generated+":"+filepath.Join(root, "docs/examples"))
		return cmd
	}}
}

func node(tb testing.TB) language {
	interpreter, modules := tool(tb, "node"), filepath.Join(root, ".bin/node_modules")
	if _, err := os.Stat(modules); err != nil {
		skipWithout(tb, "grpc-js (make node)")
	}
	return language{"client.js", "drive.js", func(script string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(tb.Context(), interpreter, append([]string{script, filepath.Join(root, "proto")}, args...)...)
		cmd.Env = append(os.Environ(), "NODE_PATH="+modules+":"+filepath.Join(root, "docs/examples"))
		return cmd
	}}
}

// drive starts a client. Each call of start has it solve and check the
// given number of queries, and wait says how long that took.
func (l language) drive(tb testing.TB, address string, items int) (start func(), wait func() time.Duration) {
	cmd := l.command(filepath.Join("testdata/clients", l.driver), address, fmt.Sprint(items))
	var complaints buffer
	cmd.Stderr = &complaints
	requests, err := cmd.StdinPipe()
	must(tb, err)
	stdout, err := cmd.StdoutPipe()
	must(tb, err)
	must(tb, cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() }) // the context has ended it by then

	replies := bufio.NewReader(stdout)
	start = func() {
		_, err := io.WriteString(requests, "\n")
		must(tb, err)
	}
	return start, func() time.Duration {
		var seconds float64
		if _, err := fmt.Fscanln(replies, &seconds); err != nil {
			tb.Fatalf("%v: %s", err, &complaints)
		}
		return time.Duration(seconds * float64(time.Second))
	}
}

func TestClientsInOtherLanguages(t *testing.T) {
	for name, setUp := range languages {
		t.Run(name, func(t *testing.T) {
			l, s := setUp(t), startServer(t, "--max-streams", "2") // fewer than a client opens, so it is often busy
			got := output(t, l.command(filepath.Join(root, "docs/examples", l.example), s.address))
			if want := "168 333333333333333334 -1 2:INVALID_PIECES"; strings.TrimSpace(string(got)) != want {
				t.Errorf("the example prints %q, want %q", got, want)
			}

			// The second batch meets a server that is frozen and then killed, and must be sent again.
			start, wait := l.drive(t, s.address, 200_000)
			start()
			wait()
			s.signal(syscall.SIGSTOP)
			start()
			time.Sleep(200 * time.Millisecond)
			s.end(syscall.SIGKILL)
			s.start()
			wait()
		})
	}
}

func BenchmarkOtherLanguagesAgainstGo(b *testing.B) {
	const chunks = 512
	for name, setUp := range languages {
		b.Run(name, func(b *testing.B) {
			s := startServer(b)
			start, wait := setUp(b).drive(b, s.address, chunks*columnChunk)
			inGo := solvingColumns(b, s.client(), chunks)
			measure.Compare(b, chunks*columnChunk, func() time.Duration {
				start()
				return wait()
			}, func() time.Duration { return measure.Time(inGo) })
		})
	}
}
