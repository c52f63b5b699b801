package retry

import (
	"context"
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
		response, err = awaitFirstResponse(ctx, r, call, func(*Response) {})
		return err
	})
	return response, err
}

// awaitFirstResponse makes one hedged attempt to get a call's first response. If two
// replicas respond at once, discard is given the value that is not returned.
//
// There may be no heartbeats to tell a slow server from a frozen one, so probes take their
// place. When those too go unanswered for the whole patience, the attempt ends with ErrSilent.
func awaitFirstResponse[T any](
	ctx context.Context, r *Retrier, attempt func(context.Context) (T, error), discard func(T),
) (value T, err error) {
	watchdog := NewWatchdog(ctx)
	defer watchdog.Cancel()

	probesEnded := make(chan struct{})
	firstProbe := time.AfterFunc(probeInterval, func() {
		defer close(probesEnded)
		r.keepProbing(watchdog)
	})
	err = watchdog.Await(r.silenceWhileProbing(), func() (err error) {
		value, err = Hedge(watchdog.Context(), r, answerDelay, attempt, discard)
		return err
	})
	if hasStartedProbing := !firstProbe.Stop(); hasStartedProbing {
		watchdog.Cancel()
		<-probesEnded
	}
	return value, err
}

// silenceWhileProbing returns how long the service may go without answering a probe. Only an unanswered
// probe shows silence, so even the shortest patience lasts until the next probe has had its whole interval.
func (r *Retrier) silenceWhileProbing() time.Duration { return max(r.patience(), 2*probeInterval) }

// keepProbing probes the service once every probeInterval until the watchdog's
// context ends. Each probe that is answered starts the watchdog's time afresh.
func (r *Retrier) keepProbing(watchdog *Watchdog) {
	for watchdog.Context().Err() == nil {
		interval, cancel := context.WithTimeout(watchdog.Context(), probeInterval)
		if r.probe(interval) {
			r.service.hasAnswered.Store(true)
			watchdog.allow(r.silenceWhileProbing())
		}
		<-interval.Done()
		cancel()
	}
}

// probe asks the service for its limits, and reports whether it answers before ctx ends.
// The question is hedged, so that a frozen replica does not hide the one that is working on the call.
func (r *Retrier) probe(ctx context.Context) (isAlive bool) {
	askLimits := func(ctx context.Context) (*pb.GetLimitsResponse, error) {
		return r.service.stub.GetLimits(ctx, &pb.GetLimitsRequest{})
	}
	_, err := Hedge(ctx, r, answerDelay, askLimits, func(*pb.GetLimitsResponse) {})
	switch status.Code(err) {
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled:
		return false
	default:
		return true // Even a refusal is a sign of life.
	}
}
