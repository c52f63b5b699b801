package client

import (
	"fmt"

	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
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

// An Error says why a game or a query has no answer.
type Error struct {
	Reason  string // a stable code, such as "SQUARE_OFF_BOARD"
	Field   string // the API's name for the part at fault, such as "pawn.row"; may be empty
	Message string // the value, and what was allowed
}

func (e *Error) Error() string { return (&fault.Error{Field: e.Field, Message: e.Message}).Error() }

// GRPCStatus returns the status with which the server fails a unary call for e.
func (e *Error) GRPCStatus() *status.Status {
	return status.Convert(rpc.Refusal("", &fault.Error{Reason: fault.Reason(e.Reason), Field: e.Field, Message: e.Message}))
}

func errorOf(err *fault.Error) *Error { return &Error{string(err.Reason), err.Field, err.Message} }

// A BatchError ends a batch early. The first Answered items have had their
// results, each once; to go on, start a batch at the item after them.
type BatchError struct {
	Answered int64
	Err      error
}

func (e *BatchError) Error() string {
	return fmt.Sprintf("the batch ended after %d answers: %v", e.Answered, e.Err)
}

func (e *BatchError) Unwrap() error { return e.Err }

// callError returns a call's error as an *Error if the server blamed the request.
func callError(err error) error {
	if refusal := rpc.VerdictOf(err).Refusal; refusal != nil {
		return errorOf(refusal)
	}
	return err
}

func resultOf(result *pb.Result, err error) (Result, error) {
	if err != nil {
		return Result{}, callError(err)
	}
	outcome := result.GetOutcome()
	if outcome <= 0 || outcome >= chess.OutcomeCount {
		return Result{}, &Error{Reason: rpc.ErrUnknownOutcome.GetReason(), Message: rpc.ErrUnknownOutcome.GetMessage()}
	}
	return Result{Outcome: Outcome(outcome), Moves: result.GetMoves(), Route: routeOf(result.GetRoute())}, nil
}

func detailedResult(answer chess.Answer, detail rpc.Detail) Result {
	result := Result{Outcome: Outcome(answer.Outcome), Moves: answer.Moves, Route: routeOf(detail.Route)}
	if e := detail.Err; e != nil {
		result.Err = &Error{e.GetReason(), e.GetField(), e.GetMessage()}
	}
	return result
}
