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
//
// A value may also grow where it is, as a terrain does by its index. Such growth costs far more to
// make again than any other entry, so it goes last. But it leaves an eighth of the cache to the others.
type cache[K, V comparable] struct {
	mu           sync.Mutex
	plain, grown *simplelru.LRU[K, *entry[V]]
	turns        map[K]*turn
	now          moment

	capacity, bytes, evictions int64

	// These are the bytes of the entries that have grown, and the part of those that is growth.
	grownEntryBytes, grownBytes int64

	// onEviction is given each value that goes for want of room. It must not use the cache.
	onEviction func(V)

	hits, misses atomic.Int64 // counted by the callers, who may look more than once for one use
}

// A moment counts the uses of a cache, and so orders them.
type moment int64

// A CacheUsage is how full the cache is, and how it has served so far.
type CacheUsage struct {
	Bytes, Hits, Misses, Evictions int64
	Indexes, IndexBytes            int64 // IndexBytes is part of Bytes.
}

func (c *cache[K, V]) usage() CacheUsage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return CacheUsage{c.bytes, c.hits.Load(), c.misses.Load(), c.evictions, int64(c.grown.Len()), c.grownBytes}
}

type entry[V comparable] struct {
	value             V
	bytes, grownBytes int64 // The first includes the second.
	lastUse           moment
}

type turn struct {
	taken   chan struct{}
	callers int
}

// entryBytes allows for the cache's own records.
const entryBytes = 512

func newCache[K, V comparable](bytes int64) *cache[K, V] {
	c := &cache[K, V]{capacity: bytes, turns: map[K]*turn{}, onEviction: func(V) {}}
	// NewLRU fails only for a size below 1.
	c.plain, _ = simplelru.NewLRU(math.MaxInt, func(_ K, e *entry[V]) { c.bytes -= e.bytes })
	c.grown, _ = simplelru.NewLRU(math.MaxInt, func(_ K, e *entry[V]) {
		c.bytes -= e.bytes
		c.grownEntryBytes -= e.bytes
		c.grownBytes -= e.grownBytes
	})
	return c
}

func (c *cache[K, V]) get(key K) (value V, isKept bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.use(key); e != nil {
		return e.value, true
	}
	return value, false
}

// take removes a value that has not grown and returns it, so that only one caller can have it.
func (c *cache[K, V]) take(key K) (value V, isKept bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, isKept := c.plain.Peek(key)
	if isKept {
		c.plain.Remove(key)
		value = e.value
	}
	return value, isKept
}

// put keeps a value, in place of any that has the key and has not grown.
func (c *cache[K, V]) put(key K, value V, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.plain.Remove(key)
	c.add(key, value, bytes)
}

// putIfAbsent returns the value that has the key, which is the given one if there was none.
func (c *cache[K, V]) putIfAbsent(key K, value V, bytes int64) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.use(key); e != nil {
		return e.value
	}
	c.add(key, value, bytes)
	return value
}

// grow sets how many bytes a kept value has grown by, if there is room. To make room it evicts values that
// have not grown, and those that have but were last used before a given moment. It also returns the present one.
func (c *cache[K, V]) grow(key K, value V, grownBytes int64, idleSince moment) (now moment, isGranted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.use(key)
	if e == nil || e.value != value {
		return c.now, false
	}
	more := grownBytes - e.grownBytes
	for more > c.roomToGrow(e) {
		_, oldest, isAny := c.grown.GetOldest()
		if !isAny || oldest.lastUse >= idleSince {
			return c.now, false
		}
		c.evictOldest(c.grown)
	}
	c.plain.Remove(key)
	c.grown.Remove(key)
	e.bytes, e.grownBytes = e.bytes+more, grownBytes
	c.grown.Add(key, e)
	c.bytes += e.bytes
	c.grownEntryBytes += e.bytes
	c.grownBytes += e.grownBytes
	for c.bytes > c.capacity {
		c.evictOldest(c.plain)
	}
	return c.now, true
}

// roomToGrow returns how much e can grow without evicting a value that has grown. It needs c.mu, as do those below.
func (c *cache[K, V]) roomToGrow(e *entry[V]) int64 {
	room := c.capacity - c.capacity/8 - c.grownEntryBytes
	if e.grownBytes == 0 {
		room -= e.bytes
	}
	return room
}

// use returns a key's entry, or nil, and marks it as the most recently used.
func (c *cache[K, V]) use(key K) *entry[V] {
	e, isKept := c.plain.Get(key)
	if !isKept {
		e, isKept = c.grown.Get(key)
	}
	c.now++
	if isKept {
		e.lastUse = c.now
	}
	return e
}

func (c *cache[K, V]) add(key K, value V, bytes int64) {
	bytes += entryBytes
	if bytes > c.capacity {
		c.evictions++
		c.onEviction(value)
		return
	}
	for c.bytes+bytes > c.capacity {
		if c.plain.Len() > 0 {
			c.evictOldest(c.plain)
		} else {
			c.evictOldest(c.grown)
		}
	}
	c.plain.Add(key, &entry[V]{value: value, bytes: bytes})
	c.bytes += bytes
}

func (c *cache[K, V]) evictOldest(list *simplelru.LRU[K, *entry[V]]) {
	_, oldest, _ := list.RemoveOldest() // The list's own callback takes its bytes off the counts.
	c.evictions++
	c.onEviction(oldest.value)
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
