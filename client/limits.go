package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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
	SearchSquares     int64         // in a map or a reach, or on a board where every query is answered
	PursuitSide       int64         // of a board where every game is answered
	RouteSteps        int           // in a route
	PieceProbes       int64         // leaps tried to prove one piece's distances
	SearchProbes      int64         // leaps tried for one question on a board larger than SearchSquares

	// These are 0 if the server is too old to have the calls that they bound.
	ListSquares      int   // starts in one call, and targets
	MatrixDistances  int64 // starts times targets
	TourStops        int   // in the best order
	OrderedTourStops int   // in the order given
	CallProbes       int64 // leaps tried for one such call on a board of up to SearchSquares
	ResponseBytes    int   // for FindNearest, with all its routes
	ReachBytes       int64 // for finding one reach on a board larger than SearchSquares
	CountDigits      int   // in a count of routes
	CountProbes      int64 // words added for a count of routes
}

// Limits returns the limits in force on the server that answers. It fails if the
// server reports no limit on the size of a message or of a chunk, as a fake might.
func (c *Client) Limits(ctx context.Context) (Limits, error) {
	return c.askLimits(ctx, c.newRetrier(newCallConfig(nil)))
}

// errNoLimits is the error for a server that does not say how large a request may be. No batch can be packed for it.
var errNoLimits = errors.New("the server reports no limits")

func (c *Client) askLimits(ctx context.Context, r *retry.Retrier) (Limits, error) {
	response, err := retry.Unary(ctx, r, c.stub.GetLimits, &pb.GetLimitsRequest{})
	if status.Code(err) == codes.Unimplemented {
		return Limits{}, fmt.Errorf("%w, because it does not implement GetLimits: %w", errNoLimits, err)
	}
	if err != nil {
		return Limits{}, publicError(err)
	}
	limits := limitsOf(response)
	if limits.MessageBytes <= 0 || limits.ChunkItems <= 0 {
		const format = "%w: GetLimits gives max_message_bytes %d and max_chunk_items %d, but both must be positive"
		return Limits{}, fmt.Errorf(format, errNoLimits, limits.MessageBytes, limits.ChunkItems)
	}
	return limits, nil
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
		ListSquares:       int(response.GetMaxListSquares()),
		MatrixDistances:   response.GetMaxMatrixDistances(),
		TourStops:         int(response.GetMaxTourStops()),
		OrderedTourStops:  int(response.GetMaxOrderedTourStops()),
		CallProbes:        response.GetMaxCallProbes(),
		ResponseBytes:     int(response.GetMaxResponseBytes()),
		ReachBytes:        response.GetMaxReachBytes(),
		CountDigits:       int(response.GetMaxCountDigits()),
		CountProbes:       response.GetMaxCountProbes(),
	}
}
