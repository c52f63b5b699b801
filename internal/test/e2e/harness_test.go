package e2e

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// root is the repository, and programs is where knightly and knightlyd are built.
var root, programs string

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == baselineArgument {
		serveBaseline(os.Args[2], os.Args[3])
		return
	}
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func knightly(tb testing.TB, args ...string) *exec.Cmd {
	return exec.CommandContext(tb.Context(), filepath.Join(programs, "knightly"), args...)
}

// tool returns the path of a program that the tests can do without, or skips the test.
func tool(tb testing.TB, name string) string {
	tb.Helper()
	for _, candidate := range []string{filepath.Join(root, ".bin", name), name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	skipWithout(tb, name)
	return ""
}

// skipWithout skips a test for want of something, or in CI fails it.
func skipWithout(tb testing.TB, name string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is not installed", name)
	}
	tb.Skipf("%s is not installed", name)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// eventually waits for a condition. The deadline is there only to end a test that has failed.
func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// nextPort is below the range from which the system picks for outgoing
// connections, so that a killed server's port is still free when it returns.
var nextPort = struct {
	sync.Mutex
	port int
}{port: 20000 + os.Getpid()%100*100}

func freeAddress(tb testing.TB) string {
	tb.Helper()
	nextPort.Lock()
	defer nextPort.Unlock()
	for {
		nextPort.port++
		if listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", fmt.Sprint("127.0.0.1:", nextPort.port)); err == nil {
			must(tb, listener.Close())
			return listener.Addr().String()
		}
	}
}

// A buffer is a bytes.Buffer that a process may write while a test reads.
type buffer struct {
	mu    sync.Mutex
	bytes bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.String()
}

// A server is a process that listens on address. It can be started again after it has ended.
type server struct {
	tb      testing.TB
	address string
	argv    []string
	env     []string
	log     buffer
	cmd     *exec.Cmd
}

func newServer(tb testing.TB, args ...string) *server {
	address := freeAddress(tb)
	return &server{tb: tb, address: address, argv: append([]string{filepath.Join(programs, "knightlyd"), "--listen", address}, args...)}
}

func startServer(tb testing.TB, args ...string) *server {
	tb.Helper()
	return newServer(tb, args...).start()
}

func (s *server) start() *server {
	s.tb.Helper()
	cmd := exec.CommandContext(s.tb.Context(), s.argv[0], s.argv[1:]...)
	cmd.Stderr, cmd.Env = &s.log, append(os.Environ(), s.env...)
	if testing.CoverMode() != "" {
		// A program writes its coverage as it exits, which SIGKILL would prevent.
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		cmd.WaitDelay = 15 * time.Second
	}
	must(s.tb, cmd.Start())
	s.cmd = cmd
	s.tb.Cleanup(func() { _ = cmd.Wait() }) // the context has ended it by then
	eventually(s.tb, s.address+" listens", func() bool {
		conn, err := new(net.Dialer).DialContext(s.tb.Context(), "tcp", s.address)
		return err == nil && conn.Close() == nil
	})
	return s
}

func (s *server) signal(signal syscall.Signal) {
	s.tb.Helper()
	must(s.tb, s.cmd.Process.Signal(signal))
}

// end signals the process and waits for it.
func (s *server) end(signal syscall.Signal) *os.ProcessState {
	s.tb.Helper()
	s.signal(signal)
	_ = s.cmd.Wait() // the state says how it ended
	return s.cmd.ProcessState
}

func (s *server) dial(options ...grpc.DialOption) *grpc.ClientConn {
	s.tb.Helper()
	conn, err := grpc.NewClient(s.address, append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	must(s.tb, err)
	s.tb.Cleanup(func() { _ = conn.Close() })
	return conn
}

// peakMemory returns the most that a running process has had resident, in MB.
// Its resource usage would not do: on Linux that counts the parent's before the exec.
func peakMemory(tb testing.TB, process *os.Process) float64 {
	tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	if err != nil {
		tb.Skip("measuring memory needs Linux's /proc")
	}
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(after, &kibibytes)
	must(tb, err)
	return kibibytes * 1024 / 1e6
}
