package replicas

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

const (
	// While calls are being made, a replica is checked every healthInterval, and has that long to answer.
	healthInterval = time.Second

	// recoveryInterval replaces healthInterval for a replica that failed its last check.
	recoveryInterval = healthInterval / 4
)

// A healthStatus is the outcome of a replica's last check.
type healthStatus int

const (
	notChecked healthStatus = iota
	serving
	notServing      // it said so, or it did not answer
	noHealthService // it counts as serving, and is not asked again
)

// checkHealthIfDue starts a check of r if one is due. The caller holds p.mu.
//
// The replicas are polled because gRPC's own health stream does not notice a frozen
// server, and the pings that would notice one make a stock server drop the connection.
func (p *policy) checkHealthIfDue(conn *Conn, r *replica, now time.Time) {
	if r.isBeingChecked || r.health == noHealthService || now.Before(r.nextCheck) {
		return
	}
	r.isBeingChecked = true
	conn.tasks.start(func(ctx context.Context) {
		health, interval := askHealth(ctx, conn, r), healthInterval
		if health == notServing {
			interval = recoveryInterval
		}

		p.mu.Lock()
		defer p.mu.Unlock()
		r.health, r.isBeingChecked, r.nextCheck = health, false, time.Now().Add(interval)
		p.wakeWaitingCalls()
	})
}

// askHealth makes an ordinary call on conn, so that the caller's interceptors and credentials apply to it.
func askHealth(ctx context.Context, conn *Conn, r *replica) healthStatus {
	ctx, cancel := context.WithTimeout(ctx, healthInterval)
	defer cancel()
	check := &call{conn: conn, checked: r}
	response, err := healthpb.NewHealthClient(conn.channel).Check(check.attachTo(ctx), &healthpb.HealthCheckRequest{})
	if response.GetStatus() == healthpb.HealthCheckResponse_SERVING {
		return serving
	}
	switch status.Code(err) {
	case codes.OK, codes.DeadlineExceeded, codes.Unavailable:
		return notServing
	case codes.Unimplemented, codes.NotFound, codes.Unauthenticated, codes.PermissionDenied:
		return noHealthService
	default:
		return serving // The error may pass, as a rate limit's does, so the replica is asked again.
	}
}
