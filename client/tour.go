package client

import (
	"context"
	"fmt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A Tour asks for the fewest moves that stand on every stop. A slide that passes over a stop does not visit it.
type Tour struct {
	Piece   Piece
	Board   *Board // nil for the infinite empty board
	Start   Square
	Stops   []Square
	Target  *Square // where the tour must end; if nil, it ends on its last stop
	InOrder bool    // visit the stops as they are listed, not in the best order
}

func (t Tour) message() *pb.SolveTourRequest {
	pieces, betza := t.Piece.Fields()
	request := &pb.SolveTourRequest{
		Pieces: pieces, Betza: betza, Board: t.Board.message(),
		Start: t.Start.message(), Stops: squareMessages(t.Stops), InOrder: t.InOrder,
	}
	if t.Target != nil {
		request.Target = t.Target.message()
	}
	return request
}

// A TourResult is the answer to a Tour.
type TourResult struct {
	Result
	Order []int // each stop's index in the tour's Stops, in the order of the visits; empty if Unreachable
}

// SolveTour finds a shortest tour. If the tour is at fault, the error is an *Error.
func (c *Client) SolveTour(ctx context.Context, tour Tour, options ...CallOption) (TourResult, error) {
	config, request := newCallConfig(options), tour.message()
	request.WithRoute = config.options.Route
	response, err := retry.Unary(ctx, c.newRetrier(config), c.routes.SolveTour, request)
	if err != nil {
		return TourResult{}, publicError(err)
	}
	var answer TourResult
	if answer.Result, err = unaryResultOf(response.GetResult()); err != nil {
		return TourResult{}, err
	}
	for _, stop := range response.GetOrder() {
		if int(stop) >= len(tour.Stops) {
			return TourResult{}, fmt.Errorf("%w: it names stop %d of %d",
				clientside.ErrInvalidResponse, stop, len(tour.Stops))
		}
		answer.Order = append(answer.Order, int(stop))
	}
	return answer, nil
}

// Check returns nil if result's route is legal for t, has exactly result.Moves, stands on the stops
// in result.Order, and ends where t must. It takes nothing on trust and does not walk the route.
// It shows that so few moves are enough, not that fewer are impossible.
func (t Tour) Check(result TourResult) error {
	tour, invalid := rpc.TourOf(t.message())
	if invalid != nil {
		return errorOf(invalid)
	}
	return referee.CheckTour(tour, chess.TourResult{Result: result.core(), Order: result.Order})
}
