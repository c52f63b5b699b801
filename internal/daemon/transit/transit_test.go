package transit

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// An echoService answers each chunk with its tag. It stops receiving after a tag that starts with "stop".
type echoService struct {
	pb.UnimplementedSolverServiceServer
}

func (echoService) SolveBatch(stream grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]) error {
	for {
		request, err := stream.Recv()
		if err == nil {
			err = stream.Send(&pb.SolveBatchResponse{Tag: request.GetTag()})
		}
		if err != nil {
			return err
		}
		if strings.HasPrefix(request.GetTag(), "stop") {
			<-stream.Context().Done()
		}
	}
}

func (echoService) SolveQuery(_ context.Context, request *pb.SolveQueryRequest) (*pb.SolveQueryResponse, error) {
	return &pb.SolveQueryResponse{Result: &pb.Result{Id: request.GetQuery().GetId()}}, nil
}

// A testHost is a metered server in memory, on which each connection is a caller.
type testHost struct {
	t        *testing.T
	listener *bufconn.Listener
}

var ample = Limits{Connections: 10, Calls: 10, Bytes: 1 << 20, MessageBytes: 1 << 20}

func newHost(t *testing.T, limits Limits) testHost {
	h := testHost{t, bufconn.Listen(1 << 16)}
	meter := New(limits, rpc.PeerName)
	host := grpc.NewServer(meter.Options(insecure.NewCredentials())...)
	pb.RegisterSolverServiceServer(meter.Registrar(host), echoService{})
	go host.Serve(addressedListener{h.listener, new(int)}) //nolint:errcheck // Calls would fail if it did.
	t.Cleanup(func() {
		host.Stop()
		time.Sleep(time.Minute) // for evictions to end
	})
	return h
}

// An addressedListener gives each connection a port of its own, on one host.
type addressedListener struct {
	net.Listener
	accepted *int
}

func (l addressedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	*l.accepted++
	return addressedConn{conn, *l.accepted}, err
}

type addressedConn struct {
	net.Conn
	port int
}

func (c addressedConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback, Port: c.port} }

func (h testHost) dial() pb.SolverServiceClient {
	conn, err := grpc.NewClient("passthrough:///test", grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(1<<16),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return h.listener.DialContext(ctx) }))
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { _ = conn.Close() })
	return pb.NewSolverServiceClient(conn)
}

type batchStream = grpc.BidiStreamingClient[pb.SolveBatchRequest, pb.SolveBatchResponse]

// send opens a stream and sends a tag, but reads nothing.
func (h testHost) send(stub pb.SolverServiceClient, tag string) batchStream {
	stream, err := stub.SolveBatch(h.t.Context())
	if err != nil {
		h.t.Fatal(err)
	}
	_ = stream.Send(&pb.SolveBatchRequest{Tag: tag}) // receiving gives the error
	synctest.Wait()
	return stream
}

func (h testHost) echo(stub pb.SolverServiceClient, bytes int) error {
	_, err := stub.SolveQuery(h.t.Context(), &pb.SolveQueryRequest{Query: &pb.Query{Id: strings.Repeat("x", bytes)}})
	return err
}

func (h testHost) wantServed(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h testHost) wantBusy(err error) {
	h.t.Helper()
	if rpc.ReasonOf(err) != rpc.ReasonBusy {
		h.t.Errorf("got %v, want %s", err, rpc.ReasonBusy)
	}
}

func TestCallsGiveBackAllThatTheyHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		stub := h.dial()
		stream := h.send(stub, "")
		for range 30 {
			h.wantServed(h.echo(stub, 300<<10))
			_, err := stream.Recv()
			h.wantServed(err)
			h.wantServed(stream.Send(&pb.SolveBatchRequest{Tag: strings.Repeat("x", 300<<10)}))
			synctest.Wait()
		}
	})
}

func TestUnreadResponsesAreChargedUntilTheirCallerIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		stuck := h.dial()
		stream := h.send(stuck, strings.Repeat("x", 450<<10))
		h.wantBusy(h.echo(stuck, 700<<10))
		other := h.dial()
		h.wantBusy(h.echo(other, 700<<10))
		h.wantServed(h.echo(other, 100))

		time.Sleep(2 * time.Second)
		h.wantServed(h.echo(other, 700<<10))
		time.Sleep(2 * time.Second)
		if response, err := stream.Recv(); err == nil {
			t.Errorf("the server kept a response of %d bytes", len(response.GetTag()))
		}
	})
}

func TestRequestsThatWaitForTheirHandlerAreCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		heavy := h.dial()
		stream := h.send(heavy, "stop")
		_, err := stream.Recv()
		h.wantServed(err)
		_ = stream.Send(&pb.SolveBatchRequest{Tag: strings.Repeat("x", 800<<10)}) // receiving gives the error
		synctest.Wait()
		h.wantBusy(h.echo(heavy, 300<<10))

		h.wantServed(h.echo(h.dial(), 300<<10))
		_, err = stream.Recv()
		h.wantBusy(err)
	})
}

func TestCompressedRequestIsChargedForWhatItBecomes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		stub := h.dial()
		upload := func(bytes int) error {
			_, err := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: &pb.Query{Betza: strings.Repeat("x", bytes)}}, grpc.UseCompressor(gzip.Name))
			return err
		}
		h.wantServed(upload(800 << 10))
		h.send(stub, strings.Repeat("x", 450<<10))
		h.wantServed(upload(500 << 10))
		h.wantBusy(upload(800 << 10))
	})
}

func TestGzipThatUnderstatesItsSizeIsNotUnpacked(t *testing.T) {
	var packed bytes.Buffer
	compressor := encoding.GetCompressor(gzip.Name)
	writer, _ := compressor.Compress(&packed)
	_, err := writer.Write(make([]byte, 1<<20))
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	binary.LittleEndian.PutUint32(packed.Bytes()[packed.Len()-4:], 1000)
	reader, err := compressor.Decompress(&packed)
	if err != nil {
		t.Fatal(err)
	}
	if unpacked, err := io.ReadAll(reader); !errors.Is(err, errGzipSize) || len(unpacked) > 1000 {
		t.Errorf("got %d bytes, and %v", len(unpacked), err)
	}
}

func TestCallsAreSharedAmongCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		heavy := h.dial()
		for range ample.Calls {
			_, err := h.send(heavy, "").Recv()
			h.wantServed(err)
		}
		h.wantBusy(h.echo(heavy, 0))
		h.wantServed(h.echo(h.dial(), 0))
	})
}

func TestConnectionsAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, ample)
		for range ample.Connections - 1 {
			h.send(h.dial(), "")
		}
		h.wantServed(h.echo(h.dial(), 0))
		if h.echo(h.dial(), 0) == nil {
			t.Error("a connection past the limit was served")
		}
		time.Sleep(2 * time.Second)
		h.wantServed(h.echo(h.dial(), 0)) // in place of the one that has no call
	})
}

// A closeCounter is a compressor whose readers count how often they are closed.
type closeCounter struct {
	encoding.Compressor
	io.Reader
	closed *int
}

func (c closeCounter) Decompress(io.Reader) (io.Reader, error) { return c, nil }

func (c closeCounter) Close() error {
	*c.closed++
	return nil
}

func TestGzipReaderGoesBackToItsPool(t *testing.T) {
	var closed int
	reader, _ := sizeCheckedGzip{closeCounter{closed: &closed}}.Decompress(strings.NewReader("size"))
	if closer, canClose := reader.(io.Closer); !canClose || closer.Close() != nil || closed != 1 {
		t.Errorf("the pooled reader was closed %d times", closed)
	}
}
