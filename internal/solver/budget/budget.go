// Package budget bounds the work of a method. It counts work, not time, so that
// every server answers and refuses the same questions.
package budget

import (
	"errors"
	"fmt"
	"math"
)

// A Budget is the most that some work may take.
type Budget struct {
	Probes int64 // times that one leap is tried from one square
	Bytes  int64 // held at once
}

// NoLimit is the budget of work that is bounded in some other way.
var NoLimit = Budget{math.MaxInt64, math.MaxInt64}

// The errors of a method that gives no answer.
var (
	// ErrExceeded means that a larger budget may do.
	ErrExceeded = errors.New("the work does not fit its budget")
	// ErrOutOfProbes and ErrOutOfMemory are the two kinds of ErrExceeded.
	ErrOutOfProbes = fmt.Errorf("%w of probes", ErrExceeded)
	ErrOutOfMemory = fmt.Errorf("%w of memory", ErrExceeded)
	// ErrUnproved means that no budget would.
	ErrUnproved = errors.New("the method proves no answer")
)

// A Meter ends work that is over its budget, or no longer wanted.
type Meter struct {
	limit, used Budget
	checkpoint  func() error
}

// NewMeter returns a meter that calls checkpoint every so often, and fails with its error.
func NewMeter(limit Budget, checkpoint func() error) *Meter {
	return &Meter{limit: limit, checkpoint: checkpoint}
}

// Unlimited returns a meter for work that is bounded in some other way. Its checkpoint may be nil.
func Unlimited(checkpoint func() error) *Meter {
	if checkpoint == nil {
		checkpoint = func() error { return nil }
	}
	return NewMeter(NoLimit, checkpoint)
}

// Limit returns the budget that m keeps to.
func (m *Meter) Limit() Budget { return m.limit }

// Used returns the probes spent so far, and the bytes held now.
func (m *Meter) Used() Budget { return m.used }

// Spend counts the given probes.
func (m *Meter) Spend(probes int64) error {
	const checkShift = 16
	if probes > m.limit.Probes-m.used.Probes {
		return ErrOutOfProbes
	}
	before := m.used.Probes
	m.used.Probes += probes
	if before>>checkShift != m.used.Probes>>checkShift {
		return m.checkpoint()
	}
	return nil
}

// Checkpoint is for work that has been paid for ahead, to call every so often.
func (m *Meter) Checkpoint() error { return m.checkpoint() }

// Hold counts the given bytes as held, until Release.
func (m *Meter) Hold(bytes int64) error {
	if bytes > m.limit.Bytes-m.used.Bytes {
		return ErrOutOfMemory
	}
	m.used.Bytes += bytes
	return nil
}

// Release undoes Hold.
func (m *Meter) Release(bytes int64) { m.used.Bytes -= bytes }

// Left returns how many more probes may be spent.
func (m *Meter) Left() int64 { return m.limit.Probes - m.used.Probes }

// Try lets work spend at most the given probes, and then releases all that it held.
func (m *Meter) Try(probes int64, work func() error) error {
	limit, held := m.limit.Probes, m.used.Bytes
	m.limit.Probes = m.used.Probes + min(probes, m.Left())
	err := work()
	m.limit.Probes, m.used.Bytes = limit, held
	return err
}

// GaveUp reports whether err is one of the errors after which another method may be tried.
func GaveUp(err error) bool { return errors.Is(err, ErrExceeded) || errors.Is(err, ErrUnproved) }
