package client

import (
	"context"
	"fmt"
	"iter"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A MatrixQuery asks for the fewest moves from every start to every target.
type MatrixQuery struct {
	Piece           Piece
	Board           *Board // nil for the infinite empty board
	Starts, Targets []Square
	MaxMoves        *int64 // if not nil, a target that needs more moves is unreachable
}

func (q MatrixQuery) message() *pb.SolveMatrixRequest {
	pieces, betza := q.Piece.Fields()
	return &pb.SolveMatrixRequest{
		Pieces: pieces, Betza: betza, Board: q.Board.message(),
		Starts: squareMessages(q.Starts), Targets: squareMessages(q.Targets), MaxMoves: q.MaxMoves,
	}
}

// A MatrixRow is the distances from one start.
type MatrixRow struct {
	Start int     // its index in the query's Starts
	Moves []int64 // to each target, or MapUnreachable
}

// SolveMatrix yields a row for each start, in order. If a server fails, the
// matrix goes on from the row where it stopped, on any replica. An error ends it.
func (c *Client) SolveMatrix(ctx context.Context, query MatrixQuery, options ...CallOption) iter.Seq2[MatrixRow, error] {
	return func(yield func(MatrixRow, error) bool) {
		receiver := &matrixReceiver{query: query, yield: yield}
		if err := retry.Stream(ctx, c.newRetrier(newCallConfig(options)), c.routes.SolveMatrix, receiver); err != nil {
			yield(MatrixRow{}, publicError(err))
		}
	}
}

// A matrixReceiver cuts responses into rows. A new stream is asked for just the rows that have not been yielded.
type matrixReceiver struct {
	query       MatrixQuery
	yield       func(MatrixRow, error) bool
	yieldedRows int
	pending     []int64 // has the part of the next row that has come
}

// NextRequest asks for the rows that are missing.
func (m *matrixReceiver) NextRequest(bool) *pb.SolveMatrixRequest {
	rest := m.query
	rest.Starts, m.pending = rest.Starts[m.yieldedRows:], nil
	if m.yieldedRows > 0 && len(rest.Starts) == 0 {
		return nil
	}
	return rest.message()
}

// Receive yields each row that a response completes.
func (m *matrixReceiver) Receive(response *pb.SolveMatrixResponse) (goOn bool, err error) {
	m.pending = append(m.pending, response.GetMoves()...)
	moves, width := m.pending, len(m.query.Targets)
	if missing := (len(m.query.Starts) - m.yieldedRows) * width; len(moves) == 0 || len(moves) > missing {
		return false, fmt.Errorf("%w: it has %d distances, where %d are missing",
			clientside.ErrInvalidResponse, len(moves), missing)
	}
	for ; len(moves) >= width; moves = moves[width:] {
		m.yieldedRows++
		if !m.yield(MatrixRow{m.yieldedRows - 1, moves[:width:width]}, nil) {
			return false, nil
		}
	}
	m.pending = moves
	return true, nil
}
