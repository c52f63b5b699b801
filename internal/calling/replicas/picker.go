package replicas

import (
	"slices"
	"time"

	"google.golang.org/grpc/balancer"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
)

// A rank says how good a replica is for a call. Lower is better.
type rank int

const (
	healthy      rank = iota
	healthyTried      // another attempt at the same call has gone to it
	pending           // it is being resolved, connected to or checked, and is worth waiting for
	unhealthy         // it gets calls only if there is nothing better
	unreachable       // its last attempt to connect failed
)

// Pick implements balancer.Picker. Of the replicas with the best rank, it takes the one that
// has gone longest without a call. It also starts the connections, health checks and lookups that are due.
func (p *policy) Pick(info balancer.PickInfo) (balancer.PickResult, error) {
	current, tried, now := callOf(info.Ctx), triedBy(info.Ctx), time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if current != nil && current.checked != nil {
		return pickForHealthCheck(current.checked, info)
	}

	var best *replica
	bestRank := unreachable
	for _, r := range p.replicas {
		rank := p.rankOf(r, current, tried, now)
		if best == nil || rank < bestRank || (rank == bestRank && r.lastPick < best.lastPick) {
			best, bestRank = r, rank
		}
	}
	isUrgent := bestRank >= pending
	if isUrgent {
		p.wakeWaitingCallsSoon()
	}
	if current != nil {
		current.conn.dns.refresh(now, isUrgent)
		current.isRejected.Store(bestRank == unreachable && p.areAllRejected(info))
	}

	switch bestRank {
	case pending:
		return balancer.PickResult{}, balancer.ErrNoSubConnAvailable
	case unreachable:
		return balancer.PickResult{}, p.mostUsefulError(info)
	default:
		p.picks++
		best.lastPick = p.picks
		tried.add(best)
		return best.connection.State.Picker.Pick(info)
	}
}

func pickForHealthCheck(r *replica, info balancer.PickInfo) (balancer.PickResult, error) {
	if r.connection.State.ConnectivityState != connectivity.Ready {
		// An error with a status ends even a call that is set to wait for a connection.
		return balancer.PickResult{}, status.Error(codes.Unavailable, "the replica is not connected")
	}
	return r.connection.State.Picker.Pick(info)
}

// rankOf also starts the connection or the health check that r is due. The caller holds p.mu.
func (p *policy) rankOf(r *replica, current *call, tried *triedSet, now time.Time) rank {
	switch r.connection.State.ConnectivityState {
	case connectivity.Ready:
	case connectivity.Idle:
		r.connection.ExitIdle()
		return pending
	case connectivity.Connecting:
		return pending
	default:
		return unreachable
	}

	// A lone replica gets the call whatever its health, and a check can be made only through a Conn.
	if len(p.replicas) == 1 || current == nil {
		return healthy
	}
	p.checkHealthIfDue(current.conn, r, now)
	switch {
	case r.health == notChecked:
		return pending
	case r.health == notServing:
		return unhealthy
	case tried.has(r):
		return healthyTried
	default:
		return healthy
	}
}

// connectionError returns why an unreachable replica's last attempt to connect failed.
func (r *replica) connectionError(info balancer.PickInfo) error {
	_, err := r.connection.State.Picker.Pick(info)
	return err
}

// areAllRejected reports whether TLS is what makes every replica unreachable. The caller holds p.mu.
func (p *policy) areAllRejected(info balancer.PickInfo) bool {
	mayRecover := func(r *replica) bool { return !isHandshakeFailure(r.connectionError(info)) }
	return len(p.replicas) > 0 && !slices.ContainsFunc(p.replicas, mayRecover)
}

// mostUsefulError returns the error for a call when every replica is unreachable.
// It prefers a failed handshake, since that needs someone's attention. The caller holds p.mu.
func (p *policy) mostUsefulError(info balancer.PickInfo) error {
	err := p.resolverErr
	for _, r := range p.replicas {
		err = r.connectionError(info)
		if isHandshakeFailure(err) {
			break
		}
	}
	return err
}
