package client

import (
	"context"
	"time"

	"github.com/knightly/knightly/internal/calling/replicas"
)

// hedge makes an attempt, and if that has not ended after delay also makes
// others beside it, one at a time. It returns the outcome of the first attempt,
// or of another that succeeds or fails for good before it. A frozen replica
// looks like a slow one, and this gets past it without losing a slow one's work.
//
// If two attempts succeed at once, discard is given the value that is not returned.
func hedge[T any](ctx context.Context, delay time.Duration, attempt func(context.Context) (T, error), discard func(T)) (T, error) {
	ctx, cancel := context.WithCancel(replicas.Apart(ctx))
	defer cancel()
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

type outcome[T any] struct {
	value T
	err   error
}

// runRivals makes one attempt after another, each with longer to answer than the
// last, until one settles the matter. It returns nil if ctx ends first.
func runRivals[T any](ctx context.Context, allowed time.Duration, attempt func(context.Context) (T, error)) *outcome[T] {
	for ctx.Err() == nil {
		allowed += allowed / 2
		// A deadline would reach the server, which would log it as a failure.
		rivalCtx, cancel := context.WithCancel(ctx)
		timer := time.AfterFunc(allowed, cancel)
		value, err := attempt(rivalCtx)
		settled := err == nil || rivalCtx.Err() == nil && !isCurable(err)
		if !settled {
			<-rivalCtx.Done()
		}
		timer.Stop()
		cancel()
		if settled {
			return &outcome[T]{value, err}
		}
	}
	return nil
}
