package client

import (
	"context"
	"errors"
	"io"
	"iter"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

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

func (q MapQuery) message() *pb.MapDistancesRequest {
	name := q.Piece.name()
	request := &pb.MapDistancesRequest{Pieces: name.Pieces, Betza: name.Betza, Start: q.Start.message(), Board: q.Board.message()}
	if w := q.Window; w != (Window{}) {
		request.Window = &pb.Window{Corner: w.Corner.message(), Rows: w.Rows, Columns: w.Columns}
	}
	return request
}

// A Band is part of a map. Moves runs through its window row by row from the bottom left.
type Band struct {
	Window Window
	Moves  []int64
}

func bandOf(response *pb.MapDistancesResponse) Band {
	w := response.GetBand()
	return Band{Window{squareOf(w.GetCorner()), w.GetRows(), w.GetColumns()}, response.GetMoves()}
}

// What a Band holds in place of a distance.
const (
	MapUnreachable = -1
	MapBlocked     = -2
)

// MapDistances yields a map in bands, whose Moves, joined, run through the
// window row by row from its bottom left. An error ends it.
func (c *Client) MapDistances(ctx context.Context, query MapQuery) iter.Seq2[Band, error] {
	return func(yield func(Band, error) bool) {
		retrier := c.newRetrier(newCallConfig(nil))
		streamCtx, endStream := context.WithCancel(ctx)
		defer endStream()
		stream, err := c.stub.MapDistances(streamCtx, query.message())
		for err == nil {
			var response *pb.MapDistancesResponse
			err = retrier.watch(ctx, func(ctx context.Context) (err error) {
				defer context.AfterFunc(ctx, endStream)()
				response, err = stream.Recv()
				return err
			})
			if err == nil && !yield(bandOf(response), nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Band{}, callError(ctx, err))
		}
	}
}
