package retry

import (
	"context"
	"errors"
	"math"
	"time"
)

// A Watchdog ends an attempt whose server has gone silent.
//
// A frozen server keeps its connection open, so gRPC would wait for it for ever.
// An attempt therefore makes its gRPC calls under the watchdog's context, and does
// all its waiting for the server inside Await. Time outside Await is not counted,
// so a caller who is slow to read results is not mistaken for a silent server.
type Watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

// NewWatchdog returns a watchdog whose context is a child of parent. The caller must call Cancel in the end.
func NewWatchdog(parent context.Context) *Watchdog {
	const never = math.MaxInt64
	w := new(Watchdog)
	w.ctx, w.cancel = context.WithCancelCause(parent)
	w.timer = time.AfterFunc(never, func() { w.cancel(ErrSilent) })
	return w
}

// Context returns the context for the gRPC calls that w guards.
func (w *Watchdog) Context() context.Context { return w.ctx }

// Cancel ends the gRPC calls that w guards. It may be called from any goroutine, and more than once.
func (w *Watchdog) Cancel() {
	w.timer.Stop()
	w.cancel(nil)
}

// Await calls wait, which must return when w's context ends. If wait takes
// longer than allowed, Await ends that context and returns ErrSilent.
func (w *Watchdog) Await(allowed time.Duration, wait func() error) error {
	w.allow(allowed)
	err := wait()
	w.timer.Stop()
	if err != nil && errors.Is(context.Cause(w.ctx), ErrSilent) {
		return ErrSilent
	}
	return err
}

// allow sets how long the server may be silent from now on.
func (w *Watchdog) allow(silence time.Duration) { w.timer.Reset(silence) }

// A SilenceLimit says how long a stream that has heartbeats may be silent.
//
// The limit starts at a few heartbeats. It grows with each attempt that ends in
// silence, in case it is the link that is slow, but never so far that an attempt
// would run much past the call's patience.
type SilenceLimit struct {
	patience  time.Duration
	allowed   time.Duration
	silentFor time.Duration // silentFor is the total silence since the last response.
}

// NewSilenceLimit returns the limit for a series of attempts at one request.
func (r *Retrier) NewSilenceLimit() SilenceLimit {
	return SilenceLimit{patience: r.policy.Patience, allowed: firstSilence}
}

// Allowed returns the silence to allow in the current attempt.
func (l *SilenceLimit) Allowed() time.Duration { return l.allowed }

// NoteResponse records that the server has responded.
func (l *SilenceLimit) NoteResponse() { l.silentFor = 0 }

// NoteSilence records that an attempt has ended with ErrSilent.
func (l *SilenceLimit) NoteSilence() {
	l.silentFor += l.allowed
	l.allowed = min(l.allowed+firstSilence, longestSilence)
	if patienceLeft := l.patience - l.silentFor; patienceLeft > 0 {
		l.allowed = min(l.allowed, max(patienceLeft, firstSilence))
	}
}
