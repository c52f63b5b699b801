package admission

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// turnsOf runs endless jobs on one processor, and counts the turns that each gets
// of the first 120. The first letter of a job's name is its caller.
func turnsOf(t *testing.T, names string) map[string]int {
	turns := map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(1, 0)
		ctx, cancel := context.WithTimeout(t.Context(), 120*turnTime-1)
		defer cancel()
		var jobs sync.WaitGroup
		for name := range strings.FieldsSeq(names) {
			jobs.Go(func() {
				job := gate.NewJob(name[:1])
				defer job.Pause()
				for job.Run(ctx) == nil && ctx.Err() == nil {
					turns[name]++ // only the job that has the processor gets here
					time.Sleep(turnTime)
				}
			})
			synctest.Wait()
		}
		jobs.Wait()
	})
	return turns
}

func TestCallersShareAProcessorEquallyAndFavourTheirOldestJob(t *testing.T) {
	turns := turnsOf(t, "a1 a2 a3 a4 a5 b1")
	if turns["b1"] < 58 || turns["a1"] < 29 || turns["a5"] < 5 {
		t.Errorf("the turns were %v", turns)
	}
}

// running starts jobs that keep their processors, and returns how many got one.
func running(t *testing.T, gate *Gate, callers ...string) int64 {
	var count atomic.Int64
	for _, caller := range callers {
		go func() {
			if gate.NewJob(caller).Run(t.Context()) == nil {
				count.Add(1)
			}
		}()
		synctest.Wait()
	}
	return count.Load()
}

func TestProcessorIsKeptSpareForQuickCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lately, longAgo := NewGate(3, 0), NewGate(3, 0)
		longAgo.NoteQuickCall()
		time.Sleep(spareTime)
		lately.NoteQuickCall()
		if some, all := running(t, lately, "a", "a", "a"), running(t, longAgo, "a", "a", "a"); some != 2 || all != 3 {
			t.Errorf("%d jobs ran just after a quick call, and %d long after", some, all)
		}
	})
}

// reserving starts a reservation, and returns its job and whether it has been granted yet.
func reserving(ctx context.Context, gate *Gate, caller string, bytes int64) (*Job, func() bool) {
	job, granted := gate.NewJob(caller), new(atomic.Bool)
	go func() { granted.Store(job.Reserve(ctx, bytes) == nil) }()
	synctest.Wait()
	return job, func() bool {
		synctest.Wait()
		return granted.Load()
	}
}

func TestSmallJobsPassALargeOneWithoutStarvingIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(1, 100)
		first, _ := reserving(t.Context(), gate, "a", 50)
		large, largeHasIt := reserving(t.Context(), gate, "a", 80)
		_, smallHasIt := reserving(t.Context(), gate, "b", 15)
		_, secondSmallHasIt := reserving(t.Context(), gate, "c", 15)
		if largeHasIt() || !smallHasIt() || secondSmallHasIt() || !large.HasWaited() {
			t.Errorf("large %v, small %v, second small %v", largeHasIt(), smallHasIt(), secondSmallHasIt())
		}
		first.Unreserve()
		if !largeHasIt() {
			t.Error("the large job waits for those that passed it")
		}
	})
}

func TestTryReservePassesNoJobThatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(1, 100)
		first, _ := reserving(t.Context(), gate, "a", 50)
		if gate.NewJob("b").TryReserve(51) {
			t.Error("it took more than is free")
		}
		reserving(t.Context(), gate, "a", 80)
		if gate.NewJob("b").TryReserve(10) {
			t.Error("it passed a job that waits")
		}
		first.Unreserve()
		if !gate.NewJob("b").TryReserve(20) || gate.Usage().Bytes != 100 {
			t.Errorf("with room for it, the gate has %+v", gate.Usage())
		}
	})
}

func TestJobThatLeavesHoldsNobodyBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(1, 100)
		ctx, leave := context.WithCancel(t.Context())
		reserving(t.Context(), gate, "a", 50)
		reserving(ctx, gate, "a", 100)
		_, hasIt := reserving(t.Context(), gate, "b", 50)
		leave()
		if !hasIt() {
			t.Error("the memory is still kept for a job that has left")
		}
	})
}

func TestGateIsEmptyOnceAllHaveLeft(t *testing.T) {
	gate := NewGate(2, 10)
	var callers sync.WaitGroup
	for _, caller := range []string{"a", "a", "b", "c", "d"} {
		callers.Go(func() {
			for i := range int64(500) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i%50)*time.Microsecond)
				job := gate.NewJob(caller)
				err := job.Reserve(ctx, 1+i%10)
				if err == nil {
					err = job.Run(ctx)
					job.Unreserve()
				}
				job.Pause()
				cancel()
				if err != nil && !errors.Is(err, context.DeadlineExceeded) {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	if gate.running != 0 || gate.freeMemory != 10 || gate.passedMemory != 0 || gate.forMemory.size+gate.forProcessors.size != 0 {
		t.Errorf("%d are running, and %d bytes are free", gate.running, gate.freeMemory)
	}
}
