package rpc

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
)

// EndCall ends a handler's call with err, which makes any RecvMsg or SendMsg in
// progress return. It reports whether it could.
//
// gRPC's documented way to do that is to return from the handler, but then the
// operation ends, inside the host's interceptors, after they think that the call
// is over. So this uses a method that gRPC's transport has but does not promise.
// A test fails if it goes, and callers must cope without it.
func EndCall(ctx context.Context, err error) bool {
	transport, ok := grpc.ServerTransportStreamFromContext(ctx).(interface{ WriteStatus(*status.Status) error })
	if ok {
		_ = transport.WriteStatus(status.Convert(err)) // it fails only if the call has ended already
	}
	return ok
}
