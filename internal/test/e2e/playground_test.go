package e2e

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestPlaygroundInChromium runs the tests in testdata/playground. They start their own servers.
func TestPlaygroundInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("the browser is slow")
	}
	browser, interpreter := tool(t, "chromium"), tool(t, "node")
	tool(t, "curl")
	modules := filepath.Join(root, ".bin/node_modules")
	if _, err := os.Stat(filepath.Join(modules, "playwright-core")); err != nil {
		skipWithout(t, "playwright-core (make node)")
	}

	// An ES module ignores NODE_PATH, so the tests are copied to where they have their packages beside them.
	project := t.TempDir()
	must(t, os.CopyFS(project, os.DirFS("testdata/playground")))
	must(t, os.Symlink(modules, filepath.Join(project, "node_modules")))
	issue(t, filepath.Join(project, "cert.pem"), filepath.Join(project, "key.pem"))
	path := []string{programs, filepath.Dir(tool(t, "grpcurl")), os.Getenv("PATH")}
	environment := append(os.Environ(), "CHROMIUM="+browser, "PATH="+strings.Join(path, ":"))
	if *update {
		environment = append(environment, "SCREENSHOT="+filepath.Join(root, "docs", "playground.png"))
	}

	files, err := filepath.Glob(filepath.Join(project, "*.test.mjs"))
	must(t, err)
	if len(files) == 0 {
		t.Fatal("there are no tests")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test.mjs"), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), interpreter, "--test-reporter=spec", file)
			cmd.Dir, cmd.Env = project, environment
			if text, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, text)
			}
		})
	}
}

// A visit is a request as a browser might send it. An empty host is the server's own address.
type visit struct{ method, path, host, origin, token string }

// transcript returns the status, the headers and the body of the response.
func (v visit) transcript(t *testing.T, base string, security *tls.Config) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), v.method, base+v.path, strings.NewReader("{}"))
	must(t, err)
	request.Host = v.host
	if v.origin != "" {
		request.Header.Set("Origin", v.origin)
	}
	if v.token != "" {
		request.Header.Set("Authorization", "Bearer "+v.token)
	}
	transport := &http.Transport{TLSClientConfig: security, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	var text strings.Builder
	fmt.Fprintln(&text, response.StatusCode)
	must(t, response.Header.Write(&text))
	_, err = io.Copy(&text, response.Body)
	must(t, err)
	return text.String()
}

const limitsPath = "/knightly.v1.SolverService/GetLimits"

func TestPlaygroundLetsInOnlyItsOwnOrigins(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("secret"), 0o600))
	withPage := startSite(t, "--playground", "--token-file", tokens, "--http-origins", "https://chess.test")
	withoutPage := startSite(t)
	own, plainOwn := "http://"+withPage.web, "http://"+withoutPage.web
	const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types 'none'"
	const get, post = http.MethodGet, http.MethodPost

	for _, test := range []struct {
		site  site
		visit visit
		want  string
	}{
		{withPage, visit{get, "/", "", "", ""}, `^200(?s).*Content-Security-Policy: ` + policy + `\r.*<canvas`},
		{withPage, visit{get, "/playground/main.js", "", own, ""}, `^200(?s).*Content-Type: text/javascript.*nosniff`},
		{withPage, visit{get, "/playground/setup.json", "", "", ""}, `"grpcAddress":"` + withPage.address},
		{withPage, visit{http.MethodHead, "/", "localhost:1", "", ""}, `^200`},
		{withPage, visit{get, "/", "[::1]", "", ""}, `^200`},
		{withPage, visit{get, "/", "chess.test", "", ""}, `^200`},
		{withPage, visit{post, "/", "", "", ""}, `^401`},
		{withPage, visit{post, "/", "", "", "secret"}, `^405(?s).*Allow: GET`},
		{withPage, visit{get, "/playground/other.js", "", "", "secret"}, `^404`},
		{withPage, visit{get, "/openapi.json", "", "", ""}, `^401`},

		{withPage, visit{post, limitsPath, "", own, "secret"}, `^200`},
		{withPage, visit{post, limitsPath, "", own, ""}, `^401`},
		{withPage, visit{post, limitsPath, "localhost:1", "http://localhost:1", "secret"}, `^200`},
		{withPage, visit{post, limitsPath, "chess.test", "https://chess.test", "secret"}, `^200`},

		// Another port or scheme of this machine is another origin, and a rebound name is not loopback.
		{withPage, visit{post, limitsPath, "", "http://127.0.0.1:1", "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "", "https://" + withPage.web, "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "", "null", "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "chess.test", "http://chess.test", "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "rebound.test", "http://rebound.test", "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "localhost.test", "http://localhost.test", "secret"}, `^403`},
		{withPage, visit{post, limitsPath, "unix:80", "http://unix:80", "secret"}, `^403`},
		{withPage, visit{get, "/", "rebound.test", "", ""}, `^403(?s).*rebound.test.*--http-origins`},
		{withPage, visit{get, "/playground/setup.json", "rebound.test", "", ""}, `^403`},

		{withoutPage, visit{get, "/", "", "", ""}, `^404`},
		{withoutPage, visit{get, "/playground/main.js", "", "", ""}, `^404`},
		{withoutPage, visit{post, limitsPath, "", plainOwn, ""}, `^403`},
	} {
		got := test.visit.transcript(t, "http://"+test.site.web, nil)
		if !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%+v: got %.600s, want %s", test.visit, got, test.want)
		}
	}
}

// announcedPlayground starts a server with the playground, and returns the URL that it prints without the last slash.
func announcedPlayground(t *testing.T, args ...string) string {
	t.Helper()
	argv := newServer(t, append(args, "--playground")...).argv
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	printed, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The context has ended it by then.
	line, err := bufio.NewReader(printed).ReadString('\n')
	must(t, err)
	url := regexp.MustCompile(`^The playground is at (\S+)/\n$`).FindStringSubmatch(line)
	if url == nil {
		t.Fatalf("it printed %q", line)
	}
	return url[1]
}

func TestPlaygroundIsAtTheURLThatItPrints(t *testing.T) {
	flags, trusted := secured(t)
	web := freeAddress(t)
	urls := []string{
		announcedPlayground(t),
		announcedPlayground(t, "--http-origins", "https://chess.test"), // The first has taken the usual port.
		announcedPlayground(t, append(flags, "--http-listen", web)...),
	}
	for i, want := range []string{"http://127.0.0.1:", "http://127.0.0.1:", "https://" + web} {
		if !strings.HasPrefix(urls[i], want) {
			t.Fatalf("it printed %s, want %s", urls[i], want)
		}
		got := visit{method: http.MethodPost, path: limitsPath, origin: urls[i]}.transcript(t, urls[i], trusted)
		if !strings.HasPrefix(got, "200") {
			t.Errorf("%s: %s", urls[i], got)
		}
	}
}

func TestPlaygroundKeepsToAnAddressThatIsNamed(t *testing.T) {
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	argv := newServer(t, "--playground", "--http-listen", taken.Addr().String()).argv
	text, err := exec.CommandContext(t.Context(), argv[0], argv[1:]...).CombinedOutput()
	if err == nil || !strings.Contains(string(text), "HTTP address") {
		t.Errorf("got %v: %s", err, text)
	}
}
