package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/knightly/knightly/internal/rpc"
)

const knightQuery = `{"query": {"pieces": "N", "start": {"row": 0, "column": 0}, "target": {"row": 200, "column": 300}}}`

// expect checks a call's responses and ending against a pattern, and its status if it has one.
func (c *call) expect(t *testing.T, got, pattern string, httpStatus int) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) || c.httpStatus != 0 && c.httpStatus != httpStatus {
		t.Errorf("got %.300s with status %d, want %s with %d", got, c.httpStatus, pattern, httpStatus)
	}
}

// secured returns the flags of a server with mutual TLS, and a caller whom it trusts.
func secured(t testing.TB) (flags []string, trusted *tls.Config) {
	cert, key := filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
	issue(t, cert, key)
	pair, err := tls.LoadX509KeyPair(cert, key)
	must(t, err)
	trusted = &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{pair}}
	trusted.RootCAs.AddCert(pair.Leaf)
	return []string{"--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert}, trusted
}

func TestEveryProtocolAnswersAndRefusesAlike(t *testing.T) {
	flags, trusted := secured(t)
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("secret alice"), 0o600))
	s := startSite(t, append(flags, "--token-file", tokens, "--max-message-bytes", "65536", "--max-chunk-items", "2")...)
	alice, huge := identity{trusted, "secret"}, strings.Repeat("x", 70_000)
	overEachProtocol(t, func(t *testing.T, open protocol) {
		for _, test := range []struct {
			who                    identity
			method, requests, want string
			httpStatus             int
		}{
			{alice, "SolveQuery", knightQuery, `"moves":"168".* OK$`, 200},
			{alice, "SolveGame", `{"game": {"board": {"rows": 99, "columns": 99}, "pawn": {"row": 33, "column": 33}, "pursuer": {"row": 33, "column": 35}}}`, `OUTCOME_WIN.* OK$`, 200},
			{alice, "GetLimits", `{}`, `"maxChunkItems":"?2.* OK$`, 200},
			{alice, "MapDistances", `{"pieces": "N", "start": {"row": 1, "column": 1}, "board": {"rows": 2, "columns": 3}}`, `"0","-1","-1","-1","-1","1".* OK$`, 200},
			{alice, "SolveBatch", `{"tag": "a"}` + "\n" + `{"queries": [{}]}`, `"a".*MISSING_FIELD.* OK$`, 200},
			{alice, "SolveQuery", strings.Replace(knightQuery, "N", "X", 1), `^InvalidArgument INVALID_PIECES query.pieces$`, 400},
			{alice, "MapDistances", `{}`, `^InvalidArgument MISSING_FIELD`, 400},
			{alice, "SolveBatch", `{"queries": [{}, {}, {}]}`, `^ResourceExhausted LIMIT_EXCEEDED`, 429},
			{alice, "SolveQuery", `{"query": {"id": "` + huge + `"}}`, `^ResourceExhausted LIMIT_EXCEEDED`, 429},
			{alice, "SolveBatch", `{"tag": "a"}` + "\n" + `{"tag": "` + huge + `"}`, `"a".* ResourceExhausted LIMIT_EXCEEDED`, 200},
			{identity{trusted, ""}, "SolveQuery", knightQuery, `^Unauthenticated$`, 401},
			{identity{trusted, "wrong"}, "SolveBatch", `{}`, `^Unauthenticated$`, 401},
			{identity{trusted, "wrong"}, "MapDistances", `{}`, `^Unauthenticated$`, 401},
			{identity{&tls.Config{RootCAs: trusted.RootCAs}, "secret"}, "SolveQuery", knightQuery, `^(Unavailable|Unknown)$`, 0},
			{identity{nil, "secret"}, "SolveQuery", knightQuery, `^(Unavailable|Unknown)$`, 400},
		} {
			c := open(t, s, test.who, test.method)
			c.expect(t, c.all(strings.Split(test.requests, "\n")...), test.want, test.httpStatus)
		}
	})
}

// openBatch returns a batch that has had one chunk answered while it is still sending.
func openBatch(t *testing.T, s site, open protocol, who identity) *call {
	c := open(t, s, who, "SolveBatch")
	c.send(`{}`)
	_, err := c.receive()
	must(t, err)
	return c
}

func TestEveryProtocolsStreamsEndAlike(t *testing.T) {
	flags, trusted := secured(t)
	who := identity{tls: trusted}
	overEachProtocol(t, func(t *testing.T, open protocol) {
		s := startSite(t, append([]string{"--max-streams", "1"}, flags...)...)
		first := openBatch(t, s, open, who)
		second := open(t, s, who, "SolveBatch")
		second.expect(t, second.all(`{}`), `^ResourceExhausted SERVER_BUSY`, 429)

		if state := s.end(syscall.SIGTERM); !state.Success() {
			t.Errorf("%v: %s", state, s.log.String())
		}
		first.expect(t, first.rest(), `^Unavailable`, 200)

		s = startSite(t, append([]string{"--max-idle", "2s"}, flags...)...)
		idle := openBatch(t, s, open, who)
		idle.expect(t, idle.rest(), `^ResourceExhausted STREAM_IDLE`, 200)
		s.awaitMetrics(t, `knightly_refusals_total{reason="STREAM_IDLE"}`) // the caller is told first
		if count := scrape(t, s.admin)[`knightly_refusals_total{reason="STREAM_IDLE"}`]; count != 1 {
			t.Errorf("it was counted %v times", count)
		}
	})
}

func TestConcurrentCallersGetTheirOwnAnswersOverHTTP(t *testing.T) {
	s := startSite(t)
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for moves := 100 * caller; moves < 100*caller+30; moves++ {
				query := fmt.Sprintf(`{"query": {"pieces": "K", "start": {"row": 0, "column": 0}, "target": {"row": %d, "column": 1}}}`, moves+1)
				if _, body := post(t, s, "SolveQuery", query, ""); !strings.Contains(body, fmt.Sprintf(`"moves":"%d"`, moves+1)) {
					t.Errorf("%s: got %s", query, body)
				}
			}
		})
	}
	callers.Wait()
}

func post(t *testing.T, s site, method, body, origin string) (httpStatus int, text string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.web+"/knightly.v1.SolverService/"+method, strings.NewReader(body))
	must(t, err)
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, response.Header.Get("Access-Control-Allow-Origin") + string(read)
}

func TestWhatOnlyHTTPCanGetWrong(t *testing.T) {
	s := startSite(t, "--http-origins", "https://chess.test")
	for _, test := range []struct {
		method, body, origin, want string
		httpStatus                 int
	}{
		{"SolveQuery", `{"query": {"origin": {}}}`, "", `"field":"origin"`, 400},
		{"SolveQuery", `{"query": {"origin": {}}}`, "", `query.origin: is not a key of Query, which has: id, pieces`, 400},
		{"SolveQuery", strings.Replace(knightQuery, `"pieces"`, `"board": {"blocked": []}, "pieces"`, 1), "", "unless it is infinite", 400},
		{"SolveBatch", `{"origin": {}}`, "", `"field":"origin"`, 400},
		{"SolveQuery", `{"query"`, "", "MALFORMED", 400},
		{"SolveQuery", knightQuery + knightQuery, "", "only SolveBatch", 400},
		{"GetLimits", "", "", "maxChunkItems", 200},
		{"Unknown", "{}", "", "Not Found", 404},
		{"MapDistances", `{"origin": {}}`, "", `{"error":{"code":3`, 400},
		{"SolveQuery", "{x" + strings.Repeat(" ", 50_000), "", "MALFORMED", 400},
		{"SolveBatch", `{"x": 1}` + strings.Repeat("\n{}", 20_000), "", `"field":"x"`, 400},
		{"SolveQuery", knightQuery, "https://chess.test", "https://chess.test{", 200},
		{"SolveQuery", knightQuery, "https://other.test", "--http-origins", 403},
	} {
		if httpStatus, text := post(t, s, test.method, test.body, test.origin); httpStatus != test.httpStatus || !strings.Contains(text, test.want) {
			t.Errorf("%+v: got %d, %s", test, httpStatus, text)
		}
	}
	var description struct{ Paths map[string]json.RawMessage }
	must(t, json.Unmarshal([]byte(get(t, s.web, "/openapi.json")), &description))
	if len(description.Paths) != len(rpc.Methods()) {
		t.Errorf("the description has %d paths", len(description.Paths))
	}
	checkLogIsJSON(t, s.server)
	if strings.Contains(s.log.String(), "panic") {
		t.Errorf("the log is %s", s.log.String())
	}
}

func TestNothingIsParsedOrDescribedWithoutAToken(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("secret"), 0o600))
	s := startSite(t, "--token-file", tokens)
	if httpStatus, text := post(t, s, "SolveQuery", "{x", ""); httpStatus != http.StatusUnauthorized {
		t.Errorf("got %d, %s", httpStatus, text)
	}
	if text := get(t, s.web, "/openapi.json"); !strings.Contains(text, "a bearer token is required") {
		t.Errorf("got %.100s", text)
	}
}

func TestWorkStopsWhenAnHTTPCallerHangsUpWithChunksUnread(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says that a peer has hung up before all is read")
	}
	s := startSite(t)
	// These proofs would take minutes in all.
	var body string
	for i := range 40 {
		body += fmt.Sprintf(`{"betza": "(8,7)%d", "start": {"row": 0, "column": 0}, "target": {"row": 5, "column": 5}},`, 20+i)
	}
	body = `{"queries": [` + body + `{}]}` + strings.Repeat("\n{}", 10_000)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.web)
	must(t, err)
	_, err = fmt.Fprintf(conn, "POST /knightly.v1.SolverService/SolveBatch HTTP/1.1\r\nHost: knightly\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	must(t, err)
	s.awaitMetrics(t, `knightly_open{kind="streams"}`)
	must(t, conn.Close())
	eventually(t, "the stream has ended", func() bool { return scrape(t, s.admin)[`knightly_open{kind="streams"}`] == 0 })
	if chunks := scrape(t, s.admin)["knightly_chunk_seconds_count"]; chunks != 0 {
		t.Errorf("%v chunks were answered for nobody", chunks)
	}
}

func TestHTTPCallersWhoStopSending(t *testing.T) {
	const head = "POST /knightly.v1.SolverService/SolveQuery HTTP/1.1\r\nHost: knightly\r\n"
	s := startSite(t, "--max-idle", "1s")
	for sent, want := range map[string]string{
		head:                                     "^$",
		head + "Content-Length: 99\r\n\r\n{":     "STREAM_IDLE",
		head + "Content-Length: 9999999\r\n\r\n": "LIMIT_EXCEEDED",
	} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.web)
		must(t, err)
		_, err = io.WriteString(conn, sent)
		must(t, err)
		if got, _ := io.ReadAll(conn); !regexp.MustCompile(want).Match(got) {
			t.Errorf("%q: got %q", sent, got)
		}
		must(t, conn.Close())
	}
}
