package server

import (
	"context"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// SolveTour gives the fewest moves that visit every stop.
func (s *Server) SolveTour(ctx context.Context, request *pb.SolveTourRequest) (*pb.SolveTourResponse, error) {
	return answerUnary(ctx, s, request, func(c *call) (*pb.SolveTourResponse, error) {
		tour, invalid := rpc.TourOf(request)
		if invalid != nil {
			return nil, invalid
		}
		result, err := c.session.Tour(c.ctx, tour, chess.Options{Route: request.GetWithRoute()})
		if err != nil {
			return nil, err
		}
		return rpc.TourMessage(result), c.charge(c.requestBytes + rpc.RouteMessageBytes(result.Route))
	})
}
