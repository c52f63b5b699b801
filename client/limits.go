package client

import (
	"context"
	"time"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
)

// Limits are what a server allows. A batch keeps its own requests within them.
type Limits struct {
	Coordinate        int64         // the largest size of a coordinate or a board's side
	MessageBytes      int           // in a request
	ChunkItems        int           // games and queries in a chunk
	DictionaryEntries int           // pieces that one set of columns may name
	Streams           int           // open at once, over all callers
	Idle              time.Duration // for which a stream may send or read nothing
	MemoryBytes       int64         // for requests, searches and caches, over all callers
	SearchSquares     int64         // in a map, or on a board where every query is answered
	PursuitSide       int64         // of a board where every game is answered
	RouteSteps        int           // in a route
	PieceProbes       int64         // leaps tried to prove one piece's distances
	SearchProbes      int64         // leaps tried for one question on a board larger than SearchSquares
}

// Limits returns the limits in force on the server that answers.
func (c *Client) Limits(ctx context.Context) (Limits, error) {
	return c.askLimits(ctx, c.newRetrier(newCallConfig(nil)))
}

func (c *Client) askLimits(ctx context.Context, r *retry.Retrier) (Limits, error) {
	response, err := retry.Unary(ctx, r, c.stub.GetLimits, &pb.GetLimitsRequest{})
	if err != nil {
		return Limits{}, publicError(err)
	}
	return limitsOf(response), nil
}

func limitsOf(response *pb.GetLimitsResponse) Limits {
	return Limits{
		Coordinate:        response.GetMaxCoordinate(),
		MessageBytes:      int(response.GetMaxMessageBytes()),
		ChunkItems:        int(response.GetMaxChunkItems()),
		DictionaryEntries: int(response.GetMaxDictionaryEntries()),
		Streams:           int(response.GetMaxStreams()),
		Idle:              time.Duration(response.GetMaxIdleMilliseconds()) * time.Millisecond,
		MemoryBytes:       response.GetMemoryBudgetBytes(),
		SearchSquares:     response.GetMaxSearchSquares(),
		PursuitSide:       response.GetMaxPursuitSide(),
		RouteSteps:        int(response.GetMaxRouteSteps()),
		PieceProbes:       response.GetMaxPieceProbes(),
		SearchProbes:      response.GetMaxSearchProbes(),
	}
}
