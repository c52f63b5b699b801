package rpc

import (
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/knightly/knightly/internal/chess/fault"
)

const (
	domain   = "knightly"
	fieldKey = "field"
)

// Reasons that belong to a call, never to an item.
const (
	ReasonBusy     = "SERVER_BUSY"
	ReasonIdle     = "STREAM_IDLE"
	ReasonInternal = "INTERNAL"
)

// Refusal returns the status of a request that err makes unanswerable. Its
// field lies within the request's field at path.
func Refusal(path string, err *fault.Error) error { return refusal(err.Error(), path, err) }

// RefusalAtPath is Refusal for an error whose field is a whole path, which its message keeps.
func RefusalAtPath(err *fault.Error) error {
	dot := strings.LastIndex(err.Field, ".")
	inner := &fault.Error{Reason: err.Reason, Field: err.Field[dot+1:], Message: err.Message}
	return refusal(err.Error(), err.Field[:max(dot, 0)], inner)
}

func refusal(message, path string, err *fault.Error) error {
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
	return withDetails(code, message,
		&errdetails.ErrorInfo{Domain: domain, Reason: string(err.Reason), Metadata: map[string]string{fieldKey: err.Field}},
		&errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{
			{Field: strings.Trim(path+"."+err.Field, "."), Description: err.Message, Reason: string(err.Reason)},
		}})
}

// Busy returns the status of a call that met a limit which it may be under next time.
func Busy(message string) error {
	return withDetails(codes.ResourceExhausted, message,
		&errdetails.ErrorInfo{Domain: domain, Reason: ReasonBusy},
		&errdetails.RetryInfo{RetryDelay: durationpb.New(100 * time.Millisecond)})
}

// ErrEvicted is the status of a call that was ended to make room for another caller's.
var ErrEvicted = Busy("the server is full, and this caller had more than its share or was not keeping up; try again")

// Idle returns the status of a stream that has been idle for too long.
func Idle(message string) error {
	return withDetails(codes.ResourceExhausted, message, &errdetails.ErrorInfo{Domain: domain, Reason: ReasonIdle})
}

// ReasonNoSuchRoute is the reason of an HTTP request for a path, or with a method, that is not served.
const ReasonNoSuchRoute = "NO_SUCH_ROUTE"

// NoSuchRoute returns the status of such a request.
func NoSuchRoute(code codes.Code, message string) error {
	return withDetails(code, message, &errdetails.ErrorInfo{Domain: domain, Reason: ReasonNoSuchRoute})
}

// Internal returns the status of a call that panicked. It says nothing of the cause.
func Internal() error {
	return withDetails(codes.Internal, "internal error; the server's log has the details", &errdetails.ErrorInfo{Domain: domain, Reason: ReasonInternal})
}

func withDetails(code codes.Code, message string, details ...protoadapt.MessageV1) error {
	plain := status.New(code, message)
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed.Err()
	}
	return plain.Err()
}

// ReasonOf returns the reason that a Knightly server gave for a failed call, or
// "" if the error comes from gRPC, a proxy or the server's host.
func ReasonOf(err error) string { return infoOf(err).GetReason() }

// RefusalOf returns the fault of the request for which a call failed, or nil if the request is not to blame.
func RefusalOf(err error) *fault.Error {
	info := infoOf(err)
	switch info.GetReason() {
	case "", ReasonBusy, ReasonIdle, ReasonInternal:
		return nil
	}
	invalid := &fault.Error{Reason: fault.Reason(info.GetReason()), Field: info.GetMetadata()[fieldKey]}
	for _, detail := range status.Convert(err).Details() {
		if bad, ok := detail.(*errdetails.BadRequest); ok && len(bad.GetFieldViolations()) > 0 {
			invalid.Message = bad.GetFieldViolations()[0].GetDescription()
		}
	}
	return invalid
}

func infoOf(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == domain {
			return info
		}
	}
	return nil
}
