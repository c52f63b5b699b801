package client

import (
	"errors"
	"fmt"

	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// An Error says why a game or a query has no answer.
type Error struct {
	Reason  string // one of the Reason constants, or a newer server's own
	Field   string // the API's name for the part at fault, such as "pawn.row"; may be empty
	Message string // the value, and what was allowed
}

// The reasons for which a game or a query has no answer.
const (
	ReasonMissingField      = "MISSING_FIELD"      // a square, a piece or a game's board is absent
	ReasonUnsupportedField  = "UNSUPPORTED_FIELD"  // the server is too old to know a field
	ReasonConflictingFields = "CONFLICTING_FIELDS" // two fields exclude each other
	ReasonMalformed         = "MALFORMED"          // the request is not a valid message
	ReasonOutOfRange        = "OUT_OF_RANGE"       // a coordinate is past ±10^18, or a window is empty
	ReasonInvalidPieces     = "INVALID_PIECES"     // the letters are not a set of QRBNKP
	ReasonInvalidBetza      = "INVALID_BETZA"      // the text is neither notation nor a known name
	ReasonInvalidBoard      = "INVALID_BOARD"      // the size is not valid
	ReasonSquareOffBoard    = "SQUARE_OFF_BOARD"   // a square is not on the board
	ReasonSquareBlocked     = "SQUARE_BLOCKED"     // the start or the target is blocked
	ReasonSameSquare        = "SAME_SQUARE"        // the pursuer starts on the pawn
	ReasonUnsupportedPiece  = "UNSUPPORTED_PIECE"  // the piece's distances cannot be proved on this board
	ReasonOverflow          = "OVERFLOW"           // the answer or the route does not fit int64
	ReasonRouteTooLong      = "ROUTE_TOO_LONG"     // a searched route has more than Limits.RouteSteps
	ReasonLimitExceeded     = "LIMIT_EXCEEDED"     // the message names the limit
	ReasonUnknownOutcome    = "UNKNOWN_OUTCOME"    // the server is too new for this client to read its answer
)

func (e *Error) Error() string { return e.fault().Error() }

// GRPCStatus returns the status with which the server fails a unary call for e.
func (e *Error) GRPCStatus() *status.Status { return status.Convert(rpc.Refusal("", e.fault())) }

func (e *Error) fault() *fault.Error {
	return &fault.Error{Reason: fault.Reason(e.Reason), Field: e.Field, Message: e.Message}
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

// publicError turns the service's refusal of a request into an *Error, and returns any other error as it is.
func publicError(err error) error {
	if _, isPublic := errors.AsType[*Error](err); isPublic {
		return err
	}
	if refusal := rpc.RefusalOf(err); refusal != nil {
		return errorOf(refusal)
	}
	return err
}
