package solver

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func costlyQuestions(t *testing.T) []*chess.Question {
	return []*chess.Question{
		query(parse(t, "(8,7)"), infinite, at(0, 0), at(5, 5)),
		query(parse(t, "W"), chesstest.Maze(1024), at(1, 1), at(1023, 1)),
		game(parse(t, "sDfR"), chesstest.Board(512, 512), at(1, 1), at(2, 512)),
		query(chess.King.Piece(), chesstest.Blocked(infinite, append(wall(1, 100), wall(1e9-1, 100)...)...), at(0, 0), at(1e9, 0)),
	}
}

func TestPieceIsBuiltOnce(t *testing.T) {
	s := New(testShare)
	tables := make([]*lattice.Table, 16)
	var callers sync.WaitGroup
	for i := range tables {
		callers.Go(func() {
			session := s.Session(Caller{})
			piece := parse(t, "(8,7)")
			c, _ := session.keptTable(t.Context(), piece, tableKey(piece))
			tables[i] = c.table
		})
	}
	callers.Wait()
	for _, table := range tables {
		if table == nil || table != tables[0] {
			t.Fatalf("the callers got different tables: %v", tables)
		}
	}
}

func TestCostlyWorkQueuesAndCheapWorkDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, camel := New(testShare), query(parse(t, "camel"), infinite, at(0, 0), at(4, 4))
		mustSolve(t, s, camel)
		if err := s.gate.NewJob("another").Reserve(t.Context(), testShare); err != nil {
			t.Fatal(err)
		}
		for range runtime.GOMAXPROCS(0) {
			if err := s.gate.NewJob("another").Run(t.Context()); err != nil {
				t.Fatal(err)
			}
		}

		ctx, cancel := context.WithCancel(t.Context())
		small := query(chess.King.Piece(), chesstest.Maze(100), at(1, 1), at(9, 9))
		costly := append(costlyQuestions(t), small)
		errs := make(chan error, len(costly))
		for _, q := range costly {
			go func() {
				session := s.Session(Caller{})
				_, err := session.Solve(ctx, q, chess.Options{})
				errs <- err
			}()
		}
		synctest.Wait()

		session := s.Session(Caller{})
		for _, q := range []*chess.Question{
			camel,
			query(chess.Queen.Piece(), chesstest.Board(8, 8), at(1, 1), at(8, 7)),
			query(chess.King.Piece(), chesstest.Maze(1000), at(1, 1), at(1, 2)),
			game(chess.King.Piece(), chesstest.Board(8, 8), at(1, 1), at(3, 4)),
		} {
			if _, err := session.Solve(ctx, q, routed); err != nil {
				t.Errorf("%+v: %v", q, err)
			}
		}
		cancel()
		for range costly {
			if err := <-errs; !errors.Is(err, context.Canceled) {
				t.Errorf("a costly call got %v, want it to have waited until canceled", err)
			}
		}
	})
}

// leavingContext ends after it has been asked a few times, without ever closing Done.
type leavingContext struct {
	context.Context
	asked int
}

func (c *leavingContext) Err() error {
	c.asked++
	if c.asked > 8 {
		return context.Canceled
	}
	return nil
}

func TestWorkStopsWhenItsCallerLeaves(t *testing.T) {
	chesstest.SkipIfShort(t)
	session := New(testShare).Session(Caller{})
	for _, q := range costlyQuestions(t) {
		if _, err := session.Solve(&leavingContext{Context: t.Context()}, q, chess.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v, want Canceled", q, err)
		}
		if answer, err := session.Solve(t.Context(), q, chess.Options{}); err != nil || answer.Answer != solve(t, q) {
			t.Errorf("%+v: the next caller got %v, %v", q, answer, err)
		}
	}
}

func TestWorkPastALimitIsRefused(t *testing.T) {
	session := New(1 << 20).Session(Caller{})
	for _, side := range []int64{1000, 2048} {
		_, err := session.Solve(t.Context(), query(chess.King.Piece(), chesstest.Maze(side), at(1, 1), at(9, 9)), chess.Options{})
		if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Reason != fault.LimitExceeded {
			t.Errorf("side %d: got %v, want LIMIT_EXCEEDED", side, err)
		}
	}
}

func TestSearchWhoseDistancesFitIsNotRefused(t *testing.T) {
	board := chesstest.Maze(500)
	q := query(chess.King.Piece(), board, at(1, 1), at(9, 9))
	session := New(4*int64(board.Area()) + 16<<10).Session(Caller{})
	if _, err := mapOf(t.Context(), session, q); err != nil {
		t.Errorf("a map got %v", err)
	}
	if result, err := session.Solve(t.Context(), q, routed); err != nil || result.Answer != solve(t, q) {
		t.Errorf("a route got %v, %v", result.Answer, err)
	}
	if _, err := mapOf(t.Context(), New(3*int64(board.Area())).Session(Caller{}), q); err == nil {
		t.Error("a map was made with no room for its distances")
	}
}

func TestGrowthEvictsOnlyWhatHasBeenIdleSinceItWasRefused(t *testing.T) {
	c := newCache[string, int](80_000)
	c.put("a", 1, 100)
	c.put("b", 2, 100)
	c.grow("a", 1, 50_000, 0)
	refusal, _ := c.grow("b", 2, 50_000, 0)
	c.get("a")
	refusal, isGranted := c.grow("b", 2, 50_000, refusal)
	if isGranted {
		t.Fatal("it took the room of a value that is in use")
	}
	if _, isGranted := c.grow("b", 2, 50_000, refusal); !isGranted {
		t.Error("it did not get the room of an idle value")
	}
}

func TestValueThatHasLeftTheCacheCannotGrowInItsSuccessorsName(t *testing.T) {
	c := newCache[string, int](80_000)
	c.put("a", 1, 100)
	c.put("a", 2, 100)
	if _, isGranted := c.grow("a", 1, 1000, 0); isGranted || c.usage().IndexBytes != 0 {
		t.Errorf("granted is %v, and the cache has %+v", isGranted, c.usage())
	}
}

func TestCacheDropsTheOldest(t *testing.T) {
	c := newCache[string, int](3 * (100 + entryBytes))
	for i, key := range []string{"a", "b", "c", "a", "d"} {
		c.put(key, i, 100)
	}
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if _, kept := c.get(key); kept != want {
			t.Errorf("%s: kept is %v", key, kept)
		}
	}
	c.put("huge", 0, 1<<20)
	if _, kept := c.get("huge"); kept || c.usage().Bytes != 3*(100+entryBytes) {
		t.Errorf("after an entry larger than the cache: kept is %v, and it has %d bytes", kept, c.usage().Bytes)
	}
}

func TestPiecesDoNotDependOnTheMemoryBudget(t *testing.T) {
	for _, notation := range []string{"(7,6)", "N7"} {
		q := query(parse(t, notation), infinite, at(0, 0), at(1000, 1))
		session := New(1 << 20).Session(Caller{})
		if answer, err := session.Solve(t.Context(), q, chess.Options{}); err != nil || answer.Answer != solve(t, q) {
			t.Errorf("%s: got %v, %v", notation, answer, err)
		}
	}
}
