package client

import (
	"context"
	"fmt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A NearestQuery asks which target takes each start the fewest moves. Of equals, that is the first in the list.
type NearestQuery struct {
	Piece           Piece
	Board           *Board // nil for the infinite empty board
	Starts, Targets []Square
	MaxMoves        *int64 // if not nil, a target that needs more moves is unreachable
}

// A Nearest is the answer for one start's nearest target.
type Nearest struct {
	Target int // its index in the query's Targets, or -1 if the outcome is Unreachable
	Result
}

// FindNearest returns the nearest target of each start, in order. If the query is at fault, the error is an *Error.
func (c *Client) FindNearest(ctx context.Context, query NearestQuery, options ...CallOption) ([]Nearest, error) {
	config := newCallConfig(options)
	pieces, betza := query.Piece.Fields()
	response, err := retry.Unary(ctx, c.newRetrier(config), c.routes.FindNearest, &pb.FindNearestRequest{
		Pieces: pieces, Betza: betza, Board: query.Board.message(),
		Starts: squareMessages(query.Starts), Targets: squareMessages(query.Targets),
		MaxMoves: query.MaxMoves, WithRoute: config.options.Route,
	})
	if err != nil {
		return nil, publicError(err)
	}
	if len(response.GetNearest()) != len(query.Starts) {
		return nil, fmt.Errorf("%w: it has %d answers for %d starts",
			clientside.ErrInvalidResponse, len(response.GetNearest()), len(query.Starts))
	}
	answers := make([]Nearest, len(query.Starts))
	for i, message := range response.GetNearest() {
		if answers[i], err = nearestOf(message, len(query.Targets)); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func nearestOf(message *pb.Nearest, targets int) (Nearest, error) {
	result, err := unaryResultOf(message.GetResult())
	switch {
	case err != nil:
		return Nearest{}, err
	case result.Outcome != Reachable:
		return Nearest{-1, result}, nil
	case message.TargetIndex == nil || int(message.GetTargetIndex()) >= targets:
		return Nearest{}, fmt.Errorf("%w: it names none of the %d targets", clientside.ErrInvalidResponse, targets)
	default:
		return Nearest{int(message.GetTargetIndex()), result}, nil
	}
}
