package client

import (
	"context"
	"time"

	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess"
)

// A Client calls a Knightly service. It is safe for concurrent use.
type Client struct {
	conn   grpc.ClientConnInterface
	stub   pb.SolverServiceClient
	routes pb.RouteServiceClient
	owned  *replicas.Conn

	service *retry.Service
}

// New returns a client that uses a connection of the caller's.
func New(conn grpc.ClientConnInterface) *Client {
	return &Client{
		conn: conn, stub: pb.NewSolverServiceClient(conn), routes: pb.NewRouteServiceClient(conn),
		service: retry.NewService(conn),
	}
}

// ErrClosed is the error of a call that Close has ended, or that was made after it.
var ErrClosed = replicas.ErrClosed

// Close closes the connections that Dial made, and so ends the calls in progress.
// It does nothing to a connection that was given to New.
func (c *Client) Close() error {
	if c.owned == nil {
		return nil
	}
	return c.owned.Close()
}

// lifetime returns a context that Close ends.
func (c *Client) lifetime() context.Context {
	if c.owned == nil {
		return context.Background()
	}
	return c.owned.Lifetime()
}

// A CallOption adjusts one call.
type CallOption func(*callConfig)

type callConfig struct {
	options chess.Options
	policy  retry.Policy
	flush   func()
}

// DefaultPatience is how long a call keeps trying while no server shows a sign of life.
const DefaultPatience = 30 * time.Second

var defaultPolicy = retry.Policy{Patience: DefaultPatience, FirstPatience: 2 * time.Second}

func newCallConfig(options []CallOption) callConfig {
	config := callConfig{policy: defaultPolicy, flush: func() {}}
	for _, option := range options {
		option(&config)
	}
	return config
}

// newRetrier returns the retrier for one call.
func (c *Client) newRetrier(config callConfig) *retry.Retrier {
	return retry.New(c.lifetime(), c.service, config.policy)
}

// WithRoute asks for the moves behind each win, stalemate and reachable target.
func WithRoute() CallOption { return func(c *callConfig) { c.options.Route = true } }

// WithPatience sets how long a call keeps trying while no server is working on it.
// Each answer or heartbeat starts the time afresh. Without this option it is
// DefaultPatience, but only a few seconds for a server that has yet to answer.
func WithPatience(patience time.Duration) CallOption {
	return func(c *callConfig) { c.policy.Patience, c.policy.FirstPatience = patience, patience }
}

// WithoutHedging keeps a slow call from sending a copy of itself to another replica. That spares
// the servers, but a unary call on a frozen replica may then wait until its context ends.
// Calls on a connection from the server's Connect are never hedged.
func WithoutHedging() CallOption { return func(c *callConfig) { c.policy.NoHedging = true } }

// WithFlush has a batch call flush, on the goroutine that reads its results,
// whenever it is about to wait for more. A caller that buffers its output can
// so write large blocks and yet never sit on an answer.
func WithFlush(flush func()) CallOption { return func(c *callConfig) { c.flush = flush } }

// SolveGame solves one game. If the game is at fault, the error is an *Error.
func (c *Client) SolveGame(ctx context.Context, game Game, options ...CallOption) (Result, error) {
	config := newCallConfig(options)
	request := &pb.SolveGameRequest{Game: game.message(), WithRoute: config.options.Route}
	response, err := retry.Unary(ctx, c.newRetrier(config), c.stub.SolveGame, request)
	if err != nil {
		return Result{}, publicError(err)
	}
	return unaryResultOf(response.GetResult())
}

// SolveQuery answers one query. If the query is at fault, the error is an *Error.
func (c *Client) SolveQuery(ctx context.Context, query Query, options ...CallOption) (Result, error) {
	config := newCallConfig(options)
	request := &pb.SolveQueryRequest{Query: query.message(), WithRoute: config.options.Route}
	response, err := retry.Unary(ctx, c.newRetrier(config), c.stub.SolveQuery, request)
	if err != nil {
		return Result{}, publicError(err)
	}
	return unaryResultOf(response.GetResult())
}
