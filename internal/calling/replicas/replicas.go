// Package replicas spreads calls over the servers that some names resolve to.
//
// gRPC's round_robin does that too, but it logs an error for each server that has
// no health service, asks DNS again only after losing a connection, reports one
// server's bad certificate as everyone's, cannot send a second attempt elsewhere,
// and is switched off by any service config of the caller's. So each server gets
// an ordinary connection of its own, and a Set picks among them.
package replicas

import (
	"context"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
)

// A Set is a connection to all the replicas of a service. It does nothing in the
// background but what calls have set off, so an idle one makes no traffic.
type Set struct {
	options []grpc.DialOption
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	names    []*name
	replicas []*replica    // of all the names
	next     int           // the replica whose turn it is
	changed  chan struct{} // closed, and replaced, when a waiting call should look again
}

// New returns the set of the replicas at some gRPC targets. It connects on first use.
func New(targets []string, options []grpc.DialOption) (*Set, error) {
	s := &Set{options: options, changed: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	for _, target := range targets {
		if err := s.addName(target); err != nil {
			_ = s.Close() // it cannot fail
			return nil, err
		}
	}
	return s, nil
}

// Close closes every connection, which ends the calls on it.
func (s *Set) Close() error {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.running.Wait()
	return nil
}

// Lifetime returns a context that Close ends.
func (s *Set) Lifetime() context.Context { return s.ctx }

// Invoke implements grpc.ClientConnInterface.
func (s *Set) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	return s.onReplica(ctx, func(ctx context.Context, conn *grpc.ClientConn) error {
		return conn.Invoke(ctx, method, request, response, options...)
	})
}

// NewStream implements grpc.ClientConnInterface. Its context must end in time, as gRPC also asks.
func (s *Set) NewStream(ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption) (stream grpc.ClientStream, err error) {
	err = s.onReplica(ctx, func(ctx context.Context, conn *grpc.ClientConn) (err error) {
		stream, err = conn.NewStream(ctx, description, method, options...)
		return err
	})
	return stream, err
}

// onReplica makes a call on the best replica.
func (s *Set) onReplica(ctx context.Context, call func(context.Context, *grpc.ClientConn) error) error {
	for {
		r, rank, err := s.pick(ctx)
		if err != nil {
			return err
		}
		if rank != failing {
			return s.judge(r, call(ctx, r.conn))
		}
		// The call gets gRPC's reason at once, unless it is set to wait until its
		// connection is ready. Then it is stopped now and again, to look for a better one.
		callCtx, cancel := context.WithCancel(ctx)
		timer := time.AfterFunc(urgentInterval, cancel)
		err = call(callCtx, r.conn)
		if timer.Stop() {
			if err != nil {
				cancel()
			}
			return s.judge(r, err)
		}
	}
}

// ErrClosed is the error of a call on a Set that has been closed.
var ErrClosed = status.Error(codes.Canceled, "the client is closed")

// pick returns the replica for a call, waiting only while a better one may be about to turn up.
func (s *Set) pick(ctx context.Context) (*replica, rank, error) {
	for {
		r, rank, changed := s.choose(triedBy(ctx))
		if r != nil {
			return r, rank, nil
		}
		select {
		case <-changed:
		case <-s.ctx.Done():
			return nil, failing, ErrClosed
		case <-ctx.Done():
			return nil, failing, status.FromContextError(ctx.Err()).Err()
		}
	}
}

// A rank says how good a replica is for a call. Lower is better.
type rank int

const (
	healthy      rank = iota
	healthyTried      // by another attempt at the same call
	pending           // it is connecting, or its health is not yet known
	unhealthy
	failing // to connect; a call gets the reason at once
)

// choose returns the next of the best replicas, or else a channel on which to wait for one.
func (s *Set) choose(tried *triedSet) (*replica, rank, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return nil, failing, nil
	}
	now := time.Now()
	best, bestRank := -1, failing+1
	for i := range s.replicas {
		place := (s.next + i) % len(s.replicas)
		if rank := s.rankOf(s.replicas[place], tried, now); rank < bestRank {
			best, bestRank = place, rank
		}
	}
	s.refreshNames(now, bestRank >= pending)

	awaitsDNS := bestRank > pending && slices.ContainsFunc(s.names, (*name).isNew)
	if best < 0 || bestRank == pending || awaitsDNS {
		return nil, pending, s.changed
	}
	s.next = best + 1
	tried.add(s.replicas[best])
	return s.replicas[best], bestRank, nil
}

// rankOf also starts the connection or the health check that r is due. It needs s.mu.
func (s *Set) rankOf(r *replica, tried *triedSet, now time.Time) rank {
	if len(s.replicas) == 1 && r.conn.GetState() != connectivity.TransientFailure {
		return healthy // there is no choice to make, and gRPC will connect
	}
	switch r.conn.GetState() {
	case connectivity.Ready:
	case connectivity.TransientFailure, connectivity.Shutdown:
		return failing
	default:
		r.conn.Connect()
		return pending
	}

	s.checkHealthIfDue(r, now)
	switch {
	case r.health == unknown:
		return pending
	case r.health == notServing:
		return unhealthy
	case tried.has(r):
		return healthyTried
	default:
		return healthy
	}
}

// announce wakes the calls that wait in pick. It needs s.mu.
func (s *Set) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}
