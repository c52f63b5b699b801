package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A sender gets a batch's chunks answered, whatever becomes of the servers.
// Solving has no side effects, so it is always safe to ask again.
type sender struct {
	ctx     context.Context
	retrier *retry.Retrier
	streams *streamPool
}

func newSender(ctx context.Context, c *Client, config callConfig) *sender {
	retrier := c.newRetrier(config)
	return &sender{ctx, retrier, newStreamPool(ctx, c.conn, retrier)}
}

// close waits for the streams to end. The batch's context must have ended, and every send returned.
func (s *sender) close() { s.streams.close() }

// send queues all of a chunk's answers, or as many as it can get and then its error, which it also returns.
func (s *sender) send(ch *chunk) error {
	d := delivery{sender: s, chunk: ch, silence: s.retrier.NewSilenceLimit()}
	err := s.retrier.Do(s.ctx, d.attempt)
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
	answered int // by all the attempts so far
	silence  retry.SilenceLimit
}

// attempt takes turns on streams until the chunk is answered, or one fails.
func (d *delivery) attempt() error {
	for {
		if err := d.takeTurn(); !errors.Is(err, errYielded) {
			return err
		}
	}
}

// takeTurn asks for the answers that are still missing.
func (d *delivery) takeTurn() error {
	if d.answered == d.chunk.request.Len() {
		return nil // the last stream failed with only its final, empty response to come
	}
	d.chunk.backlog.waitForRoom(d.ctx, d.chunk)
	st, err := d.streams.acquire(d.chunk.order, d.silence.Allowed(), d.smallRequest())
	if err == nil {
		err = d.exchange(st)
		d.streams.release(d.chunk.order, st, err)
	}
	if errors.Is(err, retry.ErrSilent) {
		d.silence.NoteSilence()
	}
	return retry.CurableIfOverLimit(err)
}

// smallRequest returns the request for what is missing if that is so small that it may as well go
// to a replica that has not yet shown itself alive, which saves a round trip. Otherwise it returns nil.
func (d *delivery) smallRequest() *rpc.Frame {
	const mostItems = 16
	request, mostBytes := d.chunk.request, leastLimits.MessageBytes
	if request.Len()-d.answered > mostItems || clientside.BoardBytes(request.Board) > mostBytes {
		return nil
	}
	frame := request.Frame(d.answered)
	defer frame.Reset()
	if len(frame.Bytes()) > mostBytes {
		return nil
	}
	return rpc.FrameOf(slices.Clone(frame.Bytes()))
}

// errYielded ends a turn that is holding up older chunks, whose answers are needed first.
var errYielded = errors.New("the chunk gave up its stream")

func (d *delivery) exchange(st *stream) error {
	first, kind := d.answered, d.chunk.request.Kind
	items := d.chunk.request.Len() - first
	request := d.chunk.request.Frame(first)
	defer request.Reset()
	if size := len(request.Bytes()); size > d.chunk.maxBytes {
		d.chunk.put(clientside.Failures(items, &pb.Error{
			Reason: ReasonLimitExceeded, Field: "board",
			Message: fmt.Sprintf("makes a request of %d bytes, more than max_message_bytes, %d", size, d.chunk.maxBytes),
		}))
		return nil
	}

	requests := []*rpc.Frame{request}
	if st.hasRequest {
		requests, st.hasRequest = nil, false
	}
	return st.exchange(d.ctx, requests, d.silence.Allowed(), func(response *rpc.Frame) (more bool, err error) {
		answers, err := clientside.ReadAnswers(response, kind, d.answered-first, items)
		if err != nil {
			return false, err
		}
		d.retrier.NoteProgress()
		d.silence.NoteResponse()
		d.streams.noteResponse(answers)
		more, hasAnswers := answers.More, answers.Len() > 0
		if hasAnswers {
			d.answered += answers.Len()
			d.chunk.put(answers)
		}
		// Just after an answer, the server has little work on this chunk to lose.
		if more && hasAnswers && d.streams.mustYield(d.chunk.order) {
			return false, errYielded
		}
		if more {
			d.chunk.backlog.waitForRoom(d.ctx, d.chunk)
		}
		return more, nil
	})
}
