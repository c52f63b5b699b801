package rpc

import (
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/knightly/knightly/internal/chess/fault"
)

// HeartbeatHeader, set to "true", asks for a response on SolveBatch every HeartbeatInterval.
const (
	HeartbeatHeader   = "knightly-heartbeat"
	HeartbeatInterval = time.Second
)

const (
	domain   = "knightly"
	fieldKey = "field"
)

// Reasons that belong to a call, never to an item.
const (
	reasonBusy     = "SERVER_BUSY"
	reasonIdle     = "STREAM_IDLE"
	reasonInternal = "INTERNAL"
)

// Refusal returns the status of a request that err makes unanswerable. Its
// field lies within the request's field at path.
func Refusal(path string, err *fault.Error) error {
	code := codes.InvalidArgument
	switch err.Reason {
	case fault.LimitExceeded, fault.RouteTooLong:
		code = codes.ResourceExhausted
	case fault.UnknownOutcome:
		code = codes.Internal
	}
	if err.Field == "with_route" {
		path = ""
	}
	return withDetails(code, err.Error(),
		&errdetails.ErrorInfo{Domain: domain, Reason: string(err.Reason), Metadata: map[string]string{fieldKey: err.Field}},
		&errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{
			{Field: join(path, err.Field), Description: err.Message, Reason: string(err.Reason)},
		}})
}

// Busy returns the status of a call that met a limit which it may be under next time.
func Busy(message string) error {
	return withDetails(codes.ResourceExhausted, message,
		&errdetails.ErrorInfo{Domain: domain, Reason: reasonBusy},
		&errdetails.RetryInfo{RetryDelay: durationpb.New(100 * time.Millisecond)})
}

// Idle returns the status of a stream that has been idle for too long.
func Idle(message string) error {
	return withDetails(codes.ResourceExhausted, message, &errdetails.ErrorInfo{Domain: domain, Reason: reasonIdle})
}

// Internal returns the status of a call that panicked. It says nothing of the cause.
func Internal() error {
	return withDetails(codes.Internal, "internal error; the server's log has the details", &errdetails.ErrorInfo{Domain: domain, Reason: reasonInternal})
}

func withDetails(code codes.Code, message string, details ...protoadapt.MessageV1) error {
	plain := status.New(code, message)
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed.Err()
	}
	return plain.Err()
}

// A Verdict is what a Knightly server said about a failed call.
type Verdict struct {
	Refusal *fault.Error // from Refusal
	Bug     bool         // from Internal
}

// VerdictOf reads a call's error. It is zero if the server blamed neither the request nor itself.
func VerdictOf(err error) Verdict {
	var info *errdetails.ErrorInfo
	var description string
	for _, detail := range status.Convert(err).Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			info = detail
		case *errdetails.BadRequest:
			for _, violation := range detail.GetFieldViolations() {
				description = violation.GetDescription()
			}
		}
	}
	switch reason := info.GetReason(); {
	case info.GetDomain() != domain, reason == reasonBusy, reason == reasonIdle:
		return Verdict{}
	case reason == reasonInternal:
		return Verdict{Bug: true}
	default:
		return Verdict{Refusal: &fault.Error{Reason: fault.Reason(reason), Field: info.GetMetadata()[fieldKey], Message: description}}
	}
}
