package daemon

import (
	"context"
	"log/slog"
	"strings"
	"time"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// An observedCall is a call on its way to the log, its span and the metrics.
type observedCall struct {
	rpc.Report
	start time.Time
}

func (d *daemon) observeUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	call := &observedCall{start: time.Now()}
	response, err := handle(rpc.WithReport(ctx, &call.Report), request)
	d.finish(ctx, call, info.FullMethod, nil, err)
	return response, err
}

func (d *daemon) observeStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	call, reported := &observedCall{start: time.Now()}, middleware.WrapServerStream(stream)
	if d.metrics != nil {
		call.OnChunk = d.metrics.countChunk
	}
	reported.WrappedContext = rpc.WithReport(stream.Context(), &call.Report)
	err := handle(service, reported)
	d.finish(stream.Context(), call, info.FullMethod, info, err)
	return err
}

// finish records how a call went. stream is nil for a unary one.
func (d *daemon) finish(ctx context.Context, call *observedCall, method string, stream *grpc.StreamServerInfo, err error) {
	span, items, failedItems := trace.SpanFromContext(ctx), call.Items.Load(), call.FailedItems.Load()
	if span.IsRecording() {
		span.SetAttributes(attribute.Int64("knightly.items", items), attribute.Int64("knightly.failed_items", failedItems))
	}
	code, level := status.Code(err), slog.LevelDebug
	if code != codes.OK && code != codes.Canceled {
		level = slog.Level(logging.DefaultServerCodeToLevel(code))
	}
	if reason := refusalReason(err); reason != "" && !d.refusals.count(reason) {
		level = slog.LevelDebug
	}
	if !d.log.Enabled(ctx, level) {
		return
	}

	meta := interceptors.NewServerCallMeta(method, stream, nil)
	from, _ := peer.FromContext(ctx)
	fields := []slog.Attr{
		slog.String("protocol", "grpc"), slog.String("grpc.component", "server"),
		slog.String("grpc.service", meta.Service), slog.String("grpc.method", meta.Method), slog.String("grpc.method_type", string(meta.Typ)),
		slog.String("peer.address", from.Addr.String()), slog.String("grpc.start_time", call.start.Format(time.RFC3339)),
		slog.String("grpc.code", code.String()), slog.String("grpc.time_ms", millisecondsSince(call.start)),
		slog.String("caller", transit.Caller(ctx)), slog.Int64("items", items), slog.Int64("failed_items", failedItems),
	}
	if span.SpanContext().HasTraceID() {
		fields = append(fields, slog.String("trace_id", span.SpanContext().TraceID().String()))
	}
	if err != nil {
		fields = append(fields, slog.String("grpc.error", strings.ToValidUTF8(err.Error(), "?")))
	}
	d.log.LogAttrs(ctx, level, "finished call", fields...)
}

func millisecondsSince(start time.Time) string {
	return logging.DurationToTimeMillisFields(time.Since(start))[1].(string)
}
