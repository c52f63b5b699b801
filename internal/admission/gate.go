package admission

import (
	"sync"
	"time"
)

const (
	// turnTime is how long a job keeps a processor that others are waiting for.
	turnTime = 2 * time.Millisecond

	// spareTime is how long a processor is kept spare after there was a sign that it is wanted.
	spareTime = time.Second
)

// A Gate shares processors, and the memory for work in progress, among jobs.
//
// One processor is kept spare for quick calls, because Go would make them wait
// 10 ms for a busy one. It is lent out only while one caller's jobs are all that
// the server has to do.
type Gate struct {
	processors int
	memory     int64

	mu   sync.Mutex
	jobs int64 // so far, for telling the oldest

	running       int
	forProcessors fairQueue
	lastCaller    string
	spareUntil    time.Time

	freeMemory   int64
	passedMemory int64 // held by jobs that went ahead of one that was waiting
	forMemory    fairQueue
}

// NewGate returns a gate that shares the given processors and bytes.
func NewGate(processors int, memory int64) *Gate {
	return &Gate{processors: processors, memory: memory, freeMemory: memory}
}

// Memory returns the most bytes that a job can reserve.
func (g *Gate) Memory() int64 { return g.memory }

// A Usage is how full a gate is.
type Usage struct {
	Bytes                   int64
	ForProcessor, ForMemory QueueUsage
}

// A QueueUsage is how many jobs are in a queue, and how long all have been in it so far.
type QueueUsage struct {
	Jobs   int64
	Waited time.Duration
}

// Usage returns how full g is now.
func (g *Gate) Usage() Usage {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Usage{g.memory - g.freeMemory, g.forProcessors.usage(), g.forMemory.usage()}
}

// NoteQuickCall says that a call has been answered without a job's turn, and so that more may come.
func (g *Gate) NoteQuickCall() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spareUntil = time.Now().Add(spareTime)
}

// queueForProcessor needs g.mu, as do all the functions below.
func (g *Gate) queueForProcessor(j *Job) {
	if j.caller != g.lastCaller && g.running+g.forProcessors.size > 0 {
		g.spareUntil = time.Now().Add(spareTime)
	}
	g.lastCaller = j.caller
	g.forProcessors.push(j)
}

func (g *Gate) grantProcessors() {
	limit := g.processors
	if limit > 1 && time.Now().Before(g.spareUntil) {
		limit--
	}
	for g.running < limit && g.forProcessors.size > 0 {
		j := g.forProcessors.next()
		g.forProcessors.remove(j)
		g.running++
		j.grant()
	}
}

// grantMemory serves jobs in turn. While the next is too large to start, smaller ones
// may pass it, but only as far as it can still start without waiting for them.
func (g *Gate) grantMemory() {
	for g.forMemory.size > 0 {
		j := g.forMemory.next()
		if j.bytes > g.freeMemory {
			j = g.firstWithin(min(g.freeMemory, g.memory-j.bytes-g.passedMemory))
			if j == nil {
				return
			}
			j.passed = true
			g.passedMemory += j.bytes
		}
		g.forMemory.remove(j)
		g.freeMemory -= j.bytes
		j.grant()
	}
}

func (g *Gate) firstWithin(bytes int64) *Job {
	for j := range g.forMemory.all() {
		if j.bytes <= bytes {
			return j
		}
	}
	return nil
}

func (g *Gate) releaseMemory(j *Job) {
	g.freeMemory += j.bytes
	if j.passed {
		g.passedMemory -= j.bytes
	}
	j.bytes, j.passed = 0, false
	g.grantMemory()
}

func (g *Gate) releaseProcessor() {
	g.running--
	g.grantProcessors()
}
