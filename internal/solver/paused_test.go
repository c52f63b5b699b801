package solver

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// These tests run in bubbles, which fail if a build's goroutine is left behind.

// slowQuery needs a table that takes more than the medium budget.
func slowQuery() *chess.Question {
	return query(chesstest.Named("(14,13)"), infinite, at(0, 0), at(1000, 1))
}

// A countingContext stands for a deadline. A build asks for its error at each
// checkpoint, and it ends once it has been asked more often than is allowed.
type countingContext struct {
	context.Context
	asked, allowed int
}

func (c *countingContext) Err() error {
	c.asked++
	if c.asked > c.allowed {
		return context.DeadlineExceeded
	}
	return nil
}

// askFor lets a caller work on q for the given number of checkpoints, and returns how many it used.
func askFor(t *testing.T, s *Solver, caller string, q *chess.Question, checkpoints int) (used int, isAnswered bool) {
	t.Helper()
	ctx := &countingContext{Context: t.Context(), allowed: checkpoints}
	_, err := s.Session(Caller{Name: caller}).Solve(ctx, q, chess.Options{})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	return ctx.asked, err == nil
}

// wholeCost returns the checkpoints that q takes on a new solver.
var wholeCost = sync.OnceValue(func() int {
	ctx := &countingContext{Context: context.Background(), allowed: 1 << 30}
	_, _ = New(testShare).Session(Caller{}).Solve(ctx, slowQuery(), chess.Options{})
	return ctx.asked
})

// mostOfCost returns enough checkpoints to get well into the last budget.
func mostOfCost() int { return wholeCost() * 3 / 4 }

func TestCallerWhoRetriesGetsASlowPiece(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tries = 20
		s, q := New(testShare), slowQuery()
		for range 2 * tries {
			if _, isAnswered := askFor(t, s, "", q, wholeCost()/tries); isAnswered {
				if got, want := mustSolve(t, s, q), solve(t, q); got != want {
					t.Errorf("got %v, want %v", got, want)
				}
				return
			}
			time.Sleep(buildGrace - time.Millisecond)
		}
		t.Error("no try was answered")
	})
}

func TestWaitersGoOnWithABuildWhoseCallerHasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const callers = 4
		s, q := New(testShare), slowQuery()
		var asking sync.WaitGroup
		for i := range callers {
			asking.Go(func() { askFor(t, s, strconv.Itoa(i), q, wholeCost()/(callers-1)) })
		}
		asking.Wait()
		if _, isAnswered := askFor(t, s, "", q, 0); !isAnswered {
			t.Error("the callers' work together did not build the table")
		}
	})
}

func TestAbandonedBuildHoldsOnlyCacheAndOnlyForItsGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := New(testShare), slowQuery()
		askFor(t, s, "", q, mostOfCost())
		if work, cache := s.Usage(); work.Bytes != 0 || cache.Bytes < smallBytes {
			t.Errorf("it holds %d bytes for work and %d of the cache", work.Bytes, cache.Bytes)
		}
		time.Sleep(buildGrace)
		synctest.Wait()
		if _, cache := s.Usage(); cache.Bytes != 0 {
			t.Errorf("after its grace it holds %d bytes of the cache", cache.Bytes)
		}
		if used, _ := askFor(t, s, "", q, wholeCost()); used != wholeCost() {
			t.Errorf("the next caller took %d checkpoints, want all %d", used, wholeCost())
		}
	})
}

func TestBuildIsKeptWhileItsCallerWaitsForMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := New(testShare), slowQuery()
		askFor(t, s, "", q, mostOfCost())
		other := s.gate.NewJob("another")
		if err := other.Reserve(t.Context(), testShare); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(10*buildGrace, other.Unreserve)
		start := time.Now()
		_, isAnswered := askFor(t, s, "", q, wholeCost()/2)
		if waited := time.Since(start); !isAnswered || waited != 10*buildGrace {
			t.Errorf("answered is %v after %v", isAnswered, waited)
		}
	})
}

// The bubble ends before any grace could, so only the eviction can end the goroutine.
func TestEvictedBuildEndsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(testShare)
		askFor(t, s, "", slowQuery(), mostOfCost())
		s.cache.put(workKey{}, keptWork{}, testShare-entryBytes)
	})
}

// A panickingContext panics where a countingContext ends.
type panickingContext struct{ countingContext }

func (c *panickingContext) Err() error {
	if c.countingContext.Err() != nil {
		panic("a bug")
	}
	return nil
}

func TestPanicInABuildReachesItsCallerWithItsStack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := New(testShare), slowQuery()
		defer func() {
			cause := fmt.Sprint(recover())
			if !strings.Contains(cause, "a bug") || !strings.Contains(cause, "lattice.Compile") {
				t.Errorf("the caller recovered %s", cause)
			}
			if work, cache := s.Usage(); work.Bytes != 0 || cache.Bytes != 0 {
				t.Errorf("it left %d bytes for work and %d in the cache", work.Bytes, cache.Bytes)
			}
			mustSolve(t, s, q)
		}()
		ctx := &panickingContext{countingContext{Context: t.Context(), allowed: mostOfCost()}}
		_, _ = s.Session(Caller{}).Solve(ctx, q, chess.Options{})
	})
}

func TestResumedBuildWaitsForAllTheMemoryOfItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := New(testShare), slowQuery()
		askFor(t, s, "", q, mostOfCost())
		other := s.gate.NewJob("another")
		if err := other.Reserve(t.Context(), testShare-reservation(PieceBudget)+1); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Minute, other.Unreserve)
		start := time.Now()
		if askFor(t, s, "", q, wholeCost()); time.Since(start) != time.Minute {
			t.Errorf("it went on after %v, without room for its table", time.Since(start))
		}
	})
}
