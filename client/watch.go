package client

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// attemptWithoutHeartbeats makes one attempt, with rivals on other replicas if it is
// slow, and for as long as the service shows that it is alive. discard is as for hedge.
func attemptWithoutHeartbeats[T any](ctx context.Context, r *retrier, attempt func(context.Context) (T, error), discard func(T)) (value T, err error) {
	err = r.watch(ctx, func(ctx context.Context) (err error) {
		value, err = hedge(ctx, r.policy.answerDelay, attempt, discard)
		return err
	})
	return value, err
}

// watch runs an operation that has no heartbeats, and so cannot tell a slow server
// from a frozen one. If it takes long, watch keeps asking the service for its
// limits. When that too goes unanswered for the whole patience, it ends the
// operation with errSilent.
func (r *retrier) watch(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	start, probed := time.Now(), make(chan struct{})
	timer := time.AfterFunc(r.policy.probeInterval, func() {
		defer close(probed)
		r.probeWhileAlive(ctx, start)
		cancel(errSilent)
	})

	err := operation(ctx)
	if timer.Stop() {
		return err
	}
	cancel(nil)
	<-probed
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		return errSilent
	}
	return err
}

// probeWhileAlive returns when ctx ends, or the service has not answered for the whole patience.
func (r *retrier) probeWhileAlive(ctx context.Context, lastAlive time.Time) {
	for ctx.Err() == nil && !r.isOutOfPatience(lastAlive) {
		probeCtx, cancel := context.WithTimeout(ctx, r.policy.probeInterval)
		_, err := r.client.stub.GetLimits(probeCtx, &pb.GetLimitsRequest{})
		if code := status.Code(err); code != codes.Unavailable && code != codes.DeadlineExceeded && code != codes.Canceled {
			r.client.hasAnswered.Store(true)
			lastAlive = time.Now().Add(r.policy.probeInterval) // it counts as alive until the next probe
		}
		<-probeCtx.Done()
		cancel()
	}
}
