package client

import (
	"context"
	"fmt"
	"iter"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A Window is a rectangle of squares.
type Window struct {
	Corner        Square // the bottom left
	Rows, Columns int64
}

func (w Window) area() int64 { return w.Rows * w.Columns }

// after skips the given number of w's squares, and returns the first rectangle of those
// that are left: the rest of a row that has been begun, or else all the remaining rows.
func (w Window) after(squares int64) Window {
	row, column := squares/w.Columns, squares%w.Columns
	corner := Square{w.Corner.Row + row, w.Corner.Column + column}
	if column > 0 {
		return Window{corner, 1, w.Columns - column}
	}
	return Window{corner, w.Rows - row, w.Columns}
}

// A MapQuery asks for the distance from Start to every square of Window.
type MapQuery struct {
	Piece  Piece
	Start  Square
	Board  *Board // nil for the infinite empty board
	Window Window // zero for the whole of a bounded board
}

func (q MapQuery) message() *pb.MapDistancesRequest {
	name := q.Piece.key.Name()
	request := &pb.MapDistancesRequest{
		Pieces: name.Pieces, Betza: name.Betza, Start: q.Start.message(), Board: q.Board.message(),
	}
	if w := q.Window; w != (Window{}) {
		request.Window = &pb.Window{Corner: w.Corner.message(), Rows: w.Rows, Columns: w.Columns}
	}
	return request
}

// window returns the squares that q asks about.
func (q MapQuery) window() Window {
	if q.Window == (Window{}) && !q.Board.Infinite() {
		return Window{Square{1, 1}, q.Board.rows, q.Board.columns}
	}
	return q.Window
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

// What a Band or a MatrixRow holds in place of a distance.
const (
	MapUnreachable = -1
	MapBlocked     = -2
)

// MapDistances yields a map in bands, whose Moves, joined, run through the
// window row by row from its bottom left. If a server fails, the map goes on from
// where it stopped, on any replica. An error ends it.
func (c *Client) MapDistances(ctx context.Context, query MapQuery) iter.Seq2[Band, error] {
	return c.MapDistancesWith(ctx, query)
}

// MapDistancesWith is MapDistances with options, of which only WithPatience and WithoutHedging apply to a map.
func (c *Client) MapDistancesWith(ctx context.Context, query MapQuery, options ...CallOption) iter.Seq2[Band, error] {
	return func(yield func(Band, error) bool) {
		receiver := &mapReceiver{query: query, yield: yield}
		if err := retry.Stream(ctx, c.newRetrier(newCallConfig(options)), c.stub.MapDistances, receiver); err != nil {
			yield(Band{}, publicError(err))
		}
	}
}

// A mapReceiver yields the bands of one map. It counts the squares that it has
// yielded, so that a new stream can be asked for just the rest of the window.
type mapReceiver struct {
	query          MapQuery
	yield          func(Band, error) bool
	yieldedSquares int64
}

// NextRequest asks for the next rectangle of squares that are missing.
func (m *mapReceiver) NextRequest(bool) *pb.MapDistancesRequest {
	query, whole := m.query, m.query.window()
	if m.yieldedSquares > 0 {
		if m.yieldedSquares == whole.area() {
			return nil
		}
		query.Window = whole.after(m.yieldedSquares)
	}
	return query.message()
}

// Receive yields a band, if it is the one that comes next.
func (m *mapReceiver) Receive(response *pb.MapDistancesResponse) (goOn bool, err error) {
	band, whole := bandOf(response), m.query.window()
	squares := int64(len(band.Moves))
	fits := squares > 0 && squares == band.Window.area() && m.yieldedSquares+squares <= whole.area()
	if !fits || band.Window.Corner != whole.after(m.yieldedSquares).Corner {
		return false, fmt.Errorf("%w: after %d squares it has the band %v, with %d",
			clientside.ErrInvalidResponse, m.yieldedSquares, band.Window, squares)
	}
	m.yieldedSquares += squares
	return m.yield(band, nil), nil
}
