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
