package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/rpc"
)

// A retryPolicy has the time-outs and pauses for trying a call again.
type retryPolicy struct {
	// How long to keep trying while the service shows no sign of life. One that has
	// never answered gets firstPatience: it is more likely a wrong address than an outage.
	patience, firstPatience time.Duration

	// The pause after a failure doubles from the first to the longest.
	firstPause, longestPause time.Duration

	// A stream that hears nothing for silence is given up. Each later attempt allows
	// that much more, up to longestSilence, in case it is the link that is slow.
	silence, longestSilence time.Duration

	// A new stream that has not answered after openingDelay gets a rival, and so
	// does a unary call or a map after answerDelay.
	openingDelay, answerDelay time.Duration

	// A call without heartbeats checks this often that the service is still there.
	probeInterval time.Duration

	// A stream stays on one replica, so it is by replacing each after streamLife that
	// a batch spreads, and finds a replica that returns.
	streamLife time.Duration

	// closingWait is how long a server has to end a stream cleanly.
	closingWait time.Duration
}

var defaultRetryPolicy = retryPolicy{
	patience: DefaultPatience, firstPatience: 2 * time.Second,
	firstPause: 5 * time.Millisecond, longestPause: 500 * time.Millisecond,
	silence: 4 * rpc.HeartbeatInterval, longestSilence: 12 * rpc.HeartbeatInterval,
	openingDelay: 100 * time.Millisecond, answerDelay: 300 * time.Millisecond,
	probeInterval: time.Second,
	streamLife:    500 * time.Millisecond,
	closingWait:   250 * time.Millisecond,
}

func (p retryPolicy) longerSilence(last time.Duration) time.Duration {
	return min(last+p.silence, p.longestSilence)
}

// A retrier applies the policy to one call, whose parts may be tried concurrently.
type retrier struct {
	client *Client
	policy retryPolicy

	mu           sync.Mutex
	lastProgress time.Time
}

func (c *Client) newRetrier(config callConfig) *retrier {
	return &retrier{client: c, policy: config.retry}
}

// noteProgress starts the patience afresh for every part of the call.
func (r *retrier) noteProgress() {
	r.client.hasAnswered.Store(true)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastProgress = time.Now()
}

// do repeats try until it succeeds, it fails in a way that no retry can cure, or
// patience runs out. Its error is the one for the caller.
func (r *retrier) do(ctx context.Context, try func() error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: r.policy.firstPause, MaxInterval: r.policy.longestPause, Multiplier: 2, RandomizationFactor: 0.5}
	var failures failureRun
	for {
		start := time.Now()
		err := try()
		if err == nil || rpc.ReasonOf(err) == rpc.ReasonBusy {
			r.client.hasAnswered.Store(true)
		}
		if err == nil {
			return nil
		}
		if r.hasProgressedSince(start) {
			failures = failureRun{}
			pauses.Reset()
		}
		failures.add(err, start)
		if ctx.Err() != nil || !isCurable(err) || failures.doubtful >= doubtfulTries || r.isOutOfPatience(failures.since) {
			return callError(ctx, err)
		}
		select {
		case <-r.client.lifetime().Done():
			return ErrClosed
		case <-time.After(pauses.NextBackOff()):
		case <-ctx.Done():
			return contextError(ctx)
		}
	}
}

// doubtfulTries is how many doubtful errors in a row end a call, since it may be the request that causes them.
const doubtfulTries = 6

// A failureRun is the attempts that have failed since there was last any progress.
type failureRun struct {
	since    time.Time
	doubtful int // how many of the latest errors were doubtful
}

func (f *failureRun) add(err error, start time.Time) {
	switch {
	case !f.since.IsZero():
	case errors.Is(err, errSilent):
		f.since = start
	default:
		f.since = time.Now()
	}
	if isDoubtful(err) {
		f.doubtful++
	} else {
		f.doubtful = 0
	}
}

func (r *retrier) hasProgressedSince(start time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastProgress.After(start)
}

func (r *retrier) isOutOfPatience(failingSince time.Time) bool {
	patience := r.policy.firstPatience
	if r.client.hasAnswered.Load() {
		patience = r.policy.patience
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return min(time.Since(failingSince), time.Since(r.lastProgress)) >= patience
}

// A curableError is one that another try might cure, though its status does not say so.
type curableError struct{ error }

func (e curableError) Unwrap() error { return e.error }

func (e curableError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// isCurable reports whether the same request might succeed on another try.
func isCurable(err error) bool {
	_, isMarked := errors.AsType[curableError](err)
	switch reason := rpc.ReasonOf(err); {
	case isMarked, reason == rpc.ReasonBusy, reason == rpc.ReasonIdle:
		return true
	case status.Code(err) == codes.Unavailable:
		return !replicas.IsRejected(err)
	default:
		return isDoubtful(err)
	}
}

// isDoubtful reports whether err is one with which a proxy may report a server that went away.
func isDoubtful(err error) bool {
	failure, fromGRPC := status.FromError(err)
	switch failure.Code() {
	case codes.Internal, codes.Unknown, codes.DeadlineExceeded, codes.Canceled, codes.Aborted:
		return fromGRPC && rpc.ReasonOf(err) == "" && !errors.Is(err, ErrClosed)
	default:
		return false
	}
}
