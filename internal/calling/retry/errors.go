package retry

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/rpc"
)

var (
	// ErrSilent is the error of an attempt whose server showed no sign of life for too long.
	ErrSilent = status.Error(codes.Unavailable, "the server has gone silent")

	// ErrUnanswered is the error of an attempt whose stream ended cleanly, but too soon.
	ErrUnanswered = status.Error(codes.Unavailable, "the server ended the stream without an answer")
)

// CurableIfOverLimit is for the error of a request that fits the service's published limits. If such a
// request meets a limit, then its replica has lower limits or is busy, so the error is marked as worth a retry.
// The exception is an error from [Unsent], since a limit of the caller's own is the same on every attempt.
func CurableIfOverLimit(err error) error {
	_, isUnsent := errors.AsType[unsentError](err)
	if status.Code(err) == codes.ResourceExhausted && !isUnsent {
		return curableError{err}
	}
	return err
}

// Unsent marks an error of a stream's SendMsg other than io.EOF. Such an error arose in the client,
// because gRPC reports a server's errors through RecvMsg. Unsent returns nil if err is nil.
func Unsent(err error) error {
	if err == nil {
		return nil
	}
	return unsentError{err}
}

type unsentError struct{ error }

func (e unsentError) Unwrap() error { return e.error }

func (e unsentError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// A curableError is an error that another attempt might cure, though its status does not say so.
type curableError struct{ error }

func (e curableError) Unwrap() error { return e.error }

func (e curableError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// isCurable reports whether the same request might succeed on another attempt.
func isCurable(err error) bool {
	if _, isMarked := errors.AsType[curableError](err); isMarked {
		return true
	}
	if reason := rpc.ReasonOf(err); reason == rpc.ReasonBusy || reason == rpc.ReasonIdle {
		return true
	}
	if status.Code(err) == codes.Unavailable {
		return !replicas.IsRejected(err)
	}
	return isDoubtful(err)
}

// isDoubtful reports whether err may be either the request's fault, or a proxy's way to say that a server went away.
func isDoubtful(err error) bool {
	failure, isStatus := status.FromError(err)
	switch failure.Code() {
	case codes.Internal, codes.Unknown, codes.DeadlineExceeded, codes.Canceled, codes.Aborted:
		isFromKnightly := rpc.ReasonOf(err) != "" || errors.Is(err, replicas.ErrClosed)
		return isStatus && !isFromKnightly
	default:
		return false
	}
}

// finalError returns the error of a call under ctx whose last attempt failed with err.
func finalError(ctx context.Context, err error) error {
	if rpc.RefusalOf(err) != nil {
		return err // A refusal of the request is an answer, even if ctx has ended since.
	}
	if ctx.Err() != nil {
		return ContextError(ctx)
	}
	// The server may notice the deadline a moment before the context does.
	if _, hasDeadline := ctx.Deadline(); hasDeadline && status.Code(err) == codes.DeadlineExceeded {
		return &contextError{context.DeadlineExceeded, context.DeadlineExceeded}
	}
	return err
}

// ContextError returns why ctx has ended, or nil if it has not. For errors.Is, the error matches
// both the context's error and its cause. For status.Code, it is Canceled or DeadlineExceeded.
func ContextError(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return &contextError{err, context.Cause(ctx)}
	}
	return nil
}

type contextError struct{ err, cause error }

func (e *contextError) Error() string { return e.cause.Error() }

func (e *contextError) Unwrap() []error { return []error{e.err, e.cause} }

func (e *contextError) GRPCStatus() *status.Status {
	if errors.Is(e.err, context.DeadlineExceeded) {
		return status.New(codes.DeadlineExceeded, e.Error())
	}
	return status.New(codes.Canceled, e.Error())
}
