// Package exit gives an error the exit status that it should cause. The status is chosen where the cause is known, and
// the error is then returned like any other, so that only the main function prints it and exits.
package exit

import "fmt"

// The exit statuses.
const (
	StatusBadInput = 1
	StatusBadUsage = 2
	StatusFailure  = 3 // The server or the output failed.
	StatusDiffers  = 4
)

// An Error is an error with its exit status. Any other error is one of usage.
type Error struct {
	Status int
	Err    error // Err is nil if the cause has been reported already.
}

func (e *Error) Error() string { return fmt.Sprint(e.Err) }

// Failure marks err as a failure of the server or the output.
func Failure(err error) error { return &Error{Status: StatusFailure, Err: err} }

// BadInput marks err as a fault of the input.
func BadInput(err error) error { return &Error{Status: StatusBadInput, Err: err} }
