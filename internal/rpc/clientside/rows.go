package clientside

import (
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// A rowReader reads the usual rows of a response: those that have just an outcome, moves and
// a route. The routes of all the rows share a few slices, which are reused once the reader is
// released. A method that meets anything unusual returns false, and leaves the row to the generated code.
type rowReader struct {
	routes []chess.Route
	legs   []chess.Leg
	steps  []chess.Step

	// names remembers the steps' names by their first bytes, so that a name that repeats is allocated only once.
	names [64]string
}

var rowReaderPool = sync.Pool{New: func() any { return new(rowReader) }}

func (r *rowReader) release() {
	r.routes, r.legs, r.steps = r.routes[:0], r.legs[:0], r.steps[:0]
	rowReaderPool.Put(r)
}

// addRow adds an encoded Result message to a.
func (a *Answers) addRow(encoded []byte) error {
	if a.rows == nil {
		a.rows = rowReaderPool.Get().(*rowReader)
	}
	result, isUsual := a.rows.read(encoded)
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
	a.rows.routes = append(a.rows.routes, result.Route)
	return nil
}

func (r *rowReader) read(message []byte) (result chess.Result, isUsual bool) {
	first := len(r.legs)
	for f := rpc.FieldsOf(message); f.Next(); {
		switch {
		case f.Tag == rpc.ResultOutcome && isAnswer(f.Number):
			result.Outcome = chess.Outcome(f.Number)
		case f.Tag == rpc.ResultMoves && int64(f.Number) >= 0:
			result.Moves = int64(f.Number)
		case f.Tag == rpc.ResultRoute:
			if !r.readLeg(f.Bytes) {
				return chess.Result{}, false
			}
		default:
			return chess.Result{}, false
		}
	}
	if len(r.legs) > first {
		result.Route = r.legs[first:]
	}
	isPlainlyUnreachable := result.Outcome == chess.Unreachable && result.Moves == 0
	return result, result.Outcome.HasMoves() || isPlainlyUnreachable
}

// readLeg adds a leg to r.legs. It accepts only the fields that a server writes, in the order that it writes them.
func (r *rowReader) readLeg(message []byte) (isUsual bool) {
	square, message, hasStart := rpc.CutShort(message, rpc.LegStart)
	start, isSquare := rpc.ReadSquare(square)
	if !hasStart || !isSquare {
		return false
	}
	first := len(r.steps)
	for {
		step, rest, found := rpc.CutShort(message, rpc.LegSteps)
		if !found {
			break
		}
		if !r.readStep(step) {
			return false
		}
		message = rest
	}
	times, rest, hasTimes := rpc.CutVarint(message, rpc.LegTimes)
	r.legs = append(r.legs, chess.Leg{Start: start, Steps: r.steps[first:], Times: int64(times)})
	return hasTimes && len(rest) == 0 && len(r.steps) > first
}

// readStep adds a step to r.steps. Like readLeg, it accepts only what a server writes.
func (r *rowReader) readStep(message []byte) (isUsual bool) {
	text, deltas, _ := rpc.CutShort(message, rpc.StepPiece)
	if len(text) == 0 {
		return false
	}
	name := &r.names[text[0]%byte(len(r.names))]
	if *name != string(text) {
		if !utf8.Valid(text) {
			return false
		}
		*name = string(text)
	}
	rows, columns, isUsual := rpc.ReadPair(deltas, rpc.StepRowDelta, rpc.StepColumnDelta)
	offset := chess.Offset{Rows: protowire.DecodeZigZag(rows), Columns: protowire.DecodeZigZag(columns)}
	r.steps = append(r.steps, chess.Step{Piece: *name, Offset: offset})
	return isUsual
}
