package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside/replicas"
)

// A retryPolicy has all the times by which a call outlives its servers.
type retryPolicy struct {
	// How long to keep trying while the service shows no sign of life. One that has
	// never answered gets firstPatience: it is more likely a wrong address than an outage.
	patience, firstPatience time.Duration

	// The pause after a failure doubles from the first to the longest.
	firstPause, longestPause time.Duration

	// A stream that hears nothing for silence is given up. Each later attempt allows
	// that much more, up to longestSilence, in case it is the link that is slow.
	silence, longestSilence time.Duration

	// A new stream that has not answered after openingDelay gets a rival.
	openingDelay time.Duration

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
	openingDelay:  100 * time.Millisecond,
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
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastProgress = time.Now()
}

// do repeats try until it succeeds, it fails in a way that no retry can cure, or
// patience runs out. Its error is the one for the caller.
func (r *retrier) do(ctx context.Context, try func() error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: r.policy.firstPause, MaxInterval: r.policy.longestPause, Multiplier: 2, RandomizationFactor: 0.5}
	var failingSince time.Time
	for {
		start := time.Now()
		err := try()
		if err == nil {
			r.client.hasAnswered.Store(true)
			return nil
		}
		if ctx.Err() != nil || !isCurable(err) {
			return callError(ctx, err)
		}
		if failingSince.IsZero() && errors.Is(err, errSilent) {
			failingSince = start
		} else if failingSince.IsZero() {
			failingSince = time.Now()
		}
		if r.isOutOfPatience(failingSince) {
			return callError(ctx, err)
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-ctx.Done():
			return contextError(ctx)
		}
	}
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

// isCurable reports whether the same request might succeed on another try.
func isCurable(err error) bool {
	failure, fromGRPC := status.FromError(err)
	switch failure.Code() {
	case codes.Unavailable:
		return !replicas.IsRejected(err)
	case codes.ResourceExhausted:
		// Requests fit the limits that were published, so this replica is busy or has lower ones.
		return true
	case codes.Internal, codes.Unknown:
		// This is also how proxies report a server that went away.
		return fromGRPC && rpc.ReasonOf(err) != rpc.ReasonInternal
	case codes.DeadlineExceeded, codes.Canceled, codes.Aborted:
		return true
	default:
		return false
	}
}
