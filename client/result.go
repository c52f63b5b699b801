package client

import (
	"fmt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
)

// An Outcome says how a game or a query came out.
type Outcome uint8

// The outcomes, numbered as in the API.
const (
	Failed      Outcome = iota // the item has an error instead
	Win                        // the pursuer lands on the pawn
	Stalemate                  // it cannot win, but lands directly above the pawn
	Loss                       // the pawn reaches the top row
	Reachable                  // the piece can get to the target
	Unreachable                // it never can
)

// String returns "win", "stalemate", "loss", "reachable", "unreachable" or "error".
func (o Outcome) String() string { return chess.Outcome(o).String() }

// A Result is the answer to a game or a query.
type Result struct {
	Outcome Outcome
	Moves   int64 // 0 if Unreachable or Failed
	Route   Route // with WithRoute, for Win, Stalemate and Reachable
	Err     error // in a batch, the item's own *Error
}

// resultOf reads a result, which has an outcome or else an error.
func resultOf(message *pb.Result) Result {
	switch outcome, failure := message.GetOutcome(), message.GetError(); {
	case failure != nil:
		return Result{Err: &Error{failure.GetReason(), failure.GetField(), failure.GetMessage()}}
	case outcome <= 0 || outcome >= chess.OutcomeCount:
		const format = "the server gave the outcome %d, which this client does not know; the server may be newer"
		return Result{Err: &Error{Reason: ReasonUnknownOutcome, Message: fmt.Sprintf(format, outcome)}}
	default:
		return Result{Outcome: Outcome(outcome), Moves: message.GetMoves(), Route: routeOf(message.GetRoute())}
	}
}

// unaryResultOf is resultOf with the item's error as the call's.
func unaryResultOf(message *pb.Result) (Result, error) {
	result := resultOf(message)
	if result.Err != nil {
		return Result{}, result.Err
	}
	return result, nil
}
