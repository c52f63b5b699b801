package replicas

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

// A replica is the connection to one server. Its Set's mutex guards what changes.
type replica struct {
	address string // as DNS gave it; empty if conn has the name itself
	conn    *grpc.ClientConn
	close   context.CancelFunc

	health    health
	nextCheck time.Time // far off while a check is in progress, or if the server has no health service
	rejection error     // why its TLS handshake failed, if it did at the last call
}

type health int

const (
	unknown health = iota
	serving
	notServing // or not answering
)

// newReplica returns a replica whose connection lasts until it or the set is closed.
func (s *Set) newReplica(address, target string, options ...grpc.DialOption) (*replica, error) {
	conn, err := grpc.NewClient(target, slices.Concat(options, s.options)...)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.running.Go(func() {
		defer conn.Close()
		for ctx.Err() == nil {
			state := conn.GetState()
			s.mu.Lock()
			s.announce()
			s.mu.Unlock()
			conn.WaitForStateChange(ctx, state)
		}
	})
	return &replica{address: address, conn: conn, close: cancel}, nil
}

// healthInterval is how often a replica is checked while calls are being made, and how long it has to answer.
const healthInterval = time.Second

// checkHealthIfDue needs s.mu. A check also finds a frozen server, with none of
// the pings for which a stock gRPC server drops a connection.
func (s *Set) checkHealthIfDue(r *replica, now time.Time) {
	const never = 100 * 365 * 24 * time.Hour
	if now.Before(r.nextCheck) {
		return
	}
	r.nextCheck = now.Add(never)
	s.running.Go(func() {
		ctx, cancel := context.WithTimeout(s.ctx, healthInterval)
		defer cancel()
		response, err := healthpb.NewHealthClient(r.conn).Check(ctx, &healthpb.HealthCheckRequest{})

		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.announce()
		switch code := status.Code(err); {
		case response.GetStatus() == healthpb.HealthCheckResponse_SERVING:
			r.health, r.nextCheck = serving, time.Now().Add(healthInterval)
		case code == codes.OK, code == codes.DeadlineExceeded, code == codes.Unavailable:
			r.health, r.nextCheck = notServing, time.Now().Add(healthInterval/4)
		default:
			r.health = serving // it has no health service for us, so it is not asked again
		}
	})
}

// IsRejected reports whether err says that the TLS handshake fails with every replica, which no retry can cure.
func IsRejected(err error) bool {
	_, partial := errors.AsType[partialRejectionError](err)
	return !partial && isHandshakeFailure(err)
}

// isHandshakeFailure goes by the text, because gRPC gives a rejected certificate no code of its own.
func isHandshakeFailure(err error) bool {
	if status.Code(err) != codes.Unavailable {
		return false
	}
	message := status.Convert(err).Message()
	return strings.Contains(message, "tls: ") || strings.Contains(message, "x509: ")
}

// A partialRejectionError is one replica's failed handshake, while another may only be restarting.
type partialRejectionError struct{ error }

func (e partialRejectionError) Unwrap() error { return e.error }

func (e partialRejectionError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// judge returns the error to report for a call to r that ended with err. While
// no replica can be reached, a failed handshake is the most useful one to show.
func (s *Set) judge(r *replica, err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && s.ctx.Err() != nil {
		return ErrClosed
	}
	r.rejection = nil
	if isHandshakeFailure(err) {
		r.rejection = err
	}
	if status.Code(err) != codes.Unavailable {
		return err
	}
	rejected := slices.IndexFunc(s.replicas, func(r *replica) bool { return r.rejection != nil })
	if rejected >= 0 && slices.ContainsFunc(s.replicas, func(r *replica) bool { return r.rejection == nil }) {
		return partialRejectionError{s.replicas[rejected].rejection}
	}
	return err
}
