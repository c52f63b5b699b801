// Package admission shares what a server has among its callers. A caller is any
// name: all that is held under one name counts together.
//
// A Pool is for what a call holds for as long as it likes, such as a stream or the memory of a request.
// When it runs out, the heaviest caller loses, unless the hold has asked first and been admitted. A
// Gate is for the processors and the memory of costly work, for which callers take turns.
package admission

import (
	"context"
	"sync"
	"time"
)

// A Pool shares a capacity. A caller alone may have all of it.
type Pool struct {
	capacity int64

	mu      sync.Mutex
	used    int64
	callers map[string]int64 // how much each holds
	holds   map[*Hold]struct{}
	taken   int64 // holds so far, for telling the newest

	queue []*Hold           // that wait in Admit, in the order of their turns
	given [grantKinds]int64 // the parts of used
}

// NewPool returns an empty pool.
func NewPool(capacity int64) *Pool {
	return &Pool{capacity: capacity, callers: map[string]int64{}, holds: map[*Hold]struct{}{}}
}

// Used returns how much of the pool is held.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// A Holder is whatever holds part of a pool, such as a call.
type Holder interface {
	// Waiting says what the holder needs its caller to do, and since when. It must not use the pool.
	Waiting() (what Wait, since time.Time)
	// Evict makes the holder let go of what it holds, promptly. It must not wait.
	Evict()
}

// A Wait is what a holder needs its caller to do.
type Wait int

// The waits.
const (
	NotWaiting Wait = iota
	ToSend
	ToRead
	ToUse // the holder has no work that could be lost
)

// isExpendable reports whether a holder that is stalled in this way goes first, however little its caller holds.
func (w Wait) isExpendable() bool { return w == ToRead || w == ToUse }

// StallTime is how long a caller may keep a holder waiting before that counts against it.
const StallTime = time.Second

// A Hold is one holder's part of a pool. It starts empty, and must not be copied once it is in use.
type Hold struct {
	pool   *Pool
	caller string
	holder Holder

	// Guarded by the pool's mutex.
	amount   int64
	order    int64
	evicted  bool
	awaiting bool

	grant     grantKind
	mayBeNext chan struct{} // This wakes it in Admit.
}

// stall returns what h's holder has been waiting for, if that is StallTime or more.
func (h *Hold) stall() Wait {
	if what, since := h.holder.Waiting(); time.Since(since) >= StallTime {
		return what
	}
	return NotWaiting
}

// NewHold returns an empty hold.
func (p *Pool) NewHold(caller string, holder Holder) Hold {
	return Hold{pool: p, caller: caller, holder: holder}
}

// Release empties h.
func (h *Hold) Release() { h.Resize(0) }

// Resize makes h hold the given amount, or the whole pool if that is less, and
// reports whether it could. To make room it evicts the holders that are unused or whose
// callers have stopped reading, and then those of callers who hold more than h's would.
func (h *Hold) Resize(amount int64) bool {
	evicted, resized := h.pool.resize(h, min(amount, h.pool.capacity))
	for _, victim := range evicted {
		victim.holder.Evict()
	}
	return resized
}

// Await is Resize, but waits for room until ctx ends. It fails at once where the
// room could never come, because it is held by others that are waiting too.
func (h *Hold) Await(ctx context.Context, amount int64) bool {
	if h.Resize(amount) {
		return true
	}
	h.setAwaiting(true)
	defer h.setAwaiting(false)
	// Room comes when others leave, but also as time makes them count as stalled.
	retries := time.NewTicker(StallTime / 50)
	defer retries.Stop()
	for h.mayYetGet(amount) {
		select {
		case <-retries.C:
		case <-ctx.Done():
			return false
		}
		if h.Resize(amount) {
			return true
		}
	}
	return false
}

func (h *Hold) setAwaiting(awaiting bool) {
	h.pool.mu.Lock()
	defer h.pool.mu.Unlock()
	h.awaiting = awaiting
}

func (h *Hold) mayYetGet(amount int64) bool {
	p := h.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	room := p.capacity
	for other := range p.holds {
		if other.awaiting && other != h {
			room -= other.amount
		}
	}
	return !h.evicted && min(amount, p.capacity) <= room
}

func (p *Pool) resize(h *Hold, amount int64) (evicted []*Hold, resized bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if h.evicted {
		return nil, amount == 0
	}
	evicted, hasRoom := p.makeRoom(nil, h, amount)
	if !hasRoom {
		return evicted, false
	}
	p.set(h, amount)
	h.awaiting = false // now, or another waiter could take this room for one that is never given back
	return evicted, true
}

// makeRoom evicts what must go for h to hold amount, and appends it to
// evicted. It needs p.mu, as do the functions below.
func (p *Pool) makeRoom(evicted []*Hold, h *Hold, amount int64) (_ []*Hold, hasRoom bool) {
	for p.used-h.amount+amount > p.capacity {
		victim := p.victimFor(h, amount)
		if victim == nil {
			return evicted, false
		}
		evicted = p.evict(evicted, victim)
	}
	return evicted, true
}

func (p *Pool) evict(evicted []*Hold, victim *Hold) []*Hold {
	p.set(victim, 0)
	victim.evicted = true
	return append(evicted, victim)
}

func (p *Pool) set(h *Hold, amount int64) {
	p.given[h.grant] += amount - h.amount
	if amount == 0 {
		h.grant = taken
	}
	if amount < h.amount {
		p.wakeNext()
	}
	if h.amount == 0 && amount > 0 {
		p.taken++
		h.order = p.taken
		p.holds[h] = struct{}{}
	}
	if amount == 0 {
		delete(p.holds, h)
	}
	p.used += amount - h.amount
	p.callers[h.caller] += amount - h.amount
	if p.callers[h.caller] == 0 {
		delete(p.callers, h.caller)
	}
	h.amount = amount
}

// victimFor returns the hold that should go so that h can grow to amount, or nil if it is h that should be refused.
func (p *Pool) victimFor(h *Hold, amount int64) *Hold {
	wanted := p.callers[h.caller] - h.amount + amount
	var worst candidate
	for other := range p.holds {
		if other == h {
			continue
		}
		c := candidate{hold: other, callerAmount: p.callers[other.caller], stalled: other.stall()}
		if other.grant != taken && c.stalled == NotWaiting {
			continue
		}
		outweighs := c.callerAmount > wanted || c.callerAmount == wanted && c.stalled == ToSend
		if (outweighs || c.stalled.isExpendable()) && (worst.hold == nil || c.goesBefore(worst)) {
			worst = c
		}
	}
	return worst.hold
}

// A candidate is a hold that could be evicted.
type candidate struct {
	hold         *Hold
	callerAmount int64
	stalled      Wait // what it has been waiting for, if for StallTime or more
}

// goesBefore puts first an expendable hold, then the heaviest caller, and of
// one caller's holds an idle one, or else the newest, which has the least work to lose.
func (c candidate) goesBefore(other candidate) bool {
	switch {
	case c.stalled.isExpendable() != other.stalled.isExpendable():
		return c.stalled.isExpendable()
	case c.callerAmount != other.callerAmount:
		return c.callerAmount > other.callerAmount
	case c.stalled != other.stalled:
		return c.stalled == ToSend
	default:
		return c.hold.order > other.hold.order
	}
}
