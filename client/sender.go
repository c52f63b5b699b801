package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A sender gets a batch's chunks answered, whatever becomes of the servers.
// Solving has no side effects, so it is always safe to ask again.
type sender struct {
	ctx     context.Context
	limits  Limits
	retrier *retrier
	streams *streamPool
}

// newSender asks the service for its limits, which is also the batch's first contact with it.
func newSender(ctx context.Context, c *Client, config callConfig) (*sender, error) {
	s := &sender{ctx: ctx, retrier: c.newRetrier(config)}
	err := s.retrier.do(ctx, func() error {
		const timeout = 2 * time.Second
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		response, err := c.stub.GetLimits(ctx, &pb.GetLimitsRequest{})
		s.limits = limitsOf(response)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.streams = newStreamPool(ctx, c.conn, config.retry)
	return s, nil
}

// close waits for the streams to end. The batch's context must have ended, and every send returned.
func (s *sender) close() { s.streams.close() }

// send queues all of a chunk's answers, or as many as it can get and then its error, which it also returns.
func (s *sender) send(ch *chunk) error {
	d := delivery{sender: s, chunk: ch, silence: s.retrier.policy.silence}
	err := s.retrier.do(s.ctx, d.attempt)
	if err != nil {
		ch.fail(err)
	}
	ch.request.Reset()
	requestPool.Put(ch.request)
	return err
}

// A delivery is the attempts at one chunk.
type delivery struct {
	*sender
	chunk    *chunk
	answered int           // by all the attempts so far
	silence  time.Duration // that the next attempt allows
}

// attempt asks for the answers that are still missing.
func (d *delivery) attempt() error {
	if d.answered == d.chunk.request.Len() {
		return nil // the last stream failed with only its final, empty response to come
	}
	st, err := d.streams.acquire(d.chunk.order, d.silence)
	if err == nil {
		err = d.exchange(st)
		d.streams.release(st, err)
	}
	if errors.Is(err, errSilent) {
		d.silence = d.retrier.policy.longerSilence(d.silence)
	}
	return err
}

func (d *delivery) exchange(st *stream) error {
	first, kind := d.answered, d.chunk.request.Kind
	items := d.chunk.request.Len() - first
	request := d.chunk.request.Frame(first)
	defer request.Reset()
	if size := len(request.Bytes()); size > d.limits.MessageBytes {
		d.chunk.put(clientside.Failures(items, &pb.Error{
			Reason: ReasonLimitExceeded, Field: "board",
			Message: fmt.Sprintf("makes a request of %d bytes, more than max_message_bytes, %d", size, d.limits.MessageBytes),
		}))
		return nil
	}

	return st.exchange(d.ctx, request, d.silence, func(response *rpc.Frame) (more bool, err error) {
		answers, err := clientside.ReadAnswers(response, kind, d.answered-first, items)
		if err != nil {
			return false, err
		}
		d.retrier.noteProgress()
		d.streams.noteResponse(answers)
		more = answers.More
		if answers.Len() > 0 {
			d.answered += answers.Len()
			d.chunk.put(answers)
		}
		return more, nil
	})
}
