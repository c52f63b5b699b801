package admission

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type holder struct {
	name    string
	waits   Wait
	since   time.Time
	evicted *[]string
}

func (h holder) Waiting() (Wait, time.Time) { return h.waits, h.since }

func (h holder) Evict() { *h.evicted = append(*h.evicted, h.name) }

func TestWhoLosesWhenAPoolIsFull(t *testing.T) {
	// The first letter of a holder's name is its caller.
	type held struct {
		name    string
		amount  int64
		waits   Wait
		stalled bool
	}
	for _, test := range []struct {
		name        string
		held        []held
		wanted      held
		wantEvicted []string // nil for a refusal
	}{
		{"a caller alone may have it all", []held{{name: "a1", amount: 4}}, held{name: "a2", amount: 6}, []string{}},
		{"and no more", []held{{name: "a1", amount: 10}}, held{name: "a2", amount: 1}, nil},
		{"more than there is takes it all", nil, held{name: "a1", amount: 99}, []string{}},
		{"the heaviest loses its newest", []held{{name: "a1", amount: 3}, {name: "a2", amount: 3}, {name: "b1", amount: 4}}, held{name: "c1", amount: 1}, []string{"a2"}},
		{"or one that is idle", []held{{"a1", 5, ToSend, true}, {name: "a2", amount: 5}}, held{name: "c1", amount: 1}, []string{"a1"}},
		{"as many go as are needed", []held{{name: "a1", amount: 6}, {name: "a2", amount: 2}, {name: "a3", amount: 2}}, held{name: "b1", amount: 3}, []string{"a3", "a2"}},
		{"the heaviest is refused", []held{{name: "a1", amount: 5}, {name: "b1", amount: 5}}, held{name: "b2", amount: 1}, nil},
		{"an equal keeps its place", []held{{name: "a1", amount: 5}, {name: "b1", amount: 5}}, held{name: "c1", amount: 5}, nil},
		{"unless it is idle", []held{{"a1", 5, ToSend, true}, {name: "b1", amount: 5}}, held{name: "c1", amount: 5}, []string{"a1"}},
		{"one who does not read goes first", []held{{"a1", 1, ToRead, true}, {name: "b1", amount: 9}}, held{name: "c1", amount: 1}, []string{"a1"}},
		{"but not for a moment's pause", []held{{"a1", 1, ToRead, false}, {name: "b1", amount: 9}}, held{name: "c1", amount: 1}, []string{"b1"}},
	} {
		pool, evicted := NewPool(10), []string{}
		take := func(h held) bool {
			since := time.Now().Add(time.Hour)
			if h.stalled {
				since = time.Now().Add(-StallTime)
			}
			hold := pool.NewHold(h.name[:1], holder{h.name, h.waits, since, &evicted})
			return hold.Resize(h.amount)
		}
		for _, h := range test.held {
			take(h)
		}
		if granted := take(test.wanted); granted != (test.wantEvicted != nil) || !slices.Equal(evicted, test.wantEvicted) {
			t.Errorf("%s: granted is %v, and %v were evicted", test.name, granted, evicted)
		}
	}
}

type patientHolder struct{}

func (patientHolder) Waiting() (Wait, time.Time) { return NotWaiting, time.Time{} }

func (patientHolder) Evict() {}

func TestEvictedHoldCannotGrowAgain(t *testing.T) {
	pool := NewPool(10)
	heavy, light := pool.NewHold("heavy", patientHolder{}), pool.NewHold("light", patientHolder{})
	if !heavy.Resize(10) || !light.Resize(1) || heavy.Resize(1) {
		t.Errorf("the heavy caller has %d, and the light one %d", heavy.amount, light.amount)
	}
}

func TestPoolIsEmptyOnceAllHaveLeft(t *testing.T) {
	pool := NewPool(10)
	var callers sync.WaitGroup
	for _, caller := range []string{"a", "a", "b", "c"} {
		callers.Go(func() {
			for i := range int64(1000) {
				hold := pool.NewHold(caller, patientHolder{})
				hold.Resize(i % 5)
				hold.Resize(i % 9)
				hold.Release()
			}
		})
	}
	callers.Wait()
	if pool.used != 0 || len(pool.callers) != 0 || len(pool.holds) != 0 {
		t.Errorf("%d is in use, by %v", pool.used, pool.callers)
	}
}

func TestAwaitWaitsOnlyForRoomThatCanCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(10)
		first, second := pool.NewHold("a", patientHolder{}), pool.NewHold("a", patientHolder{})
		first.Resize(4)
		second.Resize(4)
		granted := make(chan bool)
		go func() { granted <- first.Await(t.Context(), 7) }()
		synctest.Wait()
		if second.Await(t.Context(), 7) {
			t.Error("the second got room that the first holds")
		}
		second.Release()
		if !<-granted {
			t.Error("the first did not get the room that the second left")
		}
	})
}
