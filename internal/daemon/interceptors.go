package daemon

import (
	"context"
	"runtime/debug"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/selector"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/rpc"
)

// interceptors returns, from the outside in: metrics, logging, recovery and tokens.
func (d *daemon) interceptors() []grpc.ServerOption {
	var unary []grpc.UnaryServerInterceptor
	var stream []grpc.StreamServerInterceptor
	add := func(u grpc.UnaryServerInterceptor, s grpc.StreamServerInterceptor) {
		unary, stream = append(unary, u), append(stream, s)
	}

	if d.metrics != nil {
		add(d.metrics.calls.UnaryServerInterceptor(), d.metrics.calls.StreamServerInterceptor())
	}
	add(d.observeUnary, d.observeStream)
	stream = append(stream, d.endWhenStopping)
	// With no handler of ours, the middleware would send the stack to the caller.
	onPanic := recovery.WithRecoveryHandlerContext(func(ctx context.Context, cause any) error {
		d.log.ErrorContext(ctx, "panic in a call", "cause", cause, "stack", string(debug.Stack()))
		return rpc.Internal()
	})
	add(recovery.UnaryServerInterceptor(onPanic), recovery.StreamServerInterceptor(onPanic))
	if d.tokens != nil {
		notHealth := selector.MatchFunc(func(_ context.Context, call interceptors.CallMeta) bool {
			return call.Service != healthpb.Health_ServiceDesc.ServiceName
		})
		add(selector.UnaryServerInterceptor(auth.UnaryServerInterceptor(d.tokens.check), notHealth),
			selector.StreamServerInterceptor(auth.StreamServerInterceptor(d.tokens.check), notHealth))
	}
	return []grpc.ServerOption{grpc.ChainUnaryInterceptor(unary...), grpc.ChainStreamInterceptor(stream...)}
}

// endWhenStopping ends health watches and reflection streams, which never end by
// themselves and would block a graceful stop. The service ends its own.
func (d *daemon) endWhenStopping(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if service == d.service {
		return handle(service, stream)
	}
	done := make(chan error, 1)
	go func() { done <- handle(service, stream) }()
	select {
	case err := <-done:
		return err
	case <-d.stopping:
		return status.Error(codes.Unavailable, "the server is shutting down")
	}
}
