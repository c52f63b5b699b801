package transit

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/rpc"
)

// An Account is what a gateway's request holds in its caller's name: the place of a call, room to read
// one message, and the responses that it has yet to write. It also knows the gRPC call that relays
// the request, so that whatever ends the one is counted and logged as the end of the other.
type Account struct {
	meter  *Meter
	id     string
	from   net.Addr
	caller string
	evict  func()

	slot, advance, reading, responses admission.Hold

	forRequest, forReader wait
	isReadingAhead        atomic.Bool

	// lag is how far the caller is behind slowestSender. Only the goroutine that reads uses it.
	lag time.Duration

	mu         sync.Mutex
	isRelaying bool
	call       *call // nil until the relayed call has started
	refusal    error
}

// accountHeader names the account of a relayed call.
const accountHeader = "knightly-account"

// accounts is the open accounts, by id.
type accounts struct {
	opened atomic.Int64
	byID   sync.Map
}

// attach tells the account of a relayed call about it.
func (s *accounts) attach(c *call, header metadata.MD) {
	for _, id := range header[accountHeader] {
		if account, isOpen := s.byID.Load(id); isOpen {
			account.(*Account).attach(c)
		}
	}
}

// OpenAccount returns an account to close. ctx is as for a gRPC call. evict must end the request promptly.
func (m *Meter) OpenAccount(ctx context.Context, evict func()) *Account {
	from, _ := peer.FromContext(ctx)
	a := &Account{meter: m, from: from.Addr, caller: m.nameCaller(ctx), evict: evict}
	a.id = strconv.FormatInt(m.accounts.opened.Add(1), 10)
	a.slot = m.calls.NewHold(a.caller, a)
	a.advance = m.bytes.NewHold(a.caller, a)
	a.reading, a.responses = m.bytes.NewHold(a.caller, a), m.bytes.NewHold(a.caller, a)
	m.accounts.byID.Store(a.id, a)
	return a
}

// Close lets go of all that the account holds. Nothing else may be using it.
func (a *Account) Close() {
	a.meter.accounts.byID.Delete(a.id)
	a.slot.Release()
	a.EndReading()
	a.responses.Release()
}

// Waiting implements admission.Holder.
func (a *Account) Waiting() (admission.Wait, time.Time) {
	if a.isReadingAhead.Load() {
		var notWaiting wait
		return waitingFor(&notWaiting, &a.forRequest)
	}
	return waitingFor(&a.forReader, &a.forRequest)
}

// Evict implements admission.Holder.
func (a *Account) Evict() {
	go func() {
		_ = a.Refuse(rpc.ErrEvicted)
		a.evict()
	}()
}

// TakeSlot counts the request as a call, if there is room.
func (a *Account) TakeSlot() error {
	if !a.slot.Resize(1) {
		return a.meter.errTooManyCalls()
	}
	return nil
}

// ReleaseSlot undoes TakeSlot.
func (a *Account) ReleaseSlot() { a.slot.Release() }

// NewJob returns a job that takes the caller's turns at the service's gate.
func (a *Account) NewJob() *admission.Job { return a.meter.gate.NewJob(a.caller) }

// Relay returns the context in which to make the request's gRPC call.
func (a *Account) Relay(ctx context.Context) context.Context {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.isRelaying = true
	return metadata.AppendToOutgoingContext(ctx, accountHeader, a.id)
}

func (a *Account) attach(c *call) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.call = c
	if a.refusal != nil {
		c.refuseUnlessEnded(a.refusal)
	}
}

// Refuse notes why the request must fail, unless that is known already, and returns the reason.
// It ends the relayed call with that, or if there is none has it counted and logged.
func (a *Account) Refuse(err error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refusal != nil {
		return a.refusal
	}
	a.refusal = err
	isCallToCome := a.isRelaying && a.call == nil
	if !isCallToCome && (a.call == nil || !a.call.refuseUnlessEnded(err)) {
		a.meter.Refused(a.from, a.caller, err)
	}
	return err
}

// Outcome returns the request's refusal if it has one, and otherwise err.
func (a *Account) Outcome(err error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return cmp.Or(a.refusal, err)
}

// Advance sets the memory of the start of a message, if there is plenty of room.
func (a *Account) Advance(bytes int64) bool { return a.advance.Advance(bytes) }

// Admit waits for the caller's turn to read the rest of a message into the given memory.
func (a *Account) Admit(ctx context.Context, bytes int64) error {
	if !a.reading.Admit(ctx, bytes) {
		return cmp.Or(ctx.Err(), rpc.ErrEvicted)
	}
	a.lag = 0
	return nil
}

// EndReading undoes Advance and Admit.
func (a *Account) EndReading() {
	a.advance.Release()
	a.reading.Release()
	a.lag = 0
}

// slowestSender is the pace, in bytes a second, that a caller must keep
// up for its room to be safe from others who wait.
const slowestSender = 64 << 10

// WaitForRequest says that the caller has yet to send, until stop is told how many bytes it sent.
// A caller who trickles never keeps one read waiting for long, so the time that it loses adds up.
func (a *Account) WaitForRequest() (stop func(bytes int)) {
	since := time.Now().Add(-a.lag)
	a.forRequest.beginAt(since)
	return func(bytes int) {
		a.forRequest.end()
		a.lag = max(0, time.Since(since)-time.Duration(bytes)*time.Second/slowestSender)
	}
}

// WaitForReader says that the caller has yet to read, until stop is called.
func (a *Account) WaitForReader() (stop func()) {
	a.forReader.begin()
	return a.forReader.end
}

// SetReadingAhead says whether the caller may still be sending before it reads. Meanwhile that is not held against it.
func (a *Account) SetReadingAhead(isReadingAhead bool) { a.isReadingAhead.Store(isReadingAhead) }

// IsRoomScarce reports whether responses that need not be kept would soon take room that others need.
func (a *Account) IsRoomScarce() bool { return a.meter.bytes.Used() > a.meter.limits.Bytes/4*3 }

// ChargeResponses sets the memory of the responses in hand. It fails if that is more than the caller's share.
func (a *Account) ChargeResponses(bytes int64) error {
	if bytes <= freeBytes {
		bytes = 0
	}
	if !a.responses.Resize(bytes) {
		return errNoRoom
	}
	return nil
}
