package server

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// SolveGame decides whether a pursuer catches a running pawn.
func (s *Server) SolveGame(ctx context.Context, request *pb.SolveGameRequest) (*pb.SolveGameResponse, error) {
	return answerUnary(ctx, s, request, func(c *call) (*pb.SolveGameResponse, error) {
		result, err := solveOne(c, chess.Game, request, request.GetGame(), new(rpc.Converter).Game)
		return &pb.SolveGameResponse{Result: result}, err
	})
}

// SolveQuery gives the fewest moves between two squares.
func (s *Server) SolveQuery(ctx context.Context, request *pb.SolveQueryRequest) (*pb.SolveQueryResponse, error) {
	return answerUnary(ctx, s, request, func(c *call) (*pb.SolveQueryResponse, error) {
		result, err := solveOne(c, chess.Query, request, request.GetQuery(), new(rpc.Converter).Query)
		return &pb.SolveQueryResponse{Result: result}, err
	})
}

type unaryRequest interface {
	proto.Message
	GetWithRoute() bool
}

type unaryItem interface {
	*pb.Game | *pb.Query
	GetId() string
}

// solveOne answers a request that has one item, which convert reads.
func solveOne[Item unaryItem](
	c *call, kind chess.Kind, request unaryRequest, item Item, convert func(Item) (*chess.Question, *fault.Error),
) (*pb.Result, error) {
	refuse := func(path string, invalid *fault.Error) error {
		c.observe(kind, &tally{chess.Failed: 1})
		return rpc.Refusal(path, invalid)
	}
	if invalid := rpc.CheckKnown("", request); invalid != nil {
		return nil, refuse("", invalid)
	}
	if item == nil {
		return nil, refuse("", fault.Missing(kind.String()))
	}
	q, invalid := convert(item)
	if invalid != nil {
		return nil, refuse(kind.String(), invalid)
	}

	result, err := c.session.Solve(c.ctx, q, chess.Options{Route: request.GetWithRoute()})
	if invalid, ok := errors.AsType[*fault.Error](err); ok {
		return nil, refuse(kind.String(), invalid)
	}
	if err != nil {
		return nil, err
	}
	var counts tally
	counts[result.Outcome]++
	c.observe(kind, &counts)
	return rpc.ResultMessage(item.GetId(), result), nil
}
