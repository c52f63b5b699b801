package gateway

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/knightly/knightly/internal/daemon/transit"
)

// A link is the two directions of one HTTP request. It bounds the time of each read and write, and tells
// the account when the caller keeps it waiting. One goroutine may read while another writes.
type link struct {
	body     io.Reader
	response http.ResponseWriter
	control  *http.ResponseController
	account  *transit.Account
	idle     time.Duration

	// readTime is how much longer reads may wait in all, if they are timed. The service times a batch itself.
	readTime    time.Duration
	isReadTimed bool
	readErr     error // The first error is final.

	isImpatient bool // A caller who may be sending first has only unreadPatience to take a write.

	isBodyEnded  atomic.Bool
	writtenBytes atomic.Int64

	mu        sync.Mutex
	isWriting bool
	isCutOff  bool      // The request has been evicted.
	isClosed  bool      // The connection may have gone on to another request.
	readSince time.Time // This is when the read in progress began, or zero.
	lingerEnd time.Time // This is set once the body is no longer wanted.
}

// A connection that is closed on a caller who is still sending is reset, and that can destroy the response.
// So what is left of a body is discarded for as long as it keeps coming. One of unknown length may be endless.
const lingerPause, endlessBodyLinger = 500 * time.Millisecond, 5 * time.Second

// Read reads the body.
func (l *link) Read(b []byte) (int, error) {
	if l.readErr != nil {
		return 0, l.readErr
	}
	start := time.Now()
	l.noteRead(start)
	defer l.noteRead(time.Time{})
	l.timeRead(start.Add(l.readTime))
	stopWaiting := l.account.WaitForRequest()
	n, err := l.body.Read(b)
	stopWaiting(n)
	l.readTime -= time.Since(start)
	l.timeRead(time.Time{}) // A deadline that was left would end a call that is slow to answer.
	l.readErr = err
	l.isBodyEnded.Store(errors.Is(err, io.EOF))
	return n, err
}

func (l *link) noteRead(since time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.readSince = since
}

// silence returns how long the read in progress has waited for the caller.
func (l *link) silence() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.readSince.IsZero() {
		return 0
	}
	return time.Since(l.readSince)
}

// timeRead sets the deadline that applies now. Setting one fails only on a closed connection, as will the read.
func (l *link) timeRead(deadline time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch left := time.Until(l.lingerEnd); {
	case l.isClosed:
	case !l.lingerEnd.IsZero():
		_ = l.control.SetReadDeadline(time.Now().Add(min(left, lingerPause)))
	case l.isReadTimed:
		_ = l.control.SetReadDeadline(deadline)
	}
}

// discardBody reads to the end of the body, so that a caller who sends everything first gets to read the response.
func (l *link) discardBody() { _, _ = io.Copy(io.Discard, l) }

// linger says that the body is no longer wanted, and lets reads go on for up to the given time.
func (l *link) linger(longest time.Duration) {
	if l.isBodyEnded.Load() {
		return
	}
	l.mu.Lock()
	l.lingerEnd = time.Now().Add(longest)
	l.mu.Unlock()
	l.timeRead(time.Time{})
}

// mayBeSendingFirst reports whether the caller has more to send, and has not shown that it reads meanwhile.
func (l *link) mayBeSendingFirst() bool {
	return !l.isBodyEnded.Load() && l.writtenBytes.Load() < socketBytes
}

// write gives the caller the idle limit to take b.
func (l *link) write(b []byte) error {
	patience := l.idle
	if l.isImpatient && l.mayBeSendingFirst() {
		patience = min(patience, unreadPatience)
	}
	l.timeWrite(patience)
	defer l.timeWrite(0)
	defer l.account.WaitForReader()()
	if _, err := l.response.Write(b); err != nil {
		return err
	}
	l.writtenBytes.Add(int64(len(b)))
	return l.control.Flush()
}

// lastWords is how long a write may take once its request has been evicted.
const lastWords = 500 * time.Millisecond

// timeWrite sets the time that a write has from now, or with 0 lifts that.
func (l *link) timeWrite(patience time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isWriting = patience > 0
	switch {
	case !l.isWriting:
		_ = l.control.SetWriteDeadline(time.Time{})
	case l.isCutOff:
		_ = l.control.SetWriteDeadline(time.Now().Add(lastWords))
	default:
		_ = l.control.SetWriteDeadline(time.Now().Add(patience))
	}
}

// cutOff soon ends any read or write that the caller keeps waiting.
func (l *link) cutOff() {
	l.linger(endlessBodyLinger)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isCutOff = true
	if l.isWriting {
		_ = l.control.SetWriteDeadline(time.Now().Add(lastWords))
	}
}

// close keeps a late cutOff from touching the connection.
func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isClosed = true
}
