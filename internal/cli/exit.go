package cli

import "fmt"

// The exit statuses.
const (
	statusBadInput = 1
	statusBadUsage = 2
	statusFailure  = 3 // of the server or the output
	statusDiffers  = 4
)

// An exit is an error with its exit status. Any other error is bad usage.
type exit struct {
	status int
	err    error // nil if it has been reported
}

func (e *exit) Error() string { return fmt.Sprint(e.err) }

// failure marks err as a failure of the server or the output.
func failure(err error) error { return &exit{status: statusFailure, err: err} }

// badInput marks err as a fault of the input.
func badInput(err error) error { return &exit{status: statusBadInput, err: err} }
