package gateway

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/server"
)

// A site is a gateway with a real service, in memory, for a test that runs in a synctest bubble.
type site struct {
	t        *testing.T
	listener *bufconn.Listener
	meter    *transit.Meter
	service  *server.Server

	mu       sync.Mutex
	refusals []string // each with its caller
	endings  []string // the reasons with which streams have ended
}

// Four messages of the largest size fill the memory for messages, and so one is read at a time.
const (
	messageBytes = 256 << 10
	maxStreams   = 40
	unreadBytes  = 100 << 10
	idle         = time.Hour
)

func newSite(t *testing.T) *site {
	limits := server.Limits{MessageBytes: messageBytes, MemoryBytes: 16 * messageBytes, Streams: maxStreams, Idle: idle}
	service, err := server.New(server.Config{Limits: limits, Caller: transit.Caller})
	if err != nil {
		t.Fatal(err)
	}
	s := &site{t: t, listener: bufconn.Listen(16 << 10), service: service}
	s.meter = transit.New(transit.Limits{Connections: 999, Calls: 999, Bytes: 4 * messageBytes, MessageBytes: 2 * messageBytes}, rpc.PeerName)
	s.meter.Refused = func(_ net.Addr, caller string, err error) { s.note(&s.refusals, rpc.ReasonOf(err)+" "+caller) }
	noteEnding := func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
		err := handle(service, stream)
		s.note(&s.endings, rpc.ReasonOf(err))
		return err
	}
	host := grpc.NewServer(append(s.meter.Options(insecure.NewCredentials()), grpc.StreamInterceptor(noteEnding))...)
	service.Register(s.meter.Registrar(host))
	g := New(Config{Host: host, Meter: s.meter, Origins: []string{"https://chess.test"}, MessageBytes: messageBytes, UnreadBytes: unreadBytes, Idle: idle})
	g.http.Protocols = new(http.Protocols)
	g.http.Protocols.SetHTTP1(true)
	g.http.Protocols.SetUnencryptedHTTP2(true)
	go g.Serve(&numberingListener{Listener: s.listener}) //nolint:errcheck // Calls would fail if it did.
	t.Cleanup(func() {
		_ = g.http.Close()
		host.Stop()
		time.Sleep(time.Minute) // This lets evictions end.
	})
	return s
}

func (s *site) note(list *[]string, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, text)
}

// noted returns the refusals and the endings so far.
func (s *site) noted() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf("%q %q", s.refusals, s.endings)
}

func (s *site) heldBytes() int64 {
	_, _, inTransit := s.meter.Used()
	usage := s.service.Usage()
	return inTransit + usage.WorkBytes + usage.RequestBytes
}

// takeAllProcessors starts jobs until one has to wait. They all end at release.
func (s *site) takeAllProcessors() (release func()) {
	ctx, release := context.WithCancel(peer.NewContext(s.t.Context(), &peer.Peer{}))
	account := s.meter.OpenAccount(ctx, func() {})
	for s.service.Usage().WaitingForProcessor == 0 {
		go func() {
			job := account.NewJob()
			defer job.Pause()
			_ = job.Run(ctx)
			<-ctx.Done()
		}()
		synctest.Wait()
	}
	return release
}

// A numberingListener gives each connection a port of its own, and so makes it a caller.
type numberingListener struct {
	net.Listener
	accepted int
}

func (l *numberingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	l.accepted++
	return numberedConn{conn, l.accepted}, err
}

type numberedConn struct {
	net.Conn
	port int
}

func (c numberedConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback, Port: c.port} }

const servicePath = "/knightly.v1.SolverService/"

// client returns a caller that reads while it sends.
func (s *site) client(isHTTP2 bool) *http.Client {
	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return s.listener.DialContext(ctx) },
		Protocols:   new(http.Protocols),
		HTTP2:       &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10},
	}
	transport.Protocols.SetHTTP1(!isHTTP2)
	transport.Protocols.SetUnencryptedHTTP2(isHTTP2)
	s.t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// request takes headers as names and values in turn.
func (s *site) request(method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://knightly"+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

// transcript returns the status, the headers and the body of a response, or else the error.
func transcript(response *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	var text strings.Builder
	fmt.Fprintln(&text, response.StatusCode)
	_ = response.Header.Write(&text)
	if _, err := io.Copy(&text, response.Body); err != nil {
		text.WriteString(err.Error())
	}
	return text.String()
}

func (s *site) do(client *http.Client, request *http.Request) string {
	return transcript(client.Do(request))
}

func (s *site) post(client *http.Client, method, body string) string {
	return s.do(client, s.request(http.MethodPost, servicePath+method, strings.NewReader(body)))
}

// beginBatch sends the headers of a batch over HTTP/1, and leaves the rest to a caller who does one thing at a time.
func (s *site) beginBatch(bodyBytes int) net.Conn {
	conn, err := s.listener.Dial()
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST %sSolveBatch HTTP/1.1\r\nHost: knightly\r\nContent-Length: %d\r\n\r\n", servicePath, bodyBytes)
	return conn
}

func readResponse(conn io.Reader) string {
	return transcript(http.ReadResponse(bufio.NewReader(conn), nil))
}

// writeThenRead posts a batch as Python's urllib does.
func (s *site) writeThenRead(body string) string {
	conn := s.beginBatch(len(body))
	if _, err := io.WriteString(conn, body); err != nil {
		return err.Error()
	}
	return readResponse(conn)
}

const query = `{"pieces": "K", "start": {"row": 0, "column": 0}, "target": {"row": 7, "column": 1}}`

func chunkOf(queries int) string {
	return `{"queries": [` + strings.Repeat(query+",", queries-1) + query + "]}\n"
}

func answersIn(transcript string) int { return strings.Count(transcript, `"moves":"7"`) }

func wantAll(t *testing.T, transcript string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(transcript, part) {
			t.Errorf("%q is not in\n%.300s\n...%s", part, transcript, transcript[max(0, len(transcript)-500):])
		}
	}
}
