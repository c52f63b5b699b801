package retry

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/rpc"
)

// A Service is what all the calls of one client share: a way to probe the service
// for a sign of life, and the knowledge of whether it has ever given one.
type Service struct {
	stub        pb.SolverServiceClient
	isInProcess bool
	hasAnswered atomic.Bool
}

// NewService returns the service at the other end of conn.
func NewService(conn grpc.ClientConnInterface) *Service {
	return &Service{stub: pb.NewSolverServiceClient(conn), isInProcess: rpc.IsInProcess(conn)}
}

// A Retrier repeats the failed attempts of one call, for as long as its policy allows.
//
// A call may have several parts that are tried at once, as the chunks of a batch
// are. They share a Retrier, so that progress on any of them keeps them all trying.
type Retrier struct {
	lifetime context.Context
	service  *Service
	policy   Policy

	mu           sync.Mutex
	lastProgress time.Time
}

// New returns a Retrier for one call. The context lifetime ends when the client is closed.
func New(lifetime context.Context, service *Service, policy Policy) *Retrier {
	return &Retrier{lifetime: lifetime, service: service, policy: policy}
}

// Lifetime returns the context that ends when the client is closed.
func (r *Retrier) Lifetime() context.Context { return r.lifetime }

// ServiceHasAnswered reports whether the service has ever answered this call, or another of the same client.
func (r *Retrier) ServiceHasAnswered() bool { return r.service.hasAnswered.Load() }

// NoteProgress starts the patience afresh for every part of the call.
func (r *Retrier) NoteProgress() {
	r.service.hasAnswered.Store(true)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastProgress = time.Now()
}

// Do repeats attempt until it succeeds, it fails in a way that no retry can cure, or the patience runs out.
// If ctx ends the call, the error is that of [ContextError].
func (r *Retrier) Do(ctx context.Context, attempt func() error) error {
	pauses := backoff.ExponentialBackOff{
		InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.5,
	}
	var failures failureRun
	for {
		start := time.Now()
		err := attempt()
		if err == nil || rpc.ReasonOf(err) == rpc.ReasonBusy {
			r.service.hasAnswered.Store(true)
		}
		if err == nil {
			return nil
		}
		if r.hasProgressedSince(start) {
			failures = failureRun{}
			pauses.Reset()
		}
		failures.add(err, start)

		isHopeless := !isCurable(err) || failures.doubtful >= maxDoubtfulErrors
		if isHopeless || ctx.Err() != nil || r.isOutOfPatience(failures.since) {
			return finalError(ctx, err)
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-r.lifetime.Done():
			return replicas.ErrClosed
		case <-ctx.Done():
			return ContextError(ctx)
		}
	}
}

func (r *Retrier) hasProgressedSince(start time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastProgress.After(start)
}

// patience returns whichever of the policy's two patiences now applies.
func (r *Retrier) patience() time.Duration {
	if r.ServiceHasAnswered() {
		return r.policy.Patience
	}
	return r.policy.FirstPatience
}

func (r *Retrier) isOutOfPatience(failingSince time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return min(time.Since(failingSince), time.Since(r.lastProgress)) >= r.patience()
}

// A failureRun describes the attempts that have failed since the call last made progress.
type failureRun struct {
	since    time.Time // since is when the trouble began.
	doubtful int       // doubtful counts the doubtful errors at the end of the run.
}

// add records the error of an attempt that began at start.
func (f *failureRun) add(err error, start time.Time) {
	if f.since.IsZero() {
		f.since = time.Now()
		if errors.Is(err, ErrSilent) {
			f.since = start // The time spent waiting in silence counts against the patience.
		}
	}
	if isDoubtful(err) {
		f.doubtful++
	} else {
		f.doubtful = 0
	}
}
