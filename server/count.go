package server

import (
	"context"
	"errors"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver/count"
)

// CountRoutes gives the fewest moves between two squares, and how many routes have so few.
func (s *Server) CountRoutes(ctx context.Context, request *pb.CountRoutesRequest) (*pb.CountRoutesResponse, error) {
	return answerUnary(ctx, s, request, func(c *call) (*pb.CountRoutesResponse, error) {
		if invalid := checkCount(request); invalid != nil {
			return nil, invalid
		}
		q, invalid := new(rpc.Converter).Query(request.GetQuery())
		if invalid != nil {
			return nil, rpc.Refusal("query", invalid)
		}
		counted, err := c.session.Count(c.ctx, q, uint64(request.GetModulus()))
		if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
			return nil, rpc.Refusal("query", refusal)
		}
		if err != nil {
			return nil, err
		}
		result := rpc.ResultMessage(request.GetQuery().GetId(), chess.Result{Answer: counted.Answer})
		return &pb.CountRoutesResponse{Result: result, Count: counted.Routes}, nil
	})
}

// checkCount says what is wrong with a request, outside its query.
func checkCount(request *pb.CountRoutesRequest) *fault.Error {
	switch modulus := request.GetModulus(); {
	case request.GetQuery() == nil:
		return fault.Missing("query")
	case request.Modulus != nil && (modulus < 2 || modulus > count.MaxModulus):
		return fault.New(fault.OutOfRange, "modulus", "%d is outside 2 to 10^18", modulus)
	default:
		return rpc.CheckKnown("", request)
	}
}
