package gateway

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// A backlog is a batch's responses that have yet to be written. Many HTTP clients send their whole body before
// they read anything, and would wait for ever on a server that waits for them to read. So while a body is still
// coming, its responses are kept, up to a limit. They are kept as protobuf, which is several times smaller than JSON.
type backlog struct {
	link    *link
	account *transit.Account
	limit   int64

	// Go's HTTP/2 server queues a stream's window updates behind its data. So once a write waits for the caller
	// to read, the caller cannot send. If it may be one that sends first, responses are held back until it has.
	holdsBack bool

	mu        sync.Mutex
	responses [][]byte // The first is being written.
	bytes     int64
	end       error // why no more will come, which is io.EOF if all is well

	grown, shrunk chan struct{} // Each has an element after such a change.
}

const (
	// responseOverhead is charged for each response, so that a flood of empty ones counts too.
	responseOverhead = 64

	// unreadPatience is how long a full backlog waits for a caller who has not shown that it reads while it sends.
	unreadPatience = 10 * time.Second

	// longestSilence is how long a caller may send nothing before its responses are no longer held back.
	longestSilence = 500 * time.Millisecond

	// leastWindowBytes can be written to any HTTP/2 caller without a wait.
	leastWindowBytes = 32 << 10

	// socketBytes is more than a connection's buffers take. A caller who has been sent that much has read some.
	socketBytes = 20 << 20
)

func newBacklog(r *http.Request, l *link, limit int64) *backlog {
	// A caller who sends first knows its body's length, and asks for no signs of life.
	wantsSigns := r.Header.Get(rpc.HeartbeatHeader)+r.Header.Get(rpc.ProgressHeader) != ""
	return &backlog{
		link: l, account: l.account, limit: limit, holdsBack: r.ProtoMajor > 1 && r.ContentLength > 0 && !wantsSigns,
		grown: make(chan struct{}, 1), shrunk: make(chan struct{}, 1),
	}
}

func signal(changed chan<- struct{}) {
	select {
	case changed <- struct{}{}:
	default:
	}
}

// waitForRoom returns nil when another response may be added.
func (b *backlog) waitForRoom(ctx context.Context) error {
	for !b.hasRoom() {
		b.account.SetReadingAhead(false)
		signal(b.grown) // The writer may be holding back until the body ends.
		written := b.link.writtenBytes.Load()
		select {
		case <-b.shrunk:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(unreadPatience):
			if b.link.writtenBytes.Load() == written && b.link.mayBeSendingFirst() {
				return fault.New(fault.LimitExceeded, "",
					"more than %d bytes of answers wait unread; read while you send, or send fewer chunks in one call",
					b.limit)
			}
		}
	}
	b.account.SetReadingAhead(!b.link.isBodyEnded.Load())
	return nil
}

func (b *backlog) hasRoom() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes == 0 || b.bytes < b.limit && !b.link.isBodyEnded.Load()
}

// add fails if the response takes more than the caller's share.
func (b *backlog) add(response []byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	bytes := b.bytes + int64(len(response)) + responseOverhead
	if err := b.account.ChargeResponses(bytes); err != nil {
		return err
	}
	b.responses, b.bytes = append(b.responses, response), bytes
	signal(b.grown)
	return nil
}

// close says why no more responses will come.
func (b *backlog) close(reason error) {
	b.account.SetReadingAhead(false)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.end = reason
	signal(b.grown)
}

// first waits for a response, which stays in the backlog until
// removeFirst. After the last it returns the reason for the end.
func (b *backlog) first() ([]byte, error) {
	for {
		var later <-chan time.Time
		switch response, hasAny, end := b.peek(); {
		case hasAny && !b.wouldBlockCaller(response):
			return response, nil
		case hasAny && b.mustStopHoldingBack():
			b.holdsBack, b.link.isImpatient = false, true
			return response, nil
		case hasAny:
			later = time.After(longestSilence / 4)
		case end != nil:
			return nil, end
		}
		select {
		case <-b.grown:
		case <-later:
		}
	}
}

func (b *backlog) peek() (response []byte, hasAny bool, end error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.responses) == 0 {
		return nil, false, b.end
	}
	return b.responses[0], true, b.end
}

// wouldBlockCaller reports whether to write a response could keep a caller who sends first from sending the rest.
func (b *backlog) wouldBlockCaller(response []byte) bool {
	const mostTextPerByte = 16
	fitsAnyWindow := b.link.writtenBytes.Load()+mostTextPerByte*int64(len(response)) <= leastWindowBytes
	return b.holdsBack && !fitsAnyWindow && !b.link.isBodyEnded.Load()
}

// mustStopHoldingBack reports whether the call has ended, there is no
// room to hold more, or the caller seems to be waiting for its answers.
func (b *backlog) mustStopHoldingBack() bool {
	_, _, end := b.peek()
	return end != nil || !b.hasRoom() || b.account.IsRoomScarce() || b.link.silence() >= longestSilence
}

// removeFirst fails if the backlog has been evicted.
func (b *backlog) removeFirst() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bytes -= int64(len(b.responses[0])) + responseOverhead
	b.responses[0], b.responses = nil, b.responses[1:]
	signal(b.shrunk)
	return b.account.ChargeResponses(b.bytes)
}
