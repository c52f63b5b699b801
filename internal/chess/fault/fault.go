// Package fault says why one item has no answer.
package fault

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// A Reason is a stable code that programs can match on.
type Reason string

// The reasons for which an item fails. docs/api.md lists them.
const (
	MissingField      Reason = "MISSING_FIELD"
	UnsupportedField  Reason = "UNSUPPORTED_FIELD"
	ConflictingFields Reason = "CONFLICTING_FIELDS"
	Malformed         Reason = "MALFORMED"
	OutOfRange        Reason = "OUT_OF_RANGE"
	InvalidPieces     Reason = "INVALID_PIECES"
	InvalidBetza      Reason = "INVALID_BETZA"
	InvalidBoard      Reason = "INVALID_BOARD"
	SquareOffBoard    Reason = "SQUARE_OFF_BOARD"
	SquareBlocked     Reason = "SQUARE_BLOCKED"
	SameSquare        Reason = "SAME_SQUARE"
	UnsupportedPiece  Reason = "UNSUPPORTED_PIECE"
	Overflow          Reason = "OVERFLOW"
	RouteTooLong      Reason = "ROUTE_TOO_LONG"
	LimitExceeded     Reason = "LIMIT_EXCEEDED"

	// UnknownOutcome is the client's own, for an answer from a newer server.
	UnknownOutcome Reason = "UNKNOWN_OUTCOME"
)

// An Error is the failure of one item. Message leaves the field's name out, so
// that a caller can put the user's own name for it in front.
type Error struct {
	Reason  Reason
	Field   string
	Message string
}

// New returns an Error whose message is formatted as by fmt.Sprintf.
func New(reason Reason, field, format string, args ...any) *Error {
	return &Error{reason, field, fmt.Sprintf(format, args...)}
}

// Missing reports that a required field is absent.
func Missing(field string) *Error {
	return &Error{MissingField, field, "is required, but missing"}
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Quote makes a user's text safe to repeat in a message: short, on one line,
// and free of control characters.
func Quote(text string) string {
	const longest = 48
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(text)
}
