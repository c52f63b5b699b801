package e2e

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/measure"
)

// A webSite is a server that takes one version of HTTP. Each of its clients is a caller of its own.
type webSite struct {
	site
	tls *tls.Config // nil for HTTP/1.1
}

func inEachHTTPVersion(b *testing.B, run func(b *testing.B, start func(args ...string) webSite)) {
	b.Run("HTTP1", func(b *testing.B) {
		run(b, func(args ...string) webSite { return webSite{site: startSite(b, args...)} })
	})
	b.Run("HTTP2", func(b *testing.B) {
		flags, trusted := secured(b)
		serverOnly := flags[:4] // A client certificate would make all the clients one caller.
		run(b, func(args ...string) webSite { return webSite{startSite(b, append(args, serverOnly...)...), trusted} })
	})
}

func (s webSite) newClient() *http.Client {
	return &http.Client{Transport: &http.Transport{TLSClientConfig: s.tls.Clone(), ForceAttemptHTTP2: true}}
}

// send takes a length of -1 if that is not known.
func (s webSite) send(ctx context.Context, client *http.Client, method string, body io.Reader, length int64) (*http.Response, error) {
	scheme := "http"
	if s.tls != nil {
		scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, scheme+"://"+s.web+"/knightly.v1.SolverService/"+method, body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = length
	return client.Do(request)
}

// call returns how many items were answered. A refusal that says when to retry answers none, and any other end is an error.
func (s webSite) call(ctx context.Context, client *http.Client, method, body string) (answers int, err error) {
	response, err := s.send(ctx, client, method, strings.NewReader(body), int64(len(body)))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") != "" {
		return 0, err
	}
	if response.StatusCode != http.StatusOK || bytes.Contains(text, []byte(`{"error"`)) {
		return 0, fmt.Errorf("status %d: %s", response.StatusCode, text[max(0, len(text)-300):])
	}
	return bytes.Count(text, []byte(`"outcome"`)), err
}

func jsonChunk(items int) string {
	return compactJSON(&pb.SolveBatchRequest{Queries: mixedRows(items)}) + "\n"
}

// largeJSONItems make a chunk of about 3.8 MB.
const largeJSONItems = 32_500

// crowd has callers post a chunk again and again until ctx ends, and wait a second after a refusal.
// It returns how many items each got answered, and how many calls were refused.
func (s webSite) crowd(ctx context.Context, b *testing.B, callers int, chunk string) (answers []int, refused int64) {
	answers = make([]int, callers)
	var refusals atomic.Int64
	var calling sync.WaitGroup
	for caller := range callers {
		calling.Go(func() {
			for client := s.newClient(); ctx.Err() == nil; {
				items, err := s.call(b.Context(), client, "SolveBatch", chunk)
				if err != nil {
					b.Error(err)
					return
				}
				answers[caller] += items
				if items == 0 {
					refusals.Add(1)
					time.Sleep(time.Second)
				}
			}
		})
	}
	calling.Wait()
	return answers, refusals.Load()
}

// BenchmarkHTTPCrowd reports a crowd's items for each second of the server's CPU time, against a lone caller's.
func BenchmarkHTTPCrowd(b *testing.B) {
	for _, load := range []struct{ callers, items int }{{16, largeJSONItems}, {100, 5000}} {
		b.Run(fmt.Sprintf("%d-callers", load.callers), func(b *testing.B) {
			inEachHTTPVersion(b, func(b *testing.B, start func(...string) webSite) {
				benchmarkCrowd(b, start, load.callers, jsonChunk(load.items))
			})
		})
	}
}

func benchmarkCrowd(b *testing.B, start func(...string) webSite, callers int, chunk string) {
	rate := func(callers int) (itemsPerCPUSecond float64) {
		s := start()
		ctx, cancel := context.WithTimeout(b.Context(), 4*time.Second)
		defer cancel()
		answers, refused := s.crowd(ctx, b, callers, chunk)
		var total int
		for _, items := range answers {
			total += items
		}
		b.ReportMetric(float64(slices.Min(answers)), "fewest-answers")
		b.ReportMetric(float64(refused), "refused")
		b.ReportMetric(peakMemory(b, s.cmd.Process), "MB-server")
		state := s.end(syscall.SIGKILL)
		return float64(total) / (state.UserTime() + state.SystemTime()).Seconds()
	}
	for b.Loop() {
		lone := rate(1)
		b.ReportMetric(rate(callers)/lone, "x-lone-rate")
		b.ReportMetric(lone, "lone-items/cpu-s")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkQuietCallerBesideHTTPChunks reports the median time of a formula, against that on the idle server.
func BenchmarkQuietCallerBesideHTTPChunks(b *testing.B) {
	inEachHTTPVersion(b, func(b *testing.B, start func(...string) webSite) {
		s, chunk := start(), jsonChunk(largeJSONItems)
		quiet := s.newClient()
		median := func() time.Duration {
			times := make([]time.Duration, 201)
			for i := range times {
				times[i] = measure.Time(func() {
					_, err := s.call(b.Context(), quiet, "SolveQuery", knightQuery)
					must(b, err)
				})
				time.Sleep(5 * time.Millisecond)
			}
			slices.Sort(times)
			return times[len(times)/2]
		}
		for b.Loop() {
			idle := median()
			ctx, stop := context.WithCancel(b.Context())
			var loading sync.WaitGroup
			loading.Go(func() { s.crowd(ctx, b, 12, chunk) })
			time.Sleep(time.Second)
			b.ReportMetric(float64(median())/float64(idle), "x-idle")
			stop()
			loading.Wait()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(peakMemory(b, s.cmd.Process), "MB-server")
	})
}

// BenchmarkHTTPMemory reports the server's peak under loads that must all be answered.
func BenchmarkHTTPMemory(b *testing.B) {
	for _, load := range []struct {
		name string
		args []string
		run  func(*testing.B, webSite)
	}{
		{"256-open-streams", nil, openHTTPStreams},
		{"3.5MB-in-128MiB", []string{"--memory-budget", "128MiB"}, askWithALongBoard},
		{"write-before-read", nil, writeBeforeReading},
	} {
		b.Run(load.name, func(b *testing.B) {
			inEachHTTPVersion(b, func(b *testing.B, start func(...string) webSite) {
				for b.Loop() {
					s := start(load.args...)
					load.run(b, s)
					b.ReportMetric(peakMemory(b, s.cmd.Process), "MB-server")
					s.end(syscall.SIGKILL)
				}
				b.ReportMetric(0, "ns/op")
			})
		})
	}
}

// openHTTPStreams opens as many streams as there may be. Each has one chunk answered, and stays open.
func openHTTPStreams(b *testing.B, s webSite) {
	chunk := jsonChunk(5000)
	for range 256 {
		silence, silent := io.Pipe()
		b.Cleanup(func() { _ = silent.Close() })
		response, err := s.send(b.Context(), s.newClient(), "SolveBatch", io.MultiReader(strings.NewReader(chunk), silence), -1) //nolint:bodyclose // It stays open.
		must(b, err)
		if line, err := bufio.NewReader(response.Body).ReadString('\n'); strings.Count(line, `"outcome"`) != 5000 {
			b.Fatalf("got %.300s, %v", line, err)
		}
	}
}

func askWithALongBoard(b *testing.B, s webSite) {
	const m = maze(490)
	query := &pb.Query{Pieces: "K", Board: &pb.Board{Rows: int64(m), Columns: int64(m)}}
	for _, wall := range m.walls() {
		query.Board.Blocked = append(query.Board.Blocked, squareMessage(wall))
	}
	query.Start, query.Target = &pb.Square{Row: new(int64(1)), Column: new(int64(1))}, &pb.Square{Row: new(int64(9)), Column: new(int64(9))}
	if answers, err := s.call(b.Context(), s.newClient(), "SolveQuery", compactJSON(&pb.SolveQueryRequest{Query: query})); answers != 1 {
		b.Fatalf("it was not answered: %v", err)
	}
}

// writeBeforeReading reads nothing of the response's body until the whole of its own has gone.
func writeBeforeReading(b *testing.B, s webSite) {
	const chunks, items = 40, 5000
	sent := strings.Repeat(jsonChunk(items), chunks)
	body, requests := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() {
		_, err := io.WriteString(requests, sent)
		requests.CloseWithError(err)
	})
	response, err := s.send(b.Context(), s.newClient(), "SolveBatch", body, int64(len(sent)))
	must(b, err)
	defer response.Body.Close()
	writing.Wait()
	if text, err := io.ReadAll(response.Body); bytes.Count(text, []byte(`"outcome"`)) != chunks*items {
		b.Fatalf("the response ends in %s, %v", text[max(0, len(text)-300):], err)
	}
}
