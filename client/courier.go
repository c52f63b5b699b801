package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// A courier gets a batch's requests answered, whatever becomes of the servers.
// Solving has no side effects, so sending a request again is always safe.
type courier struct {
	ctx      context.Context
	client   *Client
	patience time.Duration
	maxBytes int
	lanes    *lanes
	errands  sync.WaitGroup

	mu           sync.Mutex
	failingSince time.Time // zero if a request has been answered since the last failure
}

func newCourier(ctx context.Context, c *Client, patience time.Duration) *courier {
	return &courier{ctx: ctx, client: c, patience: patience, lanes: &lanes{ctx: ctx, conn: c.conn, jobs: make(chan *job)}}
}

// limits makes first contact with the service.
func (c *courier) limits(patience time.Duration) (limits *pb.GetLimitsResponse, err error) {
	const timeout = 2 * time.Second
	err = c.persist(patience, func() error {
		ctx, cancel := context.WithTimeout(c.ctx, timeout)
		defer cancel()
		limits, err = c.client.stub.GetLimits(ctx, &pb.GetLimitsRequest{})
		return err
	})
	c.maxBytes = int(limits.GetMaxMessageBytes())
	return limits, err
}

// deliver fills answers in the background, and then reports to done.
func (c *courier) deliver(p parcel, answers *rpc.Answers, done chan<- error) {
	c.errands.Go(func() {
		defer p.request.Reset()
		if size := len(p.request.Bytes()); size > c.maxBytes {
			answers.Fail(p.items, &pb.Error{
				Reason: string(fault.LimitExceeded), Field: "board",
				Message: fmt.Sprintf("makes a request of %d bytes, more than max_message_bytes, %d", size, c.maxBytes),
			})
			done <- nil
			return
		}
		silence := firstSilence
		done <- c.persist(c.patience, func() error {
			answers.Reset()
			err := c.lanes.exchange(p, answers, silence)
			if errors.Is(err, errSilent) {
				c.failing(time.Now().Add(-silence))
				silence = min(silence+firstSilence, 3*firstSilence) // in case it is the link that is slow
			}
			return err
		})
	})
}

// close waits for the courier's goroutines. Its context must have ended.
func (c *courier) close() {
	c.errands.Wait()
	c.lanes.running.Wait()
}

// persist repeats try until it succeeds, it fails for good, or nothing at all
// has been answered for the length of patience.
func (c *courier) persist(patience time.Duration, try func() error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: 5 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: 500 * time.Millisecond}
	for {
		err := try()
		switch {
		case err == nil:
			c.succeeding()
			return nil
		case c.ctx.Err() != nil:
			return context.Cause(c.ctx)
		case !curable(err):
			return callError(err)
		case status.Code(err) == codes.ResourceExhausted && c.lanes.carrying.Load() > 0:
			// The server is full, but partly of our own work.
		case c.failing(time.Now()) >= patience:
			return err
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-c.ctx.Done():
			return context.Cause(c.ctx)
		}
	}
}

func (c *courier) succeeding() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failingSince = time.Time{}
}

// failing notes a failure that began at the given time, and returns how long failure has lasted.
func (c *courier) failing(since time.Time) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failingSince.IsZero() {
		c.failingSince = since
	}
	return time.Since(c.failingSince)
}

// curable reports whether the same request might succeed on another stream.
func curable(err error) bool {
	failure, fromGRPC := status.FromError(err)
	switch failure.Code() {
	case codes.Unavailable:
		// gRPC gives a rejected certificate no code of its own, and keeps only the text.
		return !strings.Contains(failure.Message(), "tls: ") && !strings.Contains(failure.Message(), "x509: ")
	case codes.ResourceExhausted:
		// Requests fit the limits that were published, so this replica is busy or has lower ones.
		return true
	case codes.Internal, codes.Unknown:
		// This is also how proxies report a server that went away.
		return fromGRPC && !rpc.VerdictOf(err).Bug
	case codes.DeadlineExceeded, codes.Canceled, codes.Aborted:
		return true
	default:
		return false
	}
}
