package client

import (
	"context"
	"fmt"
	"iter"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A ReachQuery asks for every square within MaxMoves of each start.
type ReachQuery struct {
	Piece    Piece
	Board    *Board // nil for the infinite empty board
	Starts   []Square
	MaxMoves int64
}

func (q ReachQuery) message() *pb.FindReachableRequest {
	pieces, betza := q.Piece.Fields()
	return &pb.FindReachableRequest{
		Pieces: pieces, Betza: betza, Board: q.Board.message(), Starts: squareMessages(q.Starts), MaxMoves: &q.MaxMoves,
	}
}

// A Reach is the squares that one start can reach. They include the start, and the men that it can land on.
type Reach struct {
	Start   int      // its index in the query's Starts
	Squares []Square // sorted by moves, row and column
	Moves   []int64  // to each of Squares
}

// FindReachable yields the reach of each start, in order. If a server fails,
// the call goes on from the start where it stopped, on any replica. An error ends it.
func (c *Client) FindReachable(ctx context.Context, query ReachQuery, options ...CallOption) iter.Seq2[Reach, error] {
	return func(yield func(Reach, error) bool) {
		receiver := &reachReceiver{query: query, yield: yield}
		if err := retry.Stream(ctx, c.newRetrier(newCallConfig(options)), c.routes.FindReachable, receiver); err != nil {
			yield(Reach{}, publicError(err))
		}
	}
}

// A reachReceiver joins each start's responses. It knows that it has them all only
// when the next start's come, or the stream ends well. A new stream starts that start again.
type reachReceiver struct {
	query      ReachQuery
	yield      func(Reach, error) bool
	firstAsked int // is the index of the last request's first start
	pending    Reach
}

// NextRequest asks for the starts that have not been yielded.
func (r *reachReceiver) NextRequest(lastCompleted bool) *pb.FindReachableRequest {
	if lastCompleted && (!r.yieldPending() || r.pending.Start == len(r.query.Starts)) {
		return nil
	}
	r.firstAsked, r.pending = r.pending.Start, Reach{Start: r.pending.Start}
	rest := r.query
	rest.Starts = rest.Starts[r.firstAsked:]
	return rest.message()
}

// Receive adds a response to its start's reach.
func (r *reachReceiver) Receive(response *pb.FindReachableResponse) (goOn bool, err error) {
	start, moves := r.firstAsked+int(response.GetStartIndex()), response.GetMoves()
	isNext := start == r.pending.Start+1 && start < len(r.query.Starts) && len(r.pending.Moves) > 0
	isWhole := len(moves) > 0 && len(response.GetRows()) == len(moves) && len(response.GetColumns()) == len(moves)
	if !isWhole || !isNext && start != r.pending.Start {
		return false, fmt.Errorf("%w: at start %d it has start %d, with %d rows, %d columns and %d moves",
			clientside.ErrInvalidResponse, r.pending.Start, start,
			len(response.GetRows()), len(response.GetColumns()), len(moves))
	}
	if isNext && !r.yieldPending() {
		return false, nil
	}
	for i, row := range response.GetRows() {
		r.pending.Squares = append(r.pending.Squares, Square{row, response.GetColumns()[i]})
	}
	r.pending.Moves = append(r.pending.Moves, moves...)
	return true, nil
}

func (r *reachReceiver) yieldPending() (goOn bool) {
	whole := r.pending
	r.pending = Reach{Start: whole.Start + 1}
	return r.yield(whole, nil)
}
