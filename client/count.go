package client

import (
	"context"
	"fmt"
	"math/big"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A CountQuery asks how many shortest routes a query has. A route is its sequence of squares.
type CountQuery struct {
	Query
	Modulus int64 // from 2 to 10^18, or 0 for the exact count
}

// A Count is the answer to a CountQuery.
type Count struct {
	Outcome Outcome  // Reachable or Unreachable
	Moves   int64    // 0 if Unreachable
	Routes  *big.Int // 0 if Unreachable, and 1 from a square to itself
}

// CountRoutes counts a query's shortest routes. If the query is at fault, or the count too long, the error is an *Error.
func (c *Client) CountRoutes(ctx context.Context, query CountQuery, options ...CallOption) (Count, error) {
	request := &pb.CountRoutesRequest{Query: query.message()}
	if query.Modulus != 0 {
		request.Modulus = &query.Modulus
	}
	response, err := retry.Unary(ctx, c.newRetrier(newCallConfig(options)), c.routes.CountRoutes, request)
	if err != nil {
		return Count{}, publicError(err)
	}
	result, err := unaryResultOf(response.GetResult())
	if err != nil {
		return Count{}, err
	}
	routes, isNumber := new(big.Int).SetString(response.GetCount(), 10)
	if !isNumber {
		return Count{}, fmt.Errorf("%w: its count is %s", clientside.ErrInvalidResponse, fault.Quote(response.GetCount()))
	}
	return Count{result.Outcome, result.Moves, routes}, nil
}
