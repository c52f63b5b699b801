package admission

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallersAreAdmittedInTurnToHalfOfThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, admitted := NewPool(10), make(chan string, 9)
		for _, name := range []string{"a1", "a2", "a3", "a4", "b1", "c1", "b2"} {
			go func() {
				hold := pool.NewHold(name[:1], patientHolder{})
				hold.Admit(t.Context(), 3)
				admitted <- name
				time.Sleep(time.Minute)
				hold.Release()
			}()
			synctest.Wait()
		}
		var order []string
		for waiting := int64(6); waiting >= 0; waiting-- {
			if used, queued := pool.Used(), pool.Queued(); used != 3 || queued != waiting {
				t.Errorf("after %v, %d is in use and %d wait", order, used, queued)
			}
			order = append(order, <-admitted)
			time.Sleep(time.Minute)
			synctest.Wait()
		}
		if want := []string{"a1", "a2", "b1", "c1", "a3", "b2", "a4"}; !slices.Equal(order, want) {
			t.Errorf("got %v, want %v", order, want)
		}
	})
}

func TestAdmittedHoldIsEvictedOnlyOnceItsCallerStalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, start := NewPool(10), time.Now()
		var evicted []string
		stalling := pool.NewHold("a", holder{"admitted", ToSend, start.Add(time.Minute), &evicted})
		stalling.Admit(t.Context(), 99)
		light, lighter := pool.NewHold("b", holder{name: "light", evicted: &evicted}), pool.NewHold("c", patientHolder{})
		light.Resize(4)
		if !lighter.Resize(2) || !slices.Equal(evicted, []string{"light"}) {
			t.Errorf("%v made room", evicted)
		}

		next := pool.NewHold("d", patientHolder{})
		next.Admit(t.Context(), 1)
		if waited := time.Since(start); waited != time.Minute+StallTime || !slices.Equal(evicted, []string{"light", "admitted"}) {
			t.Errorf("%v made room after %v", evicted, waited)
		}
		if stalling.Admit(t.Context(), 1) {
			t.Error("the evicted hold was admitted again")
		}
	})
}

func TestAdmissionTakesRoomFromAHeavierCaller(t *testing.T) {
	pool := NewPool(10)
	var evicted []string
	heavy, asking := pool.NewHold("a", holder{name: "heavy", evicted: &evicted}), pool.NewHold("b", patientHolder{})
	heavy.Resize(10)
	if !asking.Admit(t.Context(), 2) || len(evicted) != 1 {
		t.Errorf("%v made room", evicted)
	}
}

func TestWaiterWhoLeavesLetsTheNextGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(10)
		first, large, small := pool.NewHold("a", patientHolder{}), pool.NewHold("b", patientHolder{}), pool.NewHold("c", patientHolder{})
		first.Admit(t.Context(), 3)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go large.Admit(ctx, 5)
		synctest.Wait()
		start := time.Now()
		if !small.Admit(t.Context(), 2) || time.Since(start) != time.Second || pool.Used() != 5 {
			t.Errorf("after %v, %d is in use", time.Since(start), pool.Used())
		}
	})
}

func TestAdvancesLeaveRoomForSmallerOnes(t *testing.T) {
	pool := NewPool(400)
	var holds [4]Hold
	for i := range holds {
		holds[i] = pool.NewHold("a", patientHolder{})
	}
	granted := []bool{holds[0].Advance(26), holds[0].Advance(25), holds[1].Advance(19), holds[1].Advance(18), holds[2].Advance(14)}
	if want := []bool{false, true, false, true, true}; !slices.Equal(granted, want) {
		t.Errorf("got %v, want %v", granted, want)
	}
	other := pool.NewHold("b", patientHolder{})
	if other.Resize(350) || !other.Resize(343) || holds[3].Advance(1) {
		t.Errorf("%d of 400 is in use", pool.Used())
	}
}
