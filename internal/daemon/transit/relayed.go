package transit

import (
	"context"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc/peer"

	"github.com/knightly/knightly/internal/solver/admission"
)

// This file is for a gateway, which takes callers' connections and relays their calls to the server in memory.

// Relayed returns a connection for the server to accept in a caller's name. The gateway
// must have secured the caller's own, and had it counted.
func Relayed(pipe net.Conn, caller *peer.Peer) net.Conn { return relayed{pipe, caller} }

type relayed struct {
	net.Conn
	caller *peer.Peer
}

func (r relayed) RemoteAddr() net.Addr { return r.caller.Addr }

// A Counted is a gateway's connection, which may be closed to make room for another.
type Counted struct{ conn *conn }

// Count counts a connection until Release, if there is room. It counts as three, with the two ends of its relay.
func (m *Meter) Count(raw net.Conn) (_ *Counted, hasRoom bool) {
	c := newConn(m, raw)
	return &Counted{c}, c.admit(3) == nil
}

// SetInUse says whether the connection has a request in progress.
func (c *Counted) SetInUse(inUse bool) {
	if inUse {
		c.conn.idle.end()
	} else {
		c.conn.idle.begin()
	}
}

// Release stops counting the connection.
func (c *Counted) Release() { c.conn.hold.Release() }

// An Account is what a gateway's request holds in its caller's name: the place of a
// call until it has made one, and the memory of its messages.
type Account struct {
	slot, memory          admission.Hold
	evict                 func()
	forRequest, forReader wait

	mu                          sync.Mutex
	requestBytes, responseBytes int64
	charged                     int64
	isClosed                    bool
}

// OpenAccount returns an account to close, even with an error. ctx is as for a gRPC call. evict must end the request promptly.
func (m *Meter) OpenAccount(ctx context.Context, evict func()) (*Account, error) {
	a, caller := &Account{evict: evict}, m.nameCaller(ctx)
	a.slot, a.memory = m.calls.NewHold(caller, a), m.bytes.NewHold(caller, a)
	if !a.slot.Resize(1) {
		return a, m.errTooManyCalls()
	}
	return a, nil
}

// Waiting implements admission.Holder.
func (a *Account) Waiting() (admission.Wait, time.Time) {
	return waitingFor(&a.forReader, &a.forRequest)
}

// Evict implements admission.Holder.
func (a *Account) Evict() { go a.evict() }

// HandOver gives up the place of a call, because the call itself is about to take one.
func (a *Account) HandOver() { a.slot.Release() }

// WaitForRequest says that the caller has yet to send, until stop is called.
func (a *Account) WaitForRequest() (stop func()) {
	a.forRequest.begin()
	return a.forRequest.end
}

// WaitForReader says that the caller has yet to read, until stop is called.
func (a *Account) WaitForReader() (stop func()) {
	a.forReader.begin()
	return a.forReader.end
}

// ChargeRequest sets the memory of the request in hand. It fails if that is more than the caller's share.
func (a *Account) ChargeRequest(bytes int64) error { return a.charge(&a.requestBytes, bytes) }

// ChargeResponse is ChargeRequest for the response in hand.
func (a *Account) ChargeResponse(bytes int64) error { return a.charge(&a.responseBytes, bytes) }

func (a *Account) charge(part *int64, bytes int64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	*part = bytes
	total := a.requestBytes + a.responseBytes
	if total <= freeBytes {
		total = 0
	}
	if a.isClosed || total == a.charged {
		return nil
	}
	if !a.memory.Resize(total) {
		return errNoRoom
	}
	a.charged = total
	return nil
}

// Close lets go of all that the account holds.
func (a *Account) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.isClosed = true
	a.slot.Release()
	a.memory.Release()
}
