package gateway

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/knightly/knightly/internal/daemon/transit"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}

func TestConventions(t *testing.T) {
	const one, post = `{"query": ` + query + "}", http.MethodPost
	encoded := func(name string) []string { return []string{"Content-Encoding", name} }
	cut := gzipped(one)
	inEachVersion(t, func(t *testing.T, s *site, isHTTP2 bool) {
		client := s.client(isHTTP2)
		for _, test := range []struct {
			method, path, body string
			headers, want      []string
		}{
			{post, "SolveQuery", gzipped(one), encoded("gzip"), []string{"200", `"moves":"7"`}},
			{post, "SolveBatch", gzipped(chunkOf(2000)) + gzipped(`{"tag": "last"}`), encoded("GZIP"), []string{`"moves":"7"`, `"last"`}},
			{post, "SolveQuery", gzipped(strings.Repeat(" ", 9*messageBytes) + one), encoded("gzip"), []string{"429", "max_message_bytes"}},
			{post, "SolveBatch", gzipped(chunkOf(4000)), encoded("gzip"), []string{"429", "max_message_bytes"}},
			{post, "SolveQuery", one, encoded("gzip"), []string{"400", "gzip: invalid header"}},
			{post, "SolveQuery", cut[:len(cut)-4], encoded("gzip"), []string{"400", "unexpected EOF"}},
			{post, "SolveQuery", one, encoded("br"), []string{"415", "Accept-Encoding: gzip"}},
			{post, "SolveQuery", one, encoded("UTF-8"), []string{"200"}},

			{post, "SolveQuery?with_route=true", one, nil, []string{"400", "with_route: is a parameter of the URL"}},
			{post, "SolveQuery?query.pieces=N", one, nil, []string{"400", "query: is a parameter"}},
			{post, "SolveQuery?board=8x8", one, nil, []string{"400", "board: is a parameter"}},
			{post, "SolveQuery?cache_buster=1", one, nil, []string{"200"}},
			{post, "Unknown", one, nil, []string{"404", `{"code":5`, "/openapi.v3.json"}},
			{http.MethodGet, "SolveQuery", "", nil, []string{"405", "Allow: POST", `{"code":12`, "/openapi.v3.json"}},
			{post, "SolveQuery", one, []string{"Grpc-Timeout", "soon"}, []string{"400", "grpc-timeout"}},

			{post, "SolveQuery", one, []string{"Origin", "https://chess.test"}, []string{"Access-Control-Expose-Headers: Retry-After"}},
			{http.MethodOptions, "SolveQuery", "", []string{"Origin", "https://chess.test"}, []string{"204", "content-encoding"}},
			{post, "SolveQuery", one, []string{"Baggage", strings.Repeat("x", 15<<10)}, []string{"200"}},
			{post, "SolveQuery", one, []string{"Baggage", strings.Repeat("x", transit.MaxHeaderBytes-250)}, []string{"431", "headers"}},
			{post, "SolveBatch", "{}", []string{"Cookie", strings.Repeat("x", 100<<10)}, []string{"431", `{"error":{"code":8`}},

			{post, "SolveBatch", "{\n\"tag\":\n\"a}\\\"\"\n}{\"tag\": \"b\"}", nil, []string{`"a}\""`, `"b"`}},
			{post, "SolveQuery", strings.Repeat("[", messageBytes), nil, []string{"400", "not JSON"}},
			{post, "SolveBatch", `{"query_columns": {"start_row": [` + strings.Repeat("0,", messageBytes/4) + `0]}}`, nil, []string{"429", "as protobuf"}},
		} {
			request := s.request(test.method, servicePath+test.path, strings.NewReader(test.body), test.headers...)
			wantAll(t, s.do(client, request), test.want...)
			// net/http ends a request by setting a past deadline and lifting it. A connection in
			// memory may apply that one late, and so fail a request that has come meanwhile.
			synctest.Wait()
		}
	})
}

func TestABadLineEndsItsBatchAtOnceAndAsAFailure(t *testing.T) {
	for _, line := range []string{`{"tag": 1}`, `{x`, `{"tag": "a` + "\n", `{"tag": "a"` + "\n{", "oops\n", strings.Repeat("[", deepest+1)} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSite(t), time.Now()
			conn := s.beginBatch(1 << 20)
			_, _ = io.WriteString(conn, chunkOf(1)+line)
			wantAll(t, readResponse(conn), "200", `"moves":"7"`, `{"error":{"code":3`)
			wantAll(t, s.noted(), `[] ["MALFORMED"]`)
			if waited := time.Since(start); waited > lingerPause {
				t.Errorf("%q: the response ended after %v", line, waited)
			}
		})
	}
}

func TestWhatTheGatewayRefusesIsNotedOnceWithItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		s.post(s.client(false), "SolveQuery", "{x")
		s.post(s.client(false), "Unknown", "")
		for _, bytes := range []int{17 << 10, 2 * transit.ReadableHeaderBytes} {
			request := s.request(http.MethodPost, servicePath+"GetLimits", nil, "Cookie", strings.Repeat("x", bytes))
			s.do(s.client(false), request)
		}
		time.Sleep(time.Minute)
		want := `["MALFORMED connection [::1]:1" "NO_SUCH_ROUTE connection [::1]:2" "LIMIT_EXCEEDED connection [::1]:3" "LIMIT_EXCEEDED "] []`
		wantAll(t, s.noted(), want)
	})
}

func TestLongHeadersAreChargedWhileTheyCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		conn, _ := s.listener.Dial()
		_, _ = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: knightly\r\nCookie: "+strings.Repeat("x", 40<<10))
		synctest.Wait()
		during := s.heldBytes()
		_, _ = io.WriteString(conn, "\r\n\r\n")
		wantAll(t, readResponse(conn), "431")
		if after := s.heldBytes(); during < 40<<10 || after != 0 {
			t.Errorf("%d bytes were held, and then %d", during, after)
		}
	})
}

func TestAConnectionServesAgainOnlyIfNothingIsLeftOfItsBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		client := s.client(false)
		for _, body := range []string{`{"x": 1}`, `{"x": 1}`, "{x" + strings.Repeat(" ", 50_000), `{"x": 1}`} {
			s.post(client, "SolveQuery", body)
			time.Sleep(time.Minute)
		}
		const first, second = `connection [::1]:1"`, `connection [::1]:2"`
		if noted := s.noted(); strings.Count(noted, first) != 3 || strings.Count(noted, second) != 1 {
			t.Errorf("the callers were %s", noted)
		}
	})
}
