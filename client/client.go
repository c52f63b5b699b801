// Package client calls a Knightly server: one question at a time, or a batch of
// any length that outlives the servers it talks to.
//
// Every answer is exact. An item that has none gets an *Error, and costs no
// other item its answer. The generated stub, for callers who want the messages
// themselves, is in package gen/knightly/v1.
package client

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// A Client calls a Knightly service. It is safe for concurrent use.
type Client struct {
	conn  grpc.ClientConnInterface
	stub  pb.SolverServiceClient
	owned io.Closer
}

// New returns a client that uses a connection of the caller's.
func New(conn grpc.ClientConnInterface) *Client {
	return &Client{conn: conn, stub: pb.NewSolverServiceClient(conn)}
}

// Close closes the connection that Dial made. It leaves one given to New open.
func (c *Client) Close() error {
	if c.owned == nil {
		return nil
	}
	return c.owned.Close()
}

// A CallOption adjusts one call.
type CallOption func(*callConfig)

type callConfig struct {
	withRoute               bool
	patience, firstPatience time.Duration
	flush                   func()
}

// DefaultPatience is how long a batch keeps trying when nothing gets answered.
const DefaultPatience = 30 * time.Second

func newCallConfig(options []CallOption) callConfig {
	// A server that has never answered is more likely a wrong address than an outage.
	config := callConfig{patience: DefaultPatience, firstPatience: 2 * time.Second, flush: func() {}}
	for _, option := range options {
		option(&config)
	}
	return config
}

// WithRoute asks for the moves behind each win, stalemate and reachable target.
func WithRoute() CallOption { return func(c *callConfig) { c.withRoute = true } }

// WithPatience sets how long a batch keeps trying while nothing gets answered.
// Each answered chunk starts the time afresh. Without this option it is
// DefaultPatience, but only a few seconds for a server that has yet to answer.
func WithPatience(patience time.Duration) CallOption {
	return func(c *callConfig) { c.patience, c.firstPatience = patience, patience }
}

// WithFlush has a batch call flush, on the goroutine that reads its results,
// whenever it is about to wait for more. A caller that buffers its output can
// so write large blocks and yet never sit on an answer.
func WithFlush(flush func()) CallOption { return func(c *callConfig) { c.flush = flush } }

// SolveGame solves one game. If the game is at fault, the error is an *Error.
func (c *Client) SolveGame(ctx context.Context, game Game, options ...CallOption) (Result, error) {
	name := game.Piece.name()
	response, err := c.stub.SolveGame(ctx, &pb.SolveGameRequest{
		WithRoute: newCallConfig(options).withRoute,
		Game: &pb.Game{
			Pieces: name.Pieces, Betza: name.Betza, Board: &pb.Board{Rows: game.Rows, Columns: game.Columns},
			Pawn: game.Pawn.message(), Pursuer: game.Pursuer.message(),
		},
	})
	return resultOf(response.GetResult(), err)
}

// SolveQuery answers one query. If the query is at fault, the error is an *Error.
func (c *Client) SolveQuery(ctx context.Context, query Query, options ...CallOption) (Result, error) {
	name := query.Piece.name()
	response, err := c.stub.SolveQuery(ctx, &pb.SolveQueryRequest{
		WithRoute: newCallConfig(options).withRoute,
		Query: &pb.Query{
			Pieces: name.Pieces, Betza: name.Betza, Board: query.Board.message(),
			Start: query.Start.message(), Target: query.Target.message(),
		},
	})
	return resultOf(response.GetResult(), err)
}

// A Window is a rectangle of squares.
type Window struct {
	Corner        Square // the bottom left
	Rows, Columns int64
}

// A MapQuery asks for the distance from Start to every square of Window.
type MapQuery struct {
	Piece  Piece
	Start  Square
	Board  *Board // nil for the infinite board
	Window Window // zero for the whole of a bounded board
}

// A Band is part of a map. Moves runs through its window row by row from the bottom left.
type Band struct {
	Window Window
	Moves  []int64
}

// What a Band holds in place of a distance.
const (
	MapUnreachable = -1
	MapBlocked     = -2
)

// MapDistances yields a map in bands, whose Moves, joined, run through the
// window row by row from its bottom left. An error ends it.
func (c *Client) MapDistances(ctx context.Context, query MapQuery) iter.Seq2[Band, error] {
	name := query.Piece.name()
	request := &pb.MapDistancesRequest{Pieces: name.Pieces, Betza: name.Betza, Start: query.Start.message(), Board: query.Board.message()}
	if w := query.Window; w != (Window{}) {
		request.Window = &pb.Window{Corner: w.Corner.message(), Rows: w.Rows, Columns: w.Columns}
	}
	return func(yield func(Band, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stream, err := c.stub.MapDistances(ctx, request)
		for err == nil {
			var response *pb.MapDistancesResponse
			if response, err = stream.Recv(); err == nil {
				band := response.GetBand()
				if !yield(Band{Window{squareOf(band.GetCorner()), band.GetRows(), band.GetColumns()}, response.GetMoves()}, nil) {
					return
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Band{}, callError(err))
		}
	}
}
