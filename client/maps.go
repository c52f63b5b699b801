package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A Window is a rectangle of squares.
type Window struct {
	Corner        Square // the bottom left
	Rows, Columns int64
}

// after returns the first rectangle of the squares that follow the first so many
// of w: the rest of a row that has been begun, or else all the rows that are left.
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
	name := q.Piece.name()
	request := &pb.MapDistancesRequest{Pieces: name.Pieces, Betza: name.Betza, Start: q.Start.message(), Board: q.Board.message()}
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

// What a Band holds in place of a distance.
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

// MapDistancesWith is MapDistances with options, of which only WithPatience applies to a map.
func (c *Client) MapDistancesWith(ctx context.Context, query MapQuery, options ...CallOption) iter.Seq2[Band, error] {
	return func(yield func(Band, error) bool) {
		retrier := c.newRetrier(newCallConfig(options))
		m := mapReader{retrier: retrier, stub: c.stub, query: query, silence: retry.FirstSilence, yield: yield}
		for !m.isDone() {
			if err := retrier.Do(ctx, func() error { return m.attempt(ctx) }); err != nil {
				yield(Band{}, publicError(err))
				return
			}
		}
	}
}

// A mapReader is the attempts at one map.
type mapReader struct {
	retrier *retry.Retrier
	stub    pb.SolverServiceClient
	query   MapQuery
	silence time.Duration // that the next attempt allows between responses
	yield   func(Band, error) bool

	delivered    int64 // squares
	consumerLeft bool
}

func (m *mapReader) isDone() bool {
	w := m.query.window()
	return m.consumerLeft || m.delivered > 0 && m.delivered == w.Rows*w.Columns
}

// A mapStream is a MapDistances call that has given its first response.
type mapStream struct {
	call   grpc.ServerStreamingClient[pb.MapDistancesResponse]
	cancel context.CancelCauseFunc
	ctx    context.Context
	first  *pb.MapDistancesResponse
}

func (s *mapStream) abandon() { s.cancel(nil) }

// attempt asks for the next rectangle of squares that are missing, and delivers its bands.
func (m *mapReader) attempt(ctx context.Context) error {
	if m.isDone() {
		return nil // the last stream failed with only its status to come
	}
	query := m.query
	if m.delivered > 0 {
		query.Window = m.query.window().after(m.delivered)
	}
	request := query.message()
	stream, err := retry.AttemptWithoutHeartbeats(ctx, m.retrier, func(opening context.Context) (*mapStream, error) {
		return m.open(ctx, opening, request)
	}, (*mapStream).abandon)
	if err != nil {
		return err
	}
	defer stream.abandon()

	deliveredBefore := m.delivered
	for response := stream.first; err == nil; response, err = m.receive(stream) {
		m.retrier.NoteProgress()
		if response.GetBand() == nil && len(response.GetMoves()) == 0 {
			continue // a heartbeat
		}
		if err := m.deliver(bandOf(response)); err != nil || m.consumerLeft {
			return err
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case m.delivered == deliveredBefore:
		return retry.ErrUnanswered
	default:
		return nil
	}
}

// open starts a stream that lasts as long as ctx, unless opening ends before its first response.
func (m *mapReader) open(ctx, opening context.Context, request *pb.MapDistancesRequest) (s *mapStream, err error) {
	s = new(mapStream)
	s.ctx, s.cancel = context.WithCancelCause(context.WithoutCancel(opening))
	stopWatchingOpening := context.AfterFunc(opening, s.abandon)
	defer stopWatchingOpening()
	stopWatchingCall := context.AfterFunc(ctx, s.abandon)
	context.AfterFunc(s.ctx, func() { stopWatchingCall() })

	s.call, err = m.stub.MapDistances(metadata.AppendToOutgoingContext(s.ctx, rpc.HeartbeatHeader, "true"), request)
	if err == nil {
		s.first, err = s.call.Recv()
	}
	if errors.Is(err, io.EOF) {
		err = retry.ErrUnanswered
	}
	if err != nil {
		s.abandon()
		return nil, err
	}
	return s, nil
}

// receive returns a later response. A server sends heartbeats until it has the whole map, so silence means that it has frozen.
func (m *mapReader) receive(s *mapStream) (*pb.MapDistancesResponse, error) {
	watchdog := time.AfterFunc(m.silence, func() { s.cancel(retry.ErrSilent) })
	defer watchdog.Stop()
	response, err := s.call.Recv()
	if err != nil && errors.Is(context.Cause(s.ctx), retry.ErrSilent) {
		m.silence = retry.LongerSilence(m.silence)
		return nil, retry.ErrSilent
	}
	return response, err
}

func (m *mapReader) deliver(band Band) error {
	w, squares := m.query.window(), int64(len(band.Moves))
	fits := squares > 0 && squares == band.Window.Rows*band.Window.Columns && m.delivered+squares <= w.Rows*w.Columns
	if !fits || band.Window.Corner != w.after(m.delivered).Corner {
		return fmt.Errorf("%w: after %d squares it has the band %v, with %d", clientside.ErrInvalidResponse, m.delivered, band.Window, squares)
	}
	m.delivered += squares
	m.consumerLeft = !m.yield(band, nil)
	m.retrier.NoteProgress()
	return nil
}
