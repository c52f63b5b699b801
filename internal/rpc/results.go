package rpc

import (
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
)

// ResultMessage returns the message for the result of the item that has the given id.
func ResultMessage(id string, result chess.Result) *pb.Result {
	message := &pb.Result{Id: id, Outcome: pb.Outcome(result.Outcome)}
	if result.Outcome.HasMoves() {
		message.Moves = new(result.Moves)
	}
	for _, leg := range result.Route {
		steps := make([]*pb.Step, len(leg.Steps))
		for i, step := range leg.Steps {
			steps[i] = &pb.Step{Piece: step.Piece, RowDelta: step.Rows, ColumnDelta: step.Columns}
		}
		message.Route = append(message.Route, &pb.Leg{Start: SquareMessage(leg.Start), Steps: steps, Times: leg.Times})
	}
	return message
}

// SquareMessage returns the message for a square.
func SquareMessage(s chess.Square) *pb.Square { return &pb.Square{Row: &s.Row, Column: &s.Column} }

// WindowMessage returns the message for a window.
func WindowMessage(w chess.Window) *pb.Window {
	return &pb.Window{Corner: SquareMessage(w.Corner), Rows: w.Rows, Columns: w.Columns}
}

// NearestMessage returns the message for one start's nearest target.
func NearestMessage(nearest chess.Nearest) *pb.Nearest {
	message := &pb.Nearest{Result: ResultMessage("", nearest.Result)}
	if nearest.Outcome == chess.Reachable {
		message.TargetIndex = new(uint32(nearest.Target))
	}
	return message
}

// TourMessage returns the response for a tour's result.
func TourMessage(result chess.TourResult) *pb.SolveTourResponse {
	response := &pb.SolveTourResponse{Result: ResultMessage("", result.Result)}
	for _, stop := range result.Order {
		response.Order = append(response.Order, uint32(stop))
	}
	return response
}

// RouteMessageBytes returns about the memory that a route takes as messages.
func RouteMessageBytes(route chess.Route) (bytes int64) {
	const legBytes, stepBytes = 168, 88
	for _, leg := range route {
		bytes += legBytes + stepBytes*int64(len(leg.Steps))
	}
	return bytes
}
