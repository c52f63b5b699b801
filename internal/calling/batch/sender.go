package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A sender gets a batch's chunks answered, several at once, whatever becomes of the servers. For
// each chunk it borrows a stream from the pool, and after a failure asks again for what is missing.
type sender struct {
	ctx       context.Context
	retrier   *retry.Retrier
	streams   *streamPool
	maxChunks int // maxChunks is how many chunks may be in progress at once.
}

func newSender(ctx context.Context, config Config) *sender {
	s := &sender{
		ctx: ctx, retrier: config.Retrier, streams: newStreamPool(ctx, config.Conn, config.Retrier),
		maxChunks: maxCheapStreams,
	}
	if config.Options.Route {
		s.maxChunks = maxCostlyStreams // Each chunk may bring a full response past the backlog's limit.
	}
	return s
}

// sendAll starts the chunks in order until the batch ends, and then waits for them and their streams to end.
func (s *sender) sendAll(unsent <-chan []*chunk) {
	defer s.streams.waitUntilClosed()
	var sending errgroup.Group
	defer sending.Wait() //nolint:errcheck // Each error goes to the consumer, with its chunk.
	sending.SetLimit(s.maxChunks)
	for {
		select {
		case chunks := <-unsent:
			for _, ch := range chunks {
				sending.Go(func() error { return s.send(ch) })
			}
		case <-s.ctx.Done():
			return
		}
	}
}

// send queues all of a chunk's answers. If it must give up, it fails the chunk, and returns the same error.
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

// A delivery is the state that a sender keeps over its attempts at one chunk. It counts
// the answers that have been queued, so that no attempt asks for any of them again.
type delivery struct {
	*sender
	chunk    *chunk
	answered int
	silence  retry.SilenceLimit
}

// errGaveWay ends a turn that is holding up older chunks, whose answers are needed first. It is not a failure.
var errGaveWay = errors.New("the chunk gave up its stream")

// attempt takes turns on streams until the chunk is answered, or a stream fails.
func (d *delivery) attempt() error {
	for {
		if err := d.takeTurn(); !errors.Is(err, errGaveWay) {
			return err
		}
	}
}

// takeTurn borrows a stream, and asks it for the answers that are still missing.
func (d *delivery) takeTurn() error {
	if d.answered == d.chunk.request.Len() {
		return nil // The last stream failed when only its final, empty response was still to come.
	}
	d.chunk.backlog.waitForRoom(d.ctx, d.chunk)
	st, err := d.streams.acquire(d.chunk.order, d.silence.Allowed(), d.earlyRequest())
	if err == nil {
		err = d.askForMissing(st)
		d.streams.release(d.chunk.order, st, err)
	}
	if errors.Is(err, retry.ErrSilent) {
		d.silence.NoteSilence()
	}
	return retry.CurableIfOverLimit(err)
}

// earlyRequest returns the request for what is missing if it is very small, and otherwise nil. Such a
// request may as well go to a replica that has not yet shown itself alive, which saves a round trip.
func (d *delivery) earlyRequest() *rpc.Frame {
	const maxItems = 16
	request, maxBytes := d.chunk.request, leastLimits.MessageBytes
	if request.Len()-d.answered > maxItems || clientside.BoardBytes(request.Board) > maxBytes {
		return nil
	}
	frame := request.Frame(d.answered)
	defer frame.Reset()
	if len(frame.Bytes()) > maxBytes {
		return nil
	}
	return rpc.FrameOf(slices.Clone(frame.Bytes()))
}

// askForMissing sends the items that have no answer yet, and queues their answers as they come.
func (d *delivery) askForMissing(st *stream) error {
	first, kind := d.answered, d.chunk.request.Kind
	items := d.chunk.request.Len() - first
	request := d.chunk.request.Frame(first)
	defer request.Reset()
	if size := len(request.Bytes()); size > d.chunk.maxBytes {
		d.chunk.put(clientside.Failures(items, boardTooLarge(size, d.chunk.maxBytes)))
		return nil
	}

	requests := []*rpc.Frame{request}
	if st.hasEarlyRequest {
		requests, st.hasEarlyRequest = nil, false
	}
	return st.exchange(d.ctx, requests, d.silence.Allowed(), func(response *rpc.Frame) (more bool, err error) {
		answers, err := clientside.ReadAnswers(response, kind, d.answered-first, items)
		if err != nil {
			return false, err
		}
		return d.accept(answers)
	})
}

// accept queues the answers of one response, and reports whether to wait for another on the same stream.
func (d *delivery) accept(answers *clientside.Answers) (more bool, err error) {
	d.retrier.NoteProgress()
	d.silence.NoteResponse()
	d.streams.adjustLimit(answers)

	// Once the answers are queued they belong to the consumer, so what is needed of them is read first.
	more, count := answers.More, answers.Len()
	if count > 0 {
		d.answered += count
		d.chunk.put(answers)
	}
	if !more {
		return false, nil
	}
	// A chunk gives way only just after an answer, when the server has little work on it to lose.
	if count > 0 && d.streams.mustGiveWay(d.chunk.order) {
		return false, errGaveWay
	}
	d.chunk.backlog.waitForRoom(d.ctx, d.chunk)
	return true, nil
}

// boardTooLarge returns the error of an item whose request is over the server's
// limit. The packer keeps all else within that limit, so the board is to blame.
func boardTooLarge(requestBytes, maxBytes int) *pb.Error {
	return &pb.Error{
		Reason: string(fault.LimitExceeded), Field: "board",
		Message: fmt.Sprintf("makes a request of %d bytes, more than max_message_bytes, %d", requestBytes, maxBytes),
	}
}
