package solver

import (
	"context"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// A Session solves the questions of one request, one at a time. Before costly work it waits its caller's
// turn for memory and a processor, and during it lets others take theirs. Cheap work never waits.
type Session struct {
	*Solver
	job      *admission.Job
	queueing func() error

	freeProbes  int64 // is how many probes it may still spend without waiting for a processor
	spentProbes int64 // counts the work on boards, for a call whose questions share one budget
	cheapSteps  int   // counts that call's steps that have taken no turn of their own
	isLarge     bool  // says that the work in hand has memory reserved

	// The last piece's table is kept here too, because a run of queries would
	// otherwise spend longer in the cache than in the table.
	piece *chess.Piece
	table *lattice.Table

	lookUps   lookUps
	lastRaced workKey // names the terrain of the last query that tried a short race

	legs  chess.Slab[chess.Leg]
	steps chess.Slab[chess.Step]
}

// A Caller is who a session works for.
type Caller struct {
	// Name says whose share of the processors and the memory the work takes.
	Name string
	// Queueing, if not nil, is called before each wait that may be long. Its error ends that question.
	Queueing func() error
}

// Work is measured in probes: times that one leap is tried from one square.
const (
	// A session's first few probes are free, so that a question on a chessboard never waits.
	freeProbes = 20_000

	// Small work takes a few milliseconds. It waits for a processor, but not for
	// memory, and is not interrupted, so that little of it is ever in memory at once.
	smallProbes = 250_000
	smallBytes  = 256 << 10
)

// Session returns a new session.
func (s *Solver) Session(caller Caller) *Session {
	if caller.Queueing == nil {
		caller.Queueing = func() error { return nil }
	}
	return &Session{Solver: s, job: s.gate.NewJob(caller.Name), queueing: caller.Queueing, freeProbes: freeProbes}
}

// Pause lets go of all that a session holds between questions. It must follow
// SolveNext before the session waits for anything else, or is dropped.
func (s *Session) Pause() {
	s.EndLookUps()
	s.job.Pause()
	s.piece, s.table = nil, nil
}

// ReuseRoutes says that no route which the session has given is still in use.
func (s *Session) ReuseRoutes() {
	s.legs.Reuse()
	s.steps.Reuse()
}

// NoteAnswered says that the session's request has been answered. If that took
// no turn on a processor, one is kept spare for the next such request.
func (s *Session) NoteAnswered() {
	if !s.job.HasRun() {
		s.gate.NoteQuickCall()
	}
}

// HasWaited reports whether the session is waiting for others' work, or has since
// the last call. Unlike the other methods, it is safe for concurrent use.
func (s *Session) HasWaited() bool { return s.job.HasWaited() }

// startWork waits until work of the given size may start. Unless it fails, endWork must follow.
func (s *Session) startWork(ctx context.Context, probes, bytes int64) error {
	if probes <= s.freeProbes {
		s.freeProbes -= probes
		return nil
	}
	if probes <= smallProbes && bytes <= smallBytes {
		return s.job.Run(ctx)
	}
	if bytes > s.gate.Memory() {
		return fault.New(fault.LimitExceeded, "",
			"the work needs %d bytes, but this server's memory_budget_bytes leaves %d for it", bytes, s.gate.Memory())
	}
	if err := s.queueing(); err != nil {
		return err
	}
	if err := s.job.Reserve(ctx, bytes); err != nil {
		return err
	}
	s.isLarge = true
	if err := s.job.Run(ctx); err != nil {
		s.endWork()
		return err
	}
	return nil
}

func (s *Session) endWork() {
	if s.isLarge {
		s.isLarge = false
		s.job.Unreserve()
	}
}

// checkpoint returns what a method must call every so often. That lets other
// callers' work take its turn, and fails if this work is no longer wanted.
func (s *Session) checkpoint(ctx context.Context) func() error {
	if !s.isLarge {
		return ctx.Err
	}
	return func() error { return s.job.Run(ctx) }
}

// lock waits until no other session is working on key.
func (s *Session) lock(ctx context.Context, key workKey) (unlock func(), err error) {
	return s.cache.lock(ctx, key, func() error {
		s.job.Pause()
		return s.queueing()
	})
}
