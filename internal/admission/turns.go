package admission

import (
	"context"
	"slices"
	"time"
)

// Some holds can ask before they take, and are sure to end soon if their callers keep up: the memory into which a
// request is read, for one. To evict such a hold would waste its work, and in a crowd of equals none would finish.
// So they are admitted instead. They wait their callers' turns, and have at most half of the pool between them.
//
// Such a hold may not know how much it will need, or may need it only slowly, and to admit each for the most
// would keep others waiting beside empty room. So it may first grow by advances, from another quarter of the pool.

// A grantKind says how a hold got its amount.
type grantKind int

const (
	taken grantKind = iota
	advanced
	admitted

	grantKinds
)

// Advance makes h, which is empty or has had only advances, hold the given amount if there is plenty of room. The more
// it asks for, the more must be left for others. Like an admitted hold, it is evicted only if its caller stalls.
func (h *Hold) Advance(amount int64) bool {
	const roomLeftPerAmount = 3
	p := h.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	more := amount - h.amount
	if h.evicted || p.used+more > p.capacity || p.given[advanced]+more+roomLeftPerAmount*amount > p.capacity/4 {
		return false
	}
	h.grant = advanced
	p.set(h, amount)
	return true
}

// Admit waits for the turn of h's caller, and then makes h, which must be empty, hold the given amount.
// Until it is released, h is evicted only if its caller stalls. Admit fails only if ctx ends, or h has been evicted.
func (h *Hold) Admit(ctx context.Context, amount int64) bool {
	p := h.pool
	p.mu.Lock()
	h.mayBeNext = make(chan struct{}, 1)
	p.queue = append(p.queue, h)
	p.mu.Unlock()
	defer p.leaveQueue(h)

	for !p.isEvicted(h) {
		evicted, isNext, isAdmitted := p.admit(h, min(amount, p.capacity/2))
		for _, victim := range evicted {
			victim.holder.Evict()
		}
		if isAdmitted {
			return true
		}
		// Room comes when others leave, but also as time makes them count as stalled.
		var later <-chan time.Time
		if isNext {
			later = time.After(StallTime / 10)
		}
		select {
		case <-h.mayBeNext:
		case <-later:
		case <-ctx.Done():
			return false
		}
	}
	return false
}

// Queued returns how many holds are waiting in Admit.
func (p *Pool) Queued() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int64(len(p.queue))
}

func (p *Pool) isEvicted(h *Hold) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return h.evicted
}

// admit gives h its amount if it is next, and there is room or that can be made.
func (p *Pool) admit(h *Hold, amount int64) (evicted []*Hold, isNext, isAdmitted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.queue[0] != h {
		return nil, false, false
	}
	for p.given[admitted]+amount > p.capacity/2 {
		victim := p.stalledAdmission()
		if victim == nil {
			return evicted, true, false
		}
		evicted = p.evict(evicted, victim)
	}
	evicted, hasRoom := p.makeRoom(evicted, h, amount)
	if !hasRoom {
		return evicted, true, false
	}
	h.grant = admitted
	p.set(h, amount)
	p.sendToBack(h.caller)
	return evicted, true, true
}

// stalledAdmission needs p.mu, as do sendToBack and wakeNext.
func (p *Pool) stalledAdmission() *Hold {
	for h := range p.holds {
		if h.grant == admitted && h.stall() != NotWaiting {
			return h
		}
	}
	return nil
}

// sendToBack lets every other caller in the queue go before this one.
func (p *Pool) sendToBack(caller string) {
	isOthers := func(h *Hold) bool { return h.caller != caller }
	own := slices.DeleteFunc(slices.Clone(p.queue), isOthers)
	p.queue = append(slices.DeleteFunc(p.queue, func(h *Hold) bool { return !isOthers(h) }), own...)
}

func (p *Pool) wakeNext() {
	if len(p.queue) == 0 {
		return
	}
	select {
	case p.queue[0].mayBeNext <- struct{}{}:
	default:
	}
}

func (p *Pool) leaveQueue(h *Hold) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = slices.DeleteFunc(p.queue, func(other *Hold) bool { return other == h })
	p.wakeNext()
}
