package gateway

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// writeError is the generated code's error handler.
func writeError(ctx context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	writeStatus(w, r, requestOf(ctx).outcome(err))
}

// refuseUnread refuses a request for its headers.
func (g *Gateway) refuseUnread(w http.ResponseWriter, r *http.Request, err error) {
	g.config.Meter.Refused(connectionFor(r).RemoteAddr(), err)
	writeStatus(w, r, err)
}

// writeStatus writes a gRPC status with its details, under the HTTP status that matches.
func writeStatus(w http.ResponseWriter, r *http.Request, err error) {
	failure := status.Convert(err)
	body, _ := newMarshaler().Marshal(failure.Proto()) // without one, the status still says what matters
	if path := r.URL.Path; path == pb.SolverService_SolveBatch_FullMethodName || path == pb.SolverService_MapDistances_FullMethodName {
		body = fmt.Appendf(nil, "{\"error\":%s}\n", bytes.TrimSpace(body)) // as the generated code ends a stream
	}
	w.Header().Set("Content-Type", "application/json")
	if failure.Code() == codes.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	adviseRetry(w.Header(), err)
	w.WriteHeader(runtime.HTTPStatusFromCode(failure.Code()))
	_, _ = w.Write(body) // nothing can be done for a caller who has gone
}

func adviseRetry(header http.Header, err error) {
	if rpc.ReasonOf(err) == rpc.ReasonBusy {
		header.Set("Retry-After", "1")
	}
}
