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

// Invoke implements grpc.ClientConnInterface.
func (s *Set) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	r, err := s.pick(ctx)
	if err != nil {
		return err
	}
	return s.judge(r, r.conn.Invoke(ctx, method, request, response, options...))
}

// NewStream implements grpc.ClientConnInterface.
func (s *Set) NewStream(ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	r, err := s.pick(ctx)
	if err != nil {
		return nil, err
	}
	stream, err := r.conn.NewStream(ctx, description, method, options...)
	return stream, s.judge(r, err)
}

// ErrClosed is the error of a call on a Set that has been closed.
var ErrClosed = status.Error(codes.Canceled, "the client is closed")

// pick returns the replica for a call, waiting only while a better one may be about to turn up.
func (s *Set) pick(ctx context.Context) (*replica, error) {
	for {
		r, changed := s.choose(triedBy(ctx))
		if r != nil {
			return r, nil
		}
		select {
		case <-changed:
		case <-s.ctx.Done():
			return nil, ErrClosed
		case <-ctx.Done():
			return nil, status.FromContextError(ctx.Err()).Err()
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
func (s *Set) choose(tried *triedSet) (*replica, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return nil, nil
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
		return nil, s.changed
	}
	s.next = best + 1
	tried.add(s.replicas[best])
	return s.replicas[best], nil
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
