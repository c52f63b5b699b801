package solver

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A pausingContext holds each job at its first check for cancellation, until resume is closed.
type pausingContext struct {
	context.Context
	paused atomic.Int64
	resume chan struct{}
}

func (c *pausingContext) Err() error {
	c.paused.Add(1)
	<-c.resume
	return c.Context.Err()
}

// jobsAtOnce asks all the questions together, and returns how many are worked
// on before any ends. All must be answered in the end.
func jobsAtOnce(t *testing.T, share int64, questions []*chess.Question) (running int64) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := New(share)
		ctx := &pausingContext{Context: t.Context(), resume: make(chan struct{})}
		var callers sync.WaitGroup
		for _, q := range questions {
			callers.Go(func() {
				session := s.Session(nil)
				if _, err := session.Solve(ctx, q, chess.Options{}); err != nil {
					t.Errorf("%+v: %v", q, err)
				}
			})
		}
		synctest.Wait()
		running = ctx.paused.Load()
		close(ctx.resume)
		callers.Wait()
	})
	return running
}

func TestCostlyJobsAreLimitedByProcessorsAndMemory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))

	large := chesstest.Board(256, 256)
	var searches, games, cheap []*chess.Question
	for column := int64(1); column <= 6; column++ {
		searches = append(searches, query(chess.King.Piece(), large, at(1, column), at(9, 9)))
		games = append(games, game(chess.Queen.Piece(), large, at(1, 9), at(9, column)))
		cheap = append(cheap, query(chess.King.Piece(), chesstest.Board(9, 9), at(1, column), at(9, 9)))
	}
	for _, test := range []struct {
		name       string
		processors int
		share      int64
		questions  []*chess.Question
		want       int64
	}{
		{"searches leave a processor free", 4, testShare, searches, 3},
		{"games leave a processor free", 4, testShare, games, 3},
		{"a lone processor is used", 1, testShare, searches, 1},
		{"memory runs out first", 4, search.Bytes(large) * 5 / 2, searches, 2},
		{"cheap jobs do not queue", 2, testShare, cheap, 6},
	} {
		runtime.GOMAXPROCS(test.processors)
		if got := jobsAtOnce(t, test.share, test.questions); got != test.want {
			t.Errorf("%s: %d jobs at once, want %d", test.name, got, test.want)
		}
	}
}

func TestMapStopsWhenCanceled(t *testing.T) {
	board := chesstest.Board(256, 256)
	for name, q := range map[string]*chess.Question{
		"by formula": query(plainKnight, board, at(1, 1), at(1, 1)),
		"by table":   query(parse(t, "camel"), chess.Board{}, at(1, 1), at(1, 1)),
		"by search":  query(chess.King.Piece(), board, at(1, 1), at(1, 1)),
	} {
		session := New(testShare).Session(nil)
		ctx := &leavingContext{Context: t.Context()}
		if _, err := session.Map(ctx, q, board.Whole(), nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want Canceled", name, err)
		}
	}
}
