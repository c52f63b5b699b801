package client_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/server"
)

// A slowConn holds up the start of every call for long enough that it would be hedged,
// and notes whether it ever holds two calls of one method at once.
type slowConn struct {
	*server.Conn
	heldMethods sync.Map
	sawCopy     atomic.Bool
}

func (c *slowConn) hold(ctx context.Context, method string) {
	if _, isHeld := c.heldMethods.LoadOrStore(method, true); isHeld {
		c.sawCopy.Store(true)
	}
	defer c.heldMethods.Delete(method)
	delay := 3 * time.Second
	if method == pb.SolverService_GetLimits_FullMethodName {
		delay = time.Second / 2 // A probe must be answered within a second.
	}
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}

func (c *slowConn) Invoke(
	ctx context.Context, method string, request, response any, options ...grpc.CallOption,
) error {
	c.hold(ctx, method)
	return c.Conn.Invoke(ctx, method, request, response, options...)
}

func (c *slowConn) NewStream(
	ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	c.hold(ctx, method)
	return c.Conn.NewStream(ctx, description, method, options...)
}

func newSlowConn(t *testing.T) *slowConn {
	service, err := server.New(server.Config{})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := service.Connect()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &slowConn{Conn: conn}
}

// A remoteConn hides that the connection inside it is in process.
type remoteConn struct{ grpc.ClientConnInterface }

func TestCallsInProcessAreNotHedged(t *testing.T) {
	for name, call := range everyCall {
		for _, isRemote := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				slow := newSlowConn(t)
				c := client.New(slow)
				if isRemote {
					c = client.New(remoteConn{slow})
				}
				if err := call(t.Context(), c); err != nil || slow.sawCopy.Load() != isRemote {
					t.Errorf("%s, remote %v: got %v, and a copy: %v", name, isRemote, err, slow.sawCopy.Load())
				}
			})
		}
	}
}

func TestWithoutHedgingSendsNoCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := newSlowConn(t)
		c, off := client.New(remoteConn{slow}), client.WithoutHedging()
		if _, err := c.SolveQuery(t.Context(), oneKingMove, off); err != nil {
			t.Error(err)
		}
		if _, err := count(t, c.SolveQueries(t.Context(), counting(1), off)); err != nil {
			t.Error(err)
		}
		query := client.MapQuery{Piece: client.Pieces("K"), Window: client.Window{Rows: 2, Columns: 2}}
		for _, err := range c.MapDistancesWith(t.Context(), query, off) {
			if err != nil {
				t.Error(err)
			}
		}
		if slow.sawCopy.Load() {
			t.Error("a call was hedged")
		}
	})
}
