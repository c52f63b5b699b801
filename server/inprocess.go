package server

import (
	"context"
	"fmt"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/internal/rpc"
)

// inProcess is an alias so that the field that embeds it is not exported.
type inProcess = rpc.InProcess

// A Conn is a gRPC connection to a Server in the same process.
// A client does not hedge its calls on one, since there is no other replica to ask.
type Conn struct {
	inProcess
	conn *grpc.ClientConn
	host *grpc.Server
}

// Connect serves s over memory, and returns a connection to it.
func (s *Server) Connect() (*Conn, error) {
	const pipeBytes = 64 << 10
	listener := bufconn.Listen(pipeBytes)
	conn, err := grpc.NewClient("passthrough:///in-process",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, fmt.Errorf("connecting in process: %w", err)
	}

	host := grpc.NewServer(s.Options()...)
	s.Register(host)
	go host.Serve(listener) //nolint:errcheck // It fails only once Close has stopped it.
	return &Conn{inProcess{}, conn, host}, nil
}

// Invoke implements grpc.ClientConnInterface.
func (c *Conn) Invoke(
	ctx context.Context, method string, request, response any, options ...grpc.CallOption,
) error {
	return c.conn.Invoke(ctx, method, request, response, options...)
}

// NewStream implements grpc.ClientConnInterface.
func (c *Conn) NewStream(
	ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	return c.conn.NewStream(ctx, description, method, options...)
}

// Close ends the connection and its calls.
func (c *Conn) Close() error {
	defer c.host.Stop()
	return c.conn.Close()
}
