package retry

import (
	"context"
	"time"

	"github.com/knightly/knightly/internal/calling/replicas"
)

// Hedge calls attempt, and if that has not returned after delay, also makes rival attempts on
// other replicas, one at a time. A frozen replica looks like a slow one, and this gets past the
// frozen one without losing the slow one's work.
//
// Hedge returns the outcome of the first attempt, unless a rival succeeds or fails for good before
// it. If two attempts succeed at once, discard is given the value that is not returned.
//
// There are no rivals if r's policy forbids them, or if the server is in this process, where they would only slow it.
func Hedge[T any](
	ctx context.Context, r *Retrier, delay time.Duration, attempt func(context.Context) (T, error), discard func(T),
) (T, error) {
	ctx, cancel := context.WithCancel(replicas.Apart(ctx))
	defer cancel()
	if r.policy.NoHedging || r.service.isInProcess {
		return attempt(ctx)
	}
	rivals := make(chan *outcome[T], 1)
	timer := time.AfterFunc(delay, func() {
		rivals <- runRivals(ctx, delay, attempt)
		cancel()
	})

	value, err := attempt(ctx)
	if timer.Stop() {
		return value, err
	}
	cancel()
	switch rival := <-rivals; {
	case rival == nil:
		return value, err
	case err != nil:
		return rival.value, rival.err
	case rival.err == nil:
		discard(rival.value)
	}
	return value, nil
}

// An outcome is what an attempt returned.
type outcome[T any] struct {
	value T
	err   error
}

// runRivals makes one attempt after another, and allows each more time than the last,
// until one succeeds or fails for good. It returns nil if ctx ends first.
func runRivals[T any](
	ctx context.Context, allowed time.Duration, attempt func(context.Context) (T, error),
) *outcome[T] {
	for ctx.Err() == nil {
		allowed += allowed / 2
		// A timer ends the rival, because a deadline would reach the server, which would log it as a failure.
		rivalCtx, cancel := context.WithCancel(ctx)
		timer := time.AfterFunc(allowed, cancel)
		value, err := attempt(rivalCtx)
		hasFailedForGood := err != nil && rivalCtx.Err() == nil && !isCurable(err)
		isSettled := err == nil || hasFailedForGood
		if !isSettled {
			<-rivalCtx.Done()
		}
		timer.Stop()
		cancel()
		if isSettled {
			return &outcome[T]{value, err}
		}
	}
	return nil
}
