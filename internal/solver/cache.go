package solver

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A cache keeps the most recently used values within a number of bytes, and
// lets callers take turns on a key. A caller builds a value itself, under its
// own context, so building stops when nobody is left to want it.
type cache[K comparable, V any] struct {
	mu                  sync.Mutex
	entries             *simplelru.LRU[K, sized[V]]
	free                int64
	turns               map[K]*turn
	capacity, evictions int64

	// onEviction is given each value that goes for want of room. It must not use the cache.
	onEviction func(V)

	hits, misses atomic.Int64 // counted by the callers, who may look more than once for one use
}

// A CacheUsage is how full the cache is, and how it has served so far.
type CacheUsage struct{ Bytes, Hits, Misses, Evictions int64 }

func (c *cache[K, V]) usage() CacheUsage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return CacheUsage{c.capacity - c.free, c.hits.Load(), c.misses.Load(), c.evictions}
}

type sized[V any] struct {
	value V
	bytes int64
}

type turn struct {
	taken   chan struct{}
	callers int
}

// entryBytes allows for the cache's own records.
const entryBytes = 512

func newCache[K comparable, V any](bytes int64) *cache[K, V] {
	c := &cache[K, V]{capacity: bytes, free: bytes, turns: map[K]*turn{}, onEviction: func(V) {}}
	// NewLRU fails only for a size below 1.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, entry sized[V]) { c.free += entry.bytes })
	return c
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.entries.Get(key)
	return entry.value, ok
}

// take removes a value and returns it, so that only one caller can have it.
func (c *cache[K, V]) take(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.entries.Peek(key)
	c.entries.Remove(key)
	return entry.value, ok
}

func (c *cache[K, V]) put(key K, value V, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, sized[V]{value, bytes + entryBytes})
	c.free -= bytes + entryBytes
	for c.free < 0 {
		c.evictions++
		_, oldest, _ := c.entries.RemoveOldest() // The list's own callback adds its bytes to c.free.
		c.onEviction(oldest.value)
	}
}

// lock waits until no other caller holds key. If it may have to wait, it calls queueing first.
func (c *cache[K, V]) lock(ctx context.Context, key K, queueing func() error) (unlock func(), err error) {
	c.mu.Lock()
	t := c.turns[key]
	if t == nil {
		t = &turn{taken: make(chan struct{}, 1)}
		c.turns[key] = t
	}
	t.callers++
	contended := t.callers > 1
	if !contended {
		t.taken <- struct{}{} // now, or a later caller could get in first
	}
	c.mu.Unlock()

	leave := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		t.callers--
		if t.callers == 0 {
			delete(c.turns, key)
		}
	}
	unlock = func() {
		<-t.taken
		leave()
	}
	if !contended {
		return unlock, nil
	}
	if err := queueing(); err != nil {
		leave()
		return nil, err
	}
	select {
	case t.taken <- struct{}{}:
		return unlock, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}
