package gateway

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/peer"

	"github.com/knightly/knightly/internal/rpc"
)

func inEachVersion(t *testing.T, test func(t *testing.T, s *site, isHTTP2 bool)) {
	for name, isHTTP2 := range map[string]bool{"HTTP1": false, "HTTP2": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, newSite(t), isHTTP2) })
		})
	}
}

func TestACrowdWaitsItsTurnAndIsAnswered(t *testing.T) {
	inEachVersion(t, func(t *testing.T, s *site, isHTTP2 bool) {
		var callers sync.WaitGroup
		for range 3 {
			client := s.client(isHTTP2) // Over HTTP/2 its calls share a connection.
			wantAll(t, s.post(client, "GetLimits", ""), "200")
			for range 4 {
				callers.Go(func() {
					if got := s.post(client, "SolveBatch", chunkOf(2500)+chunkOf(2500)); answersIn(got) != 5000 {
						t.Errorf("got %d answers, ending in %s", answersIn(got), got[max(0, len(got)-300):])
					}
				})
			}
		}
		callers.Wait()
		synctest.Wait()
		if held := s.heldBytes(); held != 0 {
			t.Errorf("%d bytes are still held", held)
		}
	})
}

func TestIdleStreamsHoldNoMemoryAndTheNextIsToldWhenToRetry(t *testing.T) {
	inEachVersion(t, func(t *testing.T, s *site, isHTTP2 bool) {
		for range maxStreams {
			body, requests := io.Pipe()
			t.Cleanup(func() { _ = requests.Close() })
			go io.WriteString(requests, chunkOf(1000))                                                        //nolint:errcheck // The answer shows it.
			response, err := s.client(isHTTP2).Do(s.request(http.MethodPost, servicePath+"SolveBatch", body)) //nolint:bodyclose // It stays open.
			if err != nil {
				t.Fatal(err)
			}
			if line, err := bufio.NewReader(response.Body).ReadString('\n'); answersIn(line) != 1000 {
				t.Fatalf("got %.200s, %v", line, err)
			}
		}
		synctest.Wait()
		if held := s.heldBytes(); held != 0 {
			t.Errorf("%d bytes are held", held)
		}
		wantAll(t, s.post(s.client(isHTTP2), "SolveBatch", chunkOf(2500)), "429", "Retry-After: 1", "SERVER_BUSY")
		wantAll(t, s.writeThenRead(chunkOf(2500)), "429", "Retry-After: 1", "SERVER_BUSY")
	})
}

func TestLargestRequestIsAnsweredUnderTheLeastBudget(t *testing.T) {
	inEachVersion(t, func(t *testing.T, s *site, isHTTP2 bool) {
		const square = `{"row":100,"column":100},`
		board := `{"board": {"infinite": true, "blocked": [` + strings.Repeat(square, messageBytes/len(square)-10) + square[:len(square)-1] + `]},`
		request := `{"query": ` + board + query[1:] + "}"
		request += strings.Repeat(" ", messageBytes-len(request))
		wantAll(t, s.post(s.client(isHTTP2), "SolveQuery", request), `"moves":"7"`)
		wantAll(t, s.post(s.client(isHTTP2), "SolveQuery", request+" "), "429", "max_message_bytes")
	})
}

func TestCallerWhoWritesBeforeItReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSite(t), time.Now()
		const answerBytes = 6
		within := unreadBytes / answerBytes / 1000
		if got := s.writeThenRead(strings.Repeat(chunkOf(1000), within)); answersIn(got) != within*1000 || time.Since(start) > 0 {
			t.Errorf("got %d answers after %v", answersIn(got), time.Since(start))
		}
		got := s.writeThenRead(strings.Repeat(chunkOf(1000), 2*within))
		wantAll(t, got, "read while you send")
		if answersIn(got) < within*1000 || time.Since(start) != unreadPatience {
			t.Errorf("got %d answers after %v", answersIn(got), time.Since(start))
		}
		synctest.Wait()
		wantAll(t, s.noted(), `[] ["" "LIMIT_EXCEEDED"]`)
	})
}

func TestCallerWhoWritesBeforeItReadsOverHTTP2(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSite(t), time.Now()
		writeThenRead := func(text string) string {
			body, requests := io.Pipe()
			var writing sync.WaitGroup
			writing.Go(func() {
				_, err := io.WriteString(requests, text)
				requests.CloseWithError(err)
			})
			request := s.request(http.MethodPost, servicePath+"SolveBatch", body)
			request.ContentLength = int64(len(text))
			response, err := s.client(true).Do(request)
			writing.Wait()
			return transcript(response, err)
		}
		if got := writeThenRead(chunkOf(1) + strings.Repeat(chunkOf(1000), 15)); answersIn(got) != 15_001 || time.Since(start) > 0 {
			t.Errorf("got %d answers after %v", answersIn(got), time.Since(start))
		}
		if got := writeThenRead(strings.Repeat(chunkOf(1000), 30)); !strings.Contains(got, "stream error") || time.Since(start) > 2*unreadPatience {
			t.Errorf("past the limit it got %d answers after %v", answersIn(got), time.Since(start))
		}
		if got := s.post(s.client(true), "SolveBatch", strings.Repeat(chunkOf(1000), 30)); answersIn(got) != 30_000 {
			t.Errorf("a caller who reads got %d answers", answersIn(got))
		}
	})
}

// A restingReader stops for a long time once it has read some bytes.
type restingReader struct {
	io.Reader
	untilRest int
}

func (r *restingReader) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	if r.untilRest > 0 && r.untilRest <= n {
		time.Sleep(idle / 2)
	}
	r.untilRest -= n
	return n, err
}

func TestCallerWhoHasShownThatItReadsMayPause(t *testing.T) {
	if testing.Short() {
		t.Skip("it moves 40 MB of JSON")
	}
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		const items = 100
		long := `{"id": "` + strings.Repeat("x", 1000) + `",` + query[1:]
		chunk := `{"queries": [` + strings.Repeat(long+",", items-1) + long + "]}"
		chunks := socketBytes/len(chunk) + 30
		conn := s.beginBatch(chunks * len(chunk))
		go io.WriteString(conn, strings.Repeat(chunk, chunks)) //nolint:errcheck // The answers show it.
		if got := readResponse(&restingReader{conn, socketBytes + messageBytes}); answersIn(got) != chunks*items {
			t.Errorf("got %d answers, ending in %s", answersIn(got), got[len(got)-300:])
		}
	})
}

func TestSlowSenderKeepsItsRoomOnlyWhileNobodyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, chunk := newSite(t), chunkOf(2900)
		trickle := func() <-chan string {
			conn, response := s.beginBatch(len(chunk)), make(chan string, 1)
			go func() {
				for rest := chunk; rest != ""; time.Sleep(100 * time.Millisecond) {
					n, err := io.WriteString(conn, rest[:min(len(rest), 1000)])
					if rest = rest[n:]; err != nil {
						return
					}
				}
			}()
			go func() { response <- readResponse(conn) }()
			return response
		}
		if got := <-trickle(); answersIn(got) != 2900 {
			t.Errorf("alone it got %.300s", got)
		}

		slow := trickle()
		time.Sleep(10 * time.Second)
		start := time.Now()
		if got := s.post(s.client(false), "SolveBatch", chunk); answersIn(got) != 2900 || time.Since(start) > time.Second {
			t.Errorf("after %v the other got %.300s", time.Since(start), got)
		}
		wantAll(t, <-slow, "429", "Retry-After: 1")
	})
}

func TestStalledUploadsDoNotHoldUpASmallOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSite(t), time.Now()
		_, _ = io.WriteString(s.beginBatch(1<<20), chunkOf(2900)[:200_000])
		synctest.Wait()
		if got := s.post(s.client(false), "SolveBatch", chunkOf(200)); answersIn(got) != 200 || time.Since(start) > 0 {
			t.Errorf("after %v it got %.300s", time.Since(start), got)
		}
	})
}

func TestHTTP2CallerWithALengthIsAnsweredIfItWaitsOrAsksForHeartbeats(t *testing.T) {
	for header, longestWait := range map[string]time.Duration{"Other": 2 * longestSilence, rpc.HeartbeatHeader: 0} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSite(t), time.Now()
			body, requests := io.Pipe()
			defer requests.Close()
			request := s.request(http.MethodPost, servicePath+"SolveBatch", body, header, "true")
			request.ContentLength = 1 << 20
			go io.WriteString(requests, chunkOf(1000)) //nolint:errcheck // The answer shows it.
			response, err := s.client(true).Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			if line, _ := bufio.NewReader(response.Body).ReadString('\n'); answersIn(line) != 1000 || time.Since(start) > longestWait {
				t.Errorf("with %s it got %d answers after %v", header, answersIn(line), time.Since(start))
			}
		})
	}
}

func TestUnreadAnswersAreCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		_, _ = io.WriteString(s.beginBatch(2<<20), strings.Repeat(chunkOf(1000), 12))
		synctest.Wait()
		if held := s.heldBytes(); held < unreadBytes/2 {
			t.Errorf("%d bytes are held", held)
		}
	})
}

func TestARequestThatIsStillComingCountsAsACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		conn, _ := s.listener.Dial()
		_, _ = io.WriteString(conn, "POST "+servicePath+"SolveQuery HTTP/1.1\r\nHost: knightly\r\nContent-Length: 9\r\n\r\n")
		synctest.Wait()
		if _, calls, _ := s.meter.Used(); calls != 1 {
			t.Errorf("%d calls are counted", calls)
		}
	})
}

func TestAChunkWaitsForMemoryAndTheNextForItsAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		other := s.meter.OpenAccount(peer.NewContext(t.Context(), &peer.Peer{}), func() {}).NewJob()
		// The first chunk is small, and needs memory only for its search.
		const slow = `{"queries": [{"betza": "(9,8)", "start": {"row": 0, "column": 0}, "target": {"row": 9, "column": 8}}]}`
		for _, body := range []string{chunkOf(1000), slow + chunkOf(1000)} {
			_ = other.Reserve(t.Context(), 4*messageBytes)
			var calls sync.WaitGroup
			calls.Go(func() {
				request := s.request(http.MethodPost, servicePath+"SolveBatch", strings.NewReader(body), rpc.HeartbeatHeader, "true")
				wantAll(t, s.do(s.client(false), request), `"moves":"7"`)
			})
			time.Sleep(5 * rpc.HeartbeatInterval)
			if waiting := s.service.Usage().WaitingForMemory; waiting != 1 {
				t.Errorf("%d wait for memory", waiting)
			}
			other.Unreserve()
			calls.Wait()
		}
	})
}

func TestJSONWaitsForAProcessorButASmallCallDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		release := s.takeAllProcessors()
		wantAll(t, s.post(s.client(false), "SolveQuery", `{"query": `+query+"}"), `"moves":"7"`)

		var calls sync.WaitGroup
		calls.Go(func() { wantAll(t, s.post(s.client(false), "SolveBatch", chunkOf(20)), `"moves":"7"`) })
		calls.Go(func() {
			const longAnswer = `{"pieces": "N", "start": {"row": 1, "column": 1}, "board": {"rows": 30, "columns": 30}}`
			wantAll(t, s.post(s.client(false), "MapDistances", longAnswer), `"moves":["0"`)
		})
		synctest.Wait()
		if waiting := s.service.Usage().WaitingForProcessor; waiting != 3 {
			t.Errorf("%d wait for a processor, want the two calls and the test's own job", waiting)
		}
		release()
		calls.Wait()
	})
}
