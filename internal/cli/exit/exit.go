package exit

import "fmt"

// The exit statuses.
const (
	StatusBadInput = 1
	StatusBadUsage = 2
	StatusFailure  = 3 // of the server or the output
	StatusDiffers  = 4
)

// An Error is an error with its exit status. Any other error is bad usage.
type Error struct {
	Status int
	Err    error // nil if it has been reported
}

func (e *Error) Error() string { return fmt.Sprint(e.Err) }

// Failure marks err as a failure of the server or the output.
func Failure(err error) error { return &Error{Status: StatusFailure, Err: err} }

// BadInput marks err as a fault of the input.
func BadInput(err error) error { return &Error{Status: StatusBadInput, Err: err} }
