package retry

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// A UnaryMethod is a unary method of a generated stub.
type UnaryMethod[Request, Response any] = func(context.Context, *Request, ...grpc.CallOption) (*Response, error)

// Unary calls a unary method until it succeeds, or r gives up. A slow attempt
// is hedged, and may last for as long as the service shows that it is alive.
func Unary[Request, Response any](
	ctx context.Context, r *Retrier, method UnaryMethod[Request, Response], request *Request,
) (response *Response, err error) {
	call := func(ctx context.Context) (*Response, error) { return method(ctx, request) }
	err = r.Do(ctx, func() (err error) {
		response, err = AttemptWithoutHeartbeats(ctx, r, call, func(*Response) {})
		return err
	})
	return response, err
}

// AttemptWithoutHeartbeats makes one attempt, with rivals on other replicas if it is
// slow, and for as long as the service shows that it is alive. discard is as for hedge.
func AttemptWithoutHeartbeats[T any](ctx context.Context, r *Retrier, attempt func(context.Context) (T, error), discard func(T)) (value T, err error) {
	err = r.watch(ctx, func(ctx context.Context) (err error) {
		value, err = Hedge(ctx, r, answerDelay, attempt, discard)
		return err
	})
	return value, err
}

// watch runs an operation that has no heartbeats, and so cannot tell a slow server
// from a frozen one. If it takes long, watch keeps asking the service for its
// limits. When that too goes unanswered for the whole patience, it ends the
// operation with ErrSilent.
func (r *Retrier) watch(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	start, probed := time.Now(), make(chan struct{})
	timer := time.AfterFunc(probeInterval, func() {
		defer close(probed)
		r.probeWhileAlive(ctx, start)
		cancel(ErrSilent)
	})

	err := operation(ctx)
	if timer.Stop() {
		return err
	}
	cancel(nil)
	<-probed
	if err != nil && errors.Is(context.Cause(ctx), ErrSilent) {
		return ErrSilent
	}
	return err
}

// probeWhileAlive returns when ctx ends, or the service has not answered for the whole patience.
// Only a probe that goes unanswered shows silence, so even the shortest patience waits for one.
func (r *Retrier) probeWhileAlive(ctx context.Context, lastAlive time.Time) {
	for ctx.Err() == nil {
		if r.probe(ctx) {
			lastAlive = time.Now()
		} else if r.isOutOfPatience(lastAlive) {
			return
		}
	}
}

// probe reports whether the service answers within one probeInterval, and takes all of that time.
// It is hedged, so that a frozen replica does not hide the one that is working on the call.
func (r *Retrier) probe(ctx context.Context) (isAlive bool) {
	ctx, cancel := context.WithTimeout(ctx, probeInterval)
	defer cancel()
	askLimits := func(ctx context.Context) (*pb.GetLimitsResponse, error) {
		return r.service.stub.GetLimits(ctx, &pb.GetLimitsRequest{})
	}
	_, err := Hedge(ctx, r, answerDelay, askLimits, func(*pb.GetLimitsResponse) {})
	switch status.Code(err) {
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled:
	default: // Even a refusal is a sign of life.
		isAlive = true
		r.service.hasAnswered.Store(true)
	}
	<-ctx.Done()
	return isAlive
}
