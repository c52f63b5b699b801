package solver

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// A build is the making of one piece's table, which one caller can leave and another go on with.
//
// It has a goroutine only to keep its place in the proof. That goroutine runs only while a
// caller waits in run, and calls that caller's checkpoint, so it takes that caller's turns.
// Only one caller at a time may use a build.
type build struct {
	meter      *budget.Meter
	checkpoint func() error // the checkpoint of the present caller, which only the goroutine uses

	checkpoints chan func() error // brings the goroutine each new caller's checkpoint, and is closed by drop
	stops       chan buildStop    // tells that caller why the goroutine has stopped
}

// A buildStop is the end of a build, or of one caller's part in it.
type buildStop struct {
	table *lattice.Table
	err   error

	isPaused   bool   // err is the error of the caller's checkpoint, and the build can go on
	panicCause string // the goroutine panicked with this value and stack
}

// newBuild returns a paused build. It must be run to its end, or dropped.
func newBuild(piece *chess.Piece, limit budget.Budget) *build {
	// The last stop of a dropped build has no reader, so the channel has room for it.
	b := &build{checkpoints: make(chan func() error), stops: make(chan buildStop, 1)}
	b.meter = budget.NewMeter(limit, b.passCheckpoint)
	go b.compile(piece)
	return b
}

// run goes on with a paused build until it ends, or checkpoint fails. A panic
// in the build is raised again here, where the server can recover from it.
func (b *build) run(checkpoint func() error) buildStop {
	b.checkpoints <- checkpoint
	stop := <-b.stops
	if stop.panicCause != "" {
		panic(stop.panicCause)
	}
	return stop
}

// drop ends a paused build, and so frees its memory.
func (b *build) drop() { close(b.checkpoints) }

// compile is the build's goroutine.
func (b *build) compile(piece *chess.Piece) {
	var stop buildStop
	defer func() {
		if cause := recover(); cause != nil {
			stop.panicCause = fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
		}
		b.stops <- stop
	}()
	if b.awaitCaller() {
		stop.table, stop.err = lattice.Compile(piece, b.meter)
	}
}

// passCheckpoint returns once some caller's checkpoint lets the build go on. It fails only if the build is dropped.
func (b *build) passCheckpoint() error {
	for {
		err := b.checkpoint()
		if err == nil {
			return nil
		}
		b.stops <- buildStop{err: err, isPaused: true}
		if !b.awaitCaller() {
			return context.Canceled
		}
	}
}

// awaitCaller waits for the next caller, and reports whether one came before the build was dropped.
func (b *build) awaitCaller() (hasCaller bool) {
	b.checkpoint = nil // It would keep the last caller's request in memory.
	b.checkpoint, hasCaller = <-b.checkpoints
	return hasCaller
}
