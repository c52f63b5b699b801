package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/wiretest"
	"github.com/knightly/knightly/server"
)

func TestMain(m *testing.M) {
	wiretest.PoisonFreedBuffers()
	m.Run()
}

// registrations are the ways of adding the service to a gRPC server.
var registrations = map[string]func(*server.Server, grpc.ServiceRegistrar){
	"Register":  (*server.Server).Register,
	"generated": func(s *server.Server, host grpc.ServiceRegistrar) { pb.RegisterSolverServiceServer(host, s) },
}

// hostings are the kinds of gRPC server, each as its options.
var hostings = map[string]func(*server.Server) []grpc.ServerOption{
	"plain":        func(*server.Server) []grpc.ServerOption { return nil },
	"with Options": (*server.Server).Options,
	"own codec": func(*server.Server) []grpc.ServerOption {
		return []grpc.ServerOption{grpc.ForceServerCodec(sliceCodec{})}
	},
}

// sliceCodec is a codec of the older kind, whose bytes gRPC queues uncopied at any size.
type sliceCodec struct{}

func (sliceCodec) Name() string { return "proto" }

func (sliceCodec) Marshal(message any) ([]byte, error) {
	return proto.Marshal(protoadapt.MessageV2Of(message.(protoadapt.MessageV1)))
}

func (sliceCodec) Unmarshal(data []byte, message any) error {
	return proto.Unmarshal(data, protoadapt.MessageV2Of(message.(protoadapt.MessageV1)))
}

// diallings are the ways of calling, each given the option that reaches the server.
var diallings = map[string]func(*testing.T, grpc.DialOption) caller{
	"stub": func(t *testing.T, dialer grpc.DialOption) caller {
		return stubCaller{pb.NewSolverServiceClient(newConn(t, dialer))}
	},
	"stub with gzip": func(t *testing.T, dialer grpc.DialOption) caller {
		return stubCaller{pb.NewSolverServiceClient(newConn(t, dialer, compressed))}
	},
	"Dial": func(t *testing.T, dialer grpc.DialOption) caller {
		return clientCaller{dial(t, dialer)}
	},
	"Dial with gzip": func(t *testing.T, dialer grpc.DialOption) caller {
		return clientCaller{dial(t, dialer, compressed)}
	},
	"New, resending": func(t *testing.T, dialer grpc.DialOption) caller {
		return clientCaller{client.New(newConn(t, dialer, grpc.WithStreamInterceptor(breakingStreams())))}
	},
	"New with the stock codec": func(t *testing.T, dialer grpc.DialOption) caller {
		return clientCaller{client.New(newConn(t, dialer, grpc.WithStreamInterceptor(dropCallOptions)))}
	},
}

var compressed = grpc.WithDefaultCallOptions(grpc.UseCompressor(gzip.Name))

func dropCallOptions(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, _ ...grpc.CallOption) (grpc.ClientStream, error) {
	return open(ctx, desc, conn, method)
}

// breakingStreams fails every fifth receive of a batch, while its request may still be queued.
func breakingStreams() grpc.StreamClientInterceptor {
	receives := new(atomic.Int64)
	return func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		stream, err := open(ctx, desc, conn, method, options...)
		if err != nil || !desc.ClientStreams {
			return stream, err
		}
		return breakingStream{stream, receives}, nil
	}
}

type breakingStream struct {
	grpc.ClientStream
	receives *atomic.Int64
}

func (s breakingStream) RecvMsg(response any) error {
	if s.receives.Add(1)%5 == 0 {
		return status.Error(codes.Unavailable, "broken by the test")
	}
	return s.ClientStream.RecvMsg(response)
}

// serve serves over memory until the test ends, and returns the option that dials it.
func serve(t *testing.T, host *grpc.Server) grpc.DialOption {
	listener := bufconn.Listen(1 << 16)
	go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
	t.Cleanup(host.Stop)
	return grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })
}

func newConn(t *testing.T, options ...grpc.DialOption) *grpc.ClientConn {
	conn, err := grpc.NewClient("passthrough:///test", append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	return conn
}

func dial(t *testing.T, options ...grpc.DialOption) *client.Client {
	c, err := client.Dial("passthrough:///test", client.WithGRPC(options...))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

// A caller asks how far a king on (-own, 0) is from squares, so that callers
// with different values of own have different answers.
type caller interface {
	// one asks about (0, 0), with an id of the given length where it can.
	one(ctx context.Context, own int64, idBytes int) ([]int64, error)
	// batch asks about (0, 0), (1, 0) and on, as columns or else as rows with routes.
	batch(ctx context.Context, own int64, items int, asRows bool) ([]int64, error)
	// square asks for the map of a square window whose corner is (0, 0).
	square(ctx context.Context, own, side int64) ([]int64, error)
}

// A hostingCase is a call, and the window whose squares it asks about.
type hostingCase struct {
	name          string
	call          func(ctx context.Context, c caller, own int64) ([]int64, error)
	rows, columns int64
}

// hostingCases returns sizes on both sides of each size at which a message is handled differently.
func hostingCases() (cases []hostingCase) {
	// gRPC pools messages above 1 KiB.
	for _, idBytes := range []int{1, 990, 1005, 1024} {
		call := func(ctx context.Context, c caller, own int64) ([]int64, error) { return c.one(ctx, own, idBytes) }
		cases = append(cases, hostingCase{fmt.Sprint("an id of ", idBytes), call, 1, 1})
	}
	addBatches := func(asRows bool, sizes ...int) {
		for _, items := range sizes {
			call := func(ctx context.Context, c caller, own int64) ([]int64, error) {
				return c.batch(ctx, own, items, asRows)
			}
			cases = append(cases, hostingCase{fmt.Sprint(items, " items, as rows: ", asRows), call, int64(items), 1})
		}
	}
	// A request passes 1 KiB at about 30 items, and a response at about 111. They
	// pass HTTP/2's frame of 16 KiB at about 500 and 1,820. The server solves 64
	// items at a time, and the client sends 8,192, or 256 with routes.
	addBatches(false, 1, 29, 32, 64, 65, 105, 111, 114, 490, 520, 1800, 1850, 8192, 8193)
	addBatches(true, 1, 10, 12, 30, 45, 256, 257)
	// A map passes 1 KiB at a side of 32, and a band at 257.
	for _, side := range []int64{1, 21, 22, 25, 31, 33, 256, 257} {
		call := func(ctx context.Context, c caller, own int64) ([]int64, error) { return c.square(ctx, own, side) }
		cases = append(cases, hostingCase{fmt.Sprint("a map of side ", side), call, side, side})
	}
	if testing.Short() {
		return slices.DeleteFunc(cases, func(h hostingCase) bool { return h.rows > 200 })
	}
	return cases
}

func (h hostingCase) check(ctx context.Context, c caller, own int64) error {
	moves, err := h.call(ctx, c, own)
	if err != nil {
		return err
	}
	if int64(len(moves)) != h.rows*h.columns {
		return fmt.Errorf("got %d answers", len(moves))
	}
	for i, got := range moves {
		if want := max(own+int64(i)/h.columns, int64(i)%h.columns); got != want {
			return fmt.Errorf("answer %d is %d, want %d", i, got, want)
		}
	}
	return nil
}

func TestEachCallerGetsItsOwnAnswers(t *testing.T) {
	for registration, register := range registrations {
		for hosting, options := range hostings {
			for dialling, newCaller := range diallings {
				t.Run(registration+"/"+hosting+"/"+dialling, func(t *testing.T) {
					t.Parallel()
					service, err := server.New(server.Config{})
					must(t, err)
					host := grpc.NewServer(options(service)...)
					register(service, host)
					callAtOnce(t, newCaller(t, serve(t, host)))
				})
			}
		}
	}
	t.Run("Connect", func(t *testing.T) {
		service, err := server.New(server.Config{})
		must(t, err)
		conn, err := service.Connect()
		must(t, err)
		defer conn.Close()
		callAtOnce(t, stubCaller{pb.NewSolverServiceClient(conn)})
		callAtOnce(t, clientCaller{client.New(conn)})
	})
}

// callAtOnce has several callers go through the cases, each beside a call that is canceled in flight.
func callAtOnce(t *testing.T, c caller) {
	const callers = 4
	var running sync.WaitGroup
	for own := range int64(callers) {
		running.Go(func() {
			for _, test := range hostingCases() {
				ctx, cancel := context.WithCancel(t.Context())
				if own == 0 {
					running.Go(func() {
						if err := test.check(ctx, c, callers); err != nil && status.Code(err) != codes.Canceled && !errors.Is(err, context.Canceled) {
							t.Errorf("%s, canceled: %v", test.name, err)
						}
					})
				}
				if err := test.check(ctx, c, own); err != nil {
					t.Errorf("%s: %v", test.name, err)
				}
				cancel()
			}
		})
	}
	running.Wait()
}

// Past 1 MiB a response is split, which takes too many items to try on every host.
func TestSplitResponsesStayApart(t *testing.T) {
	const items = 40_000
	_, stub := host(t, server.Config{})
	test := hostingCase{rows: items, columns: 1, call: func(ctx context.Context, c caller, own int64) ([]int64, error) {
		return c.batch(ctx, own, items, true)
	}}
	var running sync.WaitGroup
	for own := range int64(2) {
		running.Go(func() {
			if err := test.check(t.Context(), stubCaller{stub}, own); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
}

type stubCaller struct{ stub pb.SolverServiceClient }

func kingFrom(own, row int64) *pb.Query {
	return &pb.Query{Pieces: "K", Start: square(-own, 0), Target: square(row, 0)}
}

func (c stubCaller) one(ctx context.Context, own int64, idBytes int) ([]int64, error) {
	query := kingFrom(own, 0)
	query.Id = strings.Repeat(fmt.Sprint(own), idBytes)
	response, err := c.stub.SolveQuery(ctx, &pb.SolveQueryRequest{Query: query})
	if id := response.GetResult().GetId(); err == nil && id != query.GetId() {
		return nil, fmt.Errorf("got the id %.20q", id)
	}
	return []int64{response.GetResult().GetMoves()}, err
}

func (c stubCaller) batch(ctx context.Context, own int64, items int, asRows bool) ([]int64, error) {
	request := &pb.SolveBatchRequest{Tag: fmt.Sprint(own), WithRoute: asRows}
	columns := &pb.QueryColumns{Dictionary: []*pb.Piece{{Pieces: "K"}}, StartColumn: make([]int64, items), TargetColumn: make([]int64, items)}
	for row := range int64(items) {
		columns.StartRow = append(columns.StartRow, -own)
		columns.TargetRow = append(columns.TargetRow, row)
		if asRows {
			request.Queries = append(request.Queries, kingFrom(own, row))
		}
	}
	if !asRows {
		request.QueryColumns = columns
	}

	stream, err := c.stub.SolveBatch(ctx)
	if err != nil {
		return nil, err
	}
	response, _, err := exchange(stream, request)
	if err != nil {
		return nil, err
	}
	if response.GetTag() != request.GetTag() {
		return nil, fmt.Errorf("got the tag %q", response.GetTag())
	}
	moves := response.GetQueryColumns().GetMoves()
	for _, result := range response.GetQueries() {
		moves = append(moves, result.GetMoves())
	}
	return moves, stream.CloseSend()
}

func (c stubCaller) square(ctx context.Context, own, side int64) (moves []int64, err error) {
	window := &pb.Window{Corner: square(0, 0), Rows: side, Columns: side}
	stream, err := c.stub.MapDistances(ctx, &pb.MapDistancesRequest{Pieces: "K", Start: square(-own, 0), Window: window})
	if err != nil {
		return nil, err
	}
	for {
		band, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return moves, nil
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, band.GetMoves()...)
	}
}

type clientCaller struct{ client *client.Client }

func kingQueries(own int64, items int) iter.Seq[client.Query] {
	return func(yield func(client.Query) bool) {
		for row := range int64(items) {
			if !yield(client.Query{Piece: client.Pieces("K"), Start: client.Square{Row: -own}, Target: client.Square{Row: row}}) {
				return
			}
		}
	}
}

func (c clientCaller) one(ctx context.Context, own int64, _ int) ([]int64, error) {
	result, err := c.client.SolveQuery(ctx, client.Query{Piece: client.Pieces("K"), Start: client.Square{Row: -own}})
	return []int64{result.Moves}, err
}

func (c clientCaller) batch(ctx context.Context, own int64, items int, asRows bool) (moves []int64, err error) {
	var options []client.CallOption
	if asRows {
		options = append(options, client.WithRoute())
	}
	for result, err := range c.client.SolveQueries(ctx, kingQueries(own, items), options...) {
		if err != nil {
			return nil, err
		}
		moves = append(moves, result.Moves)
	}
	return moves, nil
}

func (c clientCaller) square(ctx context.Context, own, side int64) (moves []int64, err error) {
	query := client.MapQuery{Piece: client.Pieces("K"), Start: client.Square{Row: -own}, Window: client.Window{Rows: side, Columns: side}}
	for band, err := range c.client.MapDistances(ctx, query) {
		if err != nil {
			return nil, err
		}
		moves = append(moves, band.Moves...)
	}
	return moves, nil
}
