package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// An httpError is a gRPC status for which HTTP has a more exact status than the one that matches its code.
type httpError struct {
	error
	httpStatus int
}

func (e httpError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// asStatus returns any of the gateway's errors as a gRPC status.
func asStatus(err error) error {
	if invalid, isFault := errors.AsType[*fault.Error](err); isFault {
		return rpc.RefusalAtPath(invalid)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err).Err()
	}
	return err
}

// statusJSON returns a status with its details, on one line.
func statusJSON(err error) string {
	var compact bytes.Buffer
	text, _ := protojson.Marshal(status.Convert(err).Proto()) // Without it, the HTTP status still says what matters.
	_ = json.Compact(&compact, text)
	return compact.String()
}

// describeError sets the headers that go with an error, and returns its HTTP status.
func describeError(header http.Header, err error) (httpStatus int) {
	if status.Code(err) == codes.Unauthenticated {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if rpc.ReasonOf(err) == rpc.ReasonBusy {
		header.Set("Retry-After", "1")
	}
	if errors.Is(err, transit.ErrLongHeaders) {
		return http.StatusRequestHeaderFieldsTooLarge
	}
	if exact, isExact := errors.AsType[httpError](err); isExact {
		return exact.httpStatus
	}
	return runtime.HTTPStatusFromCode(status.Code(err))
}
