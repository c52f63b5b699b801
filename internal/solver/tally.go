package solver

import (
	"hash/maphash"
	"sync"
)

// A tally adds up the work that recent queries have done from or to each square, so that a
// busy square gets a search that they can share. It forgets a key when another takes its slot.
type tally struct {
	seed  maphash.Seed
	mu    sync.Mutex
	slots [4096]struct {
		hash   uint64
		probes int64
	}
}

// add adds probes to each key's sum, and returns the sums.
func (t *tally) add(keys [2]workKey, probes int64) (sums [2]int64) {
	hashes := [2]uint64{maphash.Comparable(t.seed, keys[0]), maphash.Comparable(t.seed, keys[1])}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, hash := range hashes {
		slot := &t.slots[hash%uint64(len(t.slots))]
		if slot.hash != hash {
			slot.hash, slot.probes = hash, 0
		}
		slot.probes += probes
		sums[i] = slot.probes
	}
	return sums
}
