package replicas

import (
	"context"
	"slices"
	"sync"
)

// Apart returns a context whose calls go to different replicas, as far as there are healthy ones.
func Apart(ctx context.Context) context.Context {
	return context.WithValue(ctx, triedKey{}, new(triedSet))
}

type triedKey struct{}

// A triedSet is the replicas that the calls of one context have gone to. A nil one stays empty.
type triedSet struct {
	mu       sync.Mutex
	replicas []*replica
}

func triedBy(ctx context.Context) *triedSet {
	tried, _ := ctx.Value(triedKey{}).(*triedSet)
	return tried
}

func (t *triedSet) add(r *replica) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.replicas = append(t.replicas, r)
}

func (t *triedSet) has(r *replica) bool {
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Contains(t.replicas, r)
}
