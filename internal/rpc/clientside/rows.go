package clientside

import (
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// A rowReader reads results that have just an outcome, moves and a route.
type rowReader struct {
	legs  chess.Slab[chess.Leg]
	steps chess.Slab[chess.Step]
	names [64]string // of steps, by a hash

	// The legs and the steps of what is being read.
	route chess.Route
	ofLeg []chess.Step
}

// addRow adds a Result message to a. Any that is unusual goes through the generated code.
func (a *Answers) addRow(r *rowReader, encoded []byte) error {
	result, isUsual := r.read(encoded)
	if !isUsual {
		message := new(pb.Result)
		if err := proto.Unmarshal(encoded, message); err != nil {
			return err
		}
		a.messages = append(a.messages, make([]*pb.Result, len(a.outcomes)-len(a.messages))...)
		a.messages = append(a.messages, message)
	}
	if !result.Outcome.HasMoves() {
		result.Moves = -1
	}
	a.outcomes = append(a.outcomes, byte(result.Outcome))
	a.moves = rpc.AppendNumber(a.moves, result.Moves)
	a.routes = append(a.routes, result.Route)
	return nil
}

func (r *rowReader) read(message []byte) (result chess.Result, isUsual bool) {
	r.route = r.route[:0]
	for f := rpc.FieldsOf(message); f.Next(); {
		switch {
		case f.Tag == rpc.ResultOutcome && isAnswer(f.Number):
			result.Outcome = chess.Outcome(f.Number)
		case f.Tag == rpc.ResultMoves && int64(f.Number) >= 0:
			result.Moves = int64(f.Number)
		case f.Tag != rpc.ResultRoute || !r.readLeg(f.Bytes):
			return chess.Result{}, false
		}
	}
	result.Route = r.legs.Take(len(r.route))
	copy(result.Route, r.route)
	return result, result.Outcome.HasMoves() || result.Outcome == chess.Unreachable && result.Moves == 0
}

func (r *rowReader) readLeg(message []byte) (isUsual bool) {
	var leg chess.Leg
	r.ofLeg = r.ofLeg[:0]
	for f := rpc.FieldsOf(message); f.Next(); {
		switch {
		case f.Tag == rpc.LegTimes:
			leg.Times = int64(f.Number)
		case f.Tag == rpc.LegStart && readSquare(f.Bytes, &leg.Start):
		case f.Tag != rpc.LegSteps || !r.readStep(f.Bytes):
			return false
		}
	}
	leg.Steps = r.steps.Take(len(r.ofLeg))
	copy(leg.Steps, r.ofLeg)
	r.route = append(r.route, leg)
	return true
}

func readSquare(message []byte, square *chess.Square) (isUsual bool) {
	for f := rpc.FieldsOf(message); f.Next(); {
		switch f.Tag {
		case rpc.SquareRow:
			square.Row = protowire.DecodeZigZag(f.Number)
		case rpc.SquareColumn:
			square.Column = protowire.DecodeZigZag(f.Number)
		default:
			return false
		}
	}
	return true
}

func (r *rowReader) readStep(message []byte) (isUsual bool) {
	var step chess.Step
	for f := rpc.FieldsOf(message); f.Next(); {
		switch {
		case f.Tag == rpc.StepRowDelta:
			step.Rows = protowire.DecodeZigZag(f.Number)
		case f.Tag == rpc.StepColumnDelta:
			step.Columns = protowire.DecodeZigZag(f.Number)
		case f.Tag == rpc.StepPiece && len(f.Bytes) > 0 && utf8.Valid(f.Bytes):
			step.Piece = r.name(f.Bytes)
		default:
			return false
		}
	}
	r.ofLeg = append(r.ofLeg, step)
	return true
}

func (r *rowReader) name(text []byte) string {
	name := &r.names[(int(text[0])+int(text[len(text)-1]))%len(r.names)]
	if *name != string(text) {
		*name = string(text)
	}
	return *name
}
