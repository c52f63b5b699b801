package e2e

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/knightly/knightly/internal/test/chesstest"
)

var soak = flag.Bool("soak", false, "run the long form of the fault tests")

// startNginx runs the shipped configuration, with only its ports changed.
func startNginx(t *testing.T, replicas []*server) *server {
	t.Helper()
	proxy, dir := newServer(t), t.TempDir()
	config, err := os.ReadFile(filepath.Join(root, "server/deploy/nginx.conf"))
	must(t, err)
	ports := strings.NewReplacer(docsAddress, proxy.address,
		"127.0.0.1:50061", replicas[0].address, "127.0.0.1:50062", replicas[1].address, "127.0.0.1:50063", replicas[2].address)
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(ports.Replace(string(config))), 0o600))
	// One process, so that killing it leaves no worker behind.
	proxy.argv = []string{tool(t, "nginx"), "-e", "stderr", "-p", dir, "-c", "nginx.conf", "-g", "master_process off;"}
	return proxy.start()
}

func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	text, err := cmd.Output()
	must(t, err)
	return text
}

func TestBatchSurvivesItsServers(t *testing.T) {
	items, faults := 2_000_000, 8
	switch {
	case *soak:
		items, faults = 50_000_000, 40
	case testing.Short():
		items, faults = 400_000, 3
	}
	input := generated(t, "superpiece", items)
	want := output(t, knightly(t, "superpiece", input))

	for _, route := range []string{"direct", "nginx"} {
		t.Run(route, func(t *testing.T) {
			replicas := []*server{startServer(t), startServer(t), startServer(t)}
			address := replicas[0].address + "," + replicas[1].address + "," + replicas[2].address
			if route == "nginx" {
				address = startNginx(t, replicas).address
			}
			cli := knightly(t, "superpiece", "--server", address, input)
			answers, err := cli.StdoutPipe()
			must(t, err)
			cli.Stderr = os.Stderr
			must(t, cli.Start())

			// The faults are spaced by output, so that all of them fall within the batch.
			got, counts := sha256.New(), map[syscall.Signal]int{}
			rng, signals := chesstest.Rand(), []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSTOP, syscall.SIGKILL}
			advance := func() {
				_, err := io.CopyN(got, answers, int64(len(want)/(2*faults+2)))
				must(t, err)
			}
			for i := range faults {
				advance()
				signal, victims := signals[i%len(signals)], replicas[i%3:i%3+1]
				if signal == syscall.SIGKILL && (i == 1 || rng.IntN(4) == 0) {
					victims = replicas
				}
				disturb(victims, signal, advance)
				counts[signal] += len(victims)
			}
			_, err = io.Copy(got, answers)
			must(t, errors.Join(err, cli.Wait()))
			if sum := sha256.Sum256(want); !bytes.Equal(got.Sum(nil), sum[:]) {
				t.Error("the output differs from an undisturbed run's")
			}
			t.Logf("%d items, with these signals: %v", items, counts)
		})
	}
}

// disturb takes servers away and brings them back. If others are left, the batch must advance meanwhile.
func disturb(victims []*server, signal syscall.Signal, advance func()) {
	if signal == syscall.SIGSTOP {
		victims[0].signal(signal)
		advance()
		victims[0].signal(syscall.SIGCONT)
		return
	}
	for _, s := range victims {
		s.end(signal)
	}
	if len(victims) == 1 {
		advance()
	}
	for _, s := range victims {
		s.start()
	}
}

// A dialogue is the CLI on pipes.
type dialogue struct {
	*exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
	errors    buffer
}

func startDialogue(t *testing.T, args ...string) *dialogue {
	t.Helper()
	d := &dialogue{Cmd: knightly(t, args...)}
	answers, err := d.StdoutPipe()
	must(t, err)
	d.questions, err = d.StdinPipe()
	d.answers, d.Stderr = bufio.NewReader(answers), &d.errors
	must(t, errors.Join(err, d.Start()))
	t.Cleanup(func() { _ = d.Wait() }) // the context has killed it by then
	return d
}

func (d *dialogue) ask(t *testing.T, question, want string) {
	t.Helper()
	_, err := io.WriteString(d.questions, question)
	must(t, err)
	defer time.AfterFunc(time.Minute, func() { _ = d.Process.Kill() }).Stop() // only to end a test that has failed
	if got, err := d.answers.ReadString('\n'); !strings.Contains(got, want) {
		t.Fatalf("%q got %q, %v, %s", question, got, err, d.errors.String())
	}
}

func TestEachAnswerComesAsItIsAsked(t *testing.T) {
	for first, next := range map[string]string{
		"N 0 0 1 0\n":                             "N\n0 0 1 0\n",
		"3\nN\n0 0 1 0\n":                         "N 0 0 1 0\r",
		"pieces,a,b,c,d\nN,0,0,1,0\n":             "N,0,0,1,0\r\n",
		`[{"pieces":"N","a":0,"b":0,"c":1,"d":0}`: `,{"pieces":"N","a":0,"b":0,"c":1,"d":0}`,
	} {
		d := startDialogue(t, "superpiece", "--output", "contest")
		for _, question := range []string{first, next, next} {
			d.ask(t, question, "3")
		}
	}
}

func TestBatchSpreadsAndFindsAReplicaThatReturns(t *testing.T) {
	admins := []string{freeAddress(t), freeAddress(t)}
	replicas := []*server{startServer(t, "--admin-listen", admins[0]), startServer(t, "--admin-listen", admins[1])}
	d := startDialogue(t, "superpiece", "--server", replicas[0].address+","+replicas[1].address)
	for range 2 {
		for _, admin := range admins {
			eventually(t, "a replica has had work", func() bool {
				d.ask(t, "N 0 0 1 0\n", "3")
				return strings.Contains(get(t, admin, "/metrics"), `knightly_items_total{kind="query",outcome="reachable"}`)
			})
		}
		replicas[1].end(syscall.SIGKILL)
		replicas[1].start()
	}
}

func TestCutOffRunCanBeCompleted(t *testing.T) {
	input := generated(t, "superpiece", 400_000)
	want := output(t, knightly(t, "superpiece", "--output", "csv", input))

	// Each cut returns the output so far, and the process that wrote it.
	interrupt := func(t *testing.T, cut func(*server, *dialogue)) ([]byte, *exec.Cmd, string) {
		s := startServer(t)
		d := startDialogue(t, "superpiece", "--output", "csv", "--server", s.address, "--patience", "200ms", input)
		_, err := d.answers.Peek(1)
		must(t, err)
		cut(s, d)
		got, err := io.ReadAll(d.answers)
		must(t, err)
		_ = d.Wait() // its state is checked below
		return got, d.Cmd, d.errors.String()
	}
	for name, cut := range map[string]func(*testing.T) ([]byte, *exec.Cmd, string){
		"server gone": func(t *testing.T) ([]byte, *exec.Cmd, string) {
			return interrupt(t, func(s *server, _ *dialogue) { s.end(syscall.SIGKILL) })
		},
		"Ctrl-C": func(t *testing.T) ([]byte, *exec.Cmd, string) {
			return interrupt(t, func(_ *server, d *dialogue) { must(t, d.Process.Signal(os.Interrupt)) })
		},
		"disk full": func(t *testing.T) ([]byte, *exec.Cmd, string) {
			path := filepath.Join(t.TempDir(), "out")
			cli := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 1001; exec "$0" superpiece --output csv "$1" >> "$2"`, filepath.Join(programs, "knightly"), input, path)
			message, _ := cli.CombinedOutput() // its state is checked below
			got, err := os.ReadFile(path)
			must(t, err)
			return got, cli, string(message)
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, cli, message := cut(t)
			skip := regexp.MustCompile(`--skip (\d+)`).FindStringSubmatch(message)
			if cli.ProcessState.ExitCode() != 3 || skip == nil || skip[1] != fmt.Sprint(bytes.Count(got, []byte("\n"))-1) {
				t.Fatalf("%v after %d lines: %s", cli.ProcessState, bytes.Count(got, []byte("\n")), message)
			}
			if rest := output(t, knightly(t, "superpiece", "--output", "csv", "--skip", skip[1], input)); !bytes.Equal(append(got, rest...), want) {
				t.Error("the completed output differs from an unbroken run's")
			}
		})
	}
}

func TestUnreachableServerIsNamed(t *testing.T) {
	address := freeAddress(t)
	cli := knightly(t, "pursuit", "--server", address, filepath.Join(root, "docs/examples/pursuit.in"))
	if message, _ := cli.CombinedOutput(); cli.ProcessState.ExitCode() != 3 || !bytes.Contains(message, []byte("server "+address)) {
		t.Errorf("%v: %s", cli.ProcessState, message)
	}
}
