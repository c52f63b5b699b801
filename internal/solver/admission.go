package solver

import (
	"context"
	"math"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A job this small takes a few milliseconds, and goes ahead without queueing.
const (
	smallJobProbes = 250_000
	smallJobBytes  = 256 << 10
)

// An admission lets in costly jobs in order of arrival, within a number of bytes
// and on all processors but one, which is left for cheap calls.
type admission struct {
	room    *semaphore.Weighted
	bytes   int64
	perSeat int64 // each job is charged at least this, which bounds their number
}

func newAdmission(bytes int64) *admission {
	seats := int64(max(1, runtime.GOMAXPROCS(0)-1))
	return &admission{semaphore.NewWeighted(bytes), bytes, bytes / seats}
}

// enter waits until a job of so many probes and bytes may run, and calls queueing
// first unless the job is small. The caller must call leave when the job is done.
func (w *admission) enter(ctx context.Context, queueing func() error, probes, bytes int64) (leave func(), err error) {
	if probes <= smallJobProbes && bytes <= smallJobBytes {
		return func() {}, nil
	}
	if bytes > w.bytes {
		return nil, fault.New(fault.LimitExceeded, "",
			"the work needs %d bytes, but this server's memory_budget_bytes leaves %d for it", bytes, w.bytes)
	}
	if err := queueing(); err != nil {
		return nil, err
	}
	charge := max(bytes, w.perSeat)
	if err := w.room.Acquire(ctx, charge); err != nil {
		return nil, err
	}
	return func() { w.room.Release(charge) }, nil
}

// unknownWork stands for the probes of a job that is known only to be large.
const unknownWork = math.MaxInt64
