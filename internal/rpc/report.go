package rpc

import (
	"context"
	"sync/atomic"
	"time"
)

// A Report is what the service tells knightlyd of one call, for its logs, spans and metrics.
type Report struct {
	Items, FailedItems atomic.Int64
	OnChunk            func(took time.Duration) // may be nil
}

type reportKey struct{}

// WithReport returns the context of a call that the service will report on.
func WithReport(ctx context.Context, report *Report) context.Context {
	return context.WithValue(ctx, reportKey{}, report)
}

// ReportOf returns the report of a call, or nil if nobody wants one.
func ReportOf(ctx context.Context) *Report {
	report, _ := ctx.Value(reportKey{}).(*Report)
	return report
}
