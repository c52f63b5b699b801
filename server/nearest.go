package server

import (
	"context"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// maxResponseBytes keeps a response within a stock client's 4 MiB.
const maxResponseBytes = 4_000_000

var errRoutesTooLong = fault.New(fault.RouteTooLong, "with_route",
	"the routes together need more than max_response_bytes, %d; ask for fewer starts at a time", maxResponseBytes)

// FindNearest gives each start the target that takes it the fewest moves.
func (s *Server) FindNearest(ctx context.Context, request *pb.FindNearestRequest) (*pb.FindNearestResponse, error) {
	return answerUnary(ctx, s, request, func(c *call) (*pb.FindNearestResponse, error) {
		survey, invalid := rpc.NearestOf(request)
		if invalid != nil {
			return nil, invalid
		}
		const messageBytes = 200 // This is for one start's messages, without a route.
		heldBytes := c.requestBytes + (solver.NearestBytes+messageBytes)*int64(len(survey.Starts))
		if err := c.awaitCharge(heldBytes); err != nil {
			return nil, err
		}

		response := &pb.FindNearestResponse{Nearest: make([]*pb.Nearest, len(survey.Starts))}
		var encodedBytes int
		options := chess.Options{Route: request.GetWithRoute()}
		return response, c.session.Nearest(c.ctx, survey, options, func(start int, nearest chess.Nearest) error {
			response.Nearest[start] = rpc.NearestMessage(nearest)
			encodedBytes += protowire.SizeTag(1) + protowire.SizeBytes(proto.Size(response.Nearest[start]))
			if encodedBytes > maxResponseBytes {
				return errRoutesTooLong
			}
			heldBytes += rpc.RouteMessageBytes(nearest.Route)
			return c.charge(heldBytes)
		})
	})
}
