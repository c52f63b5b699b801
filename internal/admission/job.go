package admission

import (
	"context"
	"sync/atomic"
	"time"
)

// A Job is the costly work of one request. Only one goroutine may use it, but for HasWaited.
type Job struct {
	gate   *Gate
	caller string

	running   bool
	turnStart time.Time
	granted   chan struct{} // gets an element when what the job waits for is its own

	waiting, waited atomic.Bool

	// Guarded by the gate's mutex.
	order  int64
	bytes  int64 // reserved, or waited for
	passed bool  // its bytes count in the gate's passedMemory
}

// NewJob returns a job that holds nothing yet.
func (g *Gate) NewJob(caller string) *Job { return &Job{gate: g, caller: caller} }

// Reserve waits for memory, which must be no more than the gate has. A job can have one reservation at a time.
func (j *Job) Reserve(ctx context.Context, bytes int64) error {
	g := j.gate
	j.lockGate()
	j.bytes = bytes
	g.forMemory.push(j)
	g.grantMemory()
	g.mu.Unlock()

	return j.await(ctx, &g.forMemory, func() { g.releaseMemory(j) })
}

// TryReserve is Reserve if that needs no wait and passes no other job. It reports whether it has reserved.
func (j *Job) TryReserve(bytes int64) bool {
	g := j.gate
	j.lockGate()
	defer g.mu.Unlock()
	if g.forMemory.size > 0 || bytes > g.freeMemory {
		return false
	}
	j.bytes = bytes
	g.freeMemory -= bytes
	return true
}

// Unreserve gives back the memory of a Reserve that succeeded.
func (j *Job) Unreserve() {
	j.gate.mu.Lock()
	defer j.gate.mu.Unlock()
	j.gate.releaseMemory(j)
}

// Run waits until j has a processor. A job that has one must call Run often, so
// that others get their turns, and must call Pause before it waits for anything else.
func (j *Job) Run(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if j.running && time.Since(j.turnStart) < turnTime {
		return nil
	}
	g := j.gate
	j.lockGate()
	if j.running {
		j.running = false
		g.running--
	}
	g.queueForProcessor(j)
	g.grantProcessors()
	g.mu.Unlock()

	if err := j.await(ctx, &g.forProcessors, g.releaseProcessor); err != nil {
		return err
	}
	j.running, j.turnStart = true, time.Now()
	return nil
}

// Pause gives up j's processor, if it has one.
func (j *Job) Pause() {
	if !j.running {
		return
	}
	j.running = false
	j.gate.mu.Lock()
	defer j.gate.mu.Unlock()
	j.gate.releaseProcessor()
}

// HasRun reports whether j has ever had a processor.
func (j *Job) HasRun() bool { return !j.turnStart.IsZero() }

// HasWaited reports whether j is waiting for other jobs, or has since the last call.
func (j *Job) HasWaited() bool { return j.waited.Swap(false) || j.waiting.Load() }

// lockGate also gives j its place among the gate's jobs, the first time.
func (j *Job) lockGate() {
	j.gate.mu.Lock()
	if j.order == 0 {
		j.gate.jobs++
		j.order = j.gate.jobs
		j.granted = make(chan struct{}, 1)
	}
}

func (j *Job) grant() { j.granted <- struct{}{} }

// await waits for j's grant from a queue. If ctx ends first, j leaves the queue, or
// if the grant came meanwhile calls giveBack, under the gate's mutex.
func (j *Job) await(ctx context.Context, queue *fairQueue, giveBack func()) error {
	if len(j.granted) == 0 {
		j.Pause()
		j.waiting.Store(true)
		defer j.waiting.Store(false)
		defer j.waited.Store(true)
	}
	select {
	case <-j.granted:
		return nil
	case <-ctx.Done():
	}

	j.gate.mu.Lock()
	defer j.gate.mu.Unlock()
	select {
	case <-j.granted:
		giveBack()
	default:
		queue.remove(j)
		j.gate.grantMemory() // it may have been holding others back
	}
	return ctx.Err()
}
