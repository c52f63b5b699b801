package solver

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A pausingContext holds its job at the first checkpoint within a method, until resume is closed.
type pausingContext struct {
	context.Context
	asked  int
	paused *atomic.Int64
	resume chan struct{}
}

func (c *pausingContext) Err() error {
	c.asked++
	if c.asked == 2 { // the first comes before the wait for a processor
		c.paused.Add(1)
		<-c.resume
	}
	return c.Context.Err()
}

// jobsAtOnce has several callers ask all the questions together, and returns how
// many are worked on before any ends. All must be answered in the end.
func jobsAtOnce(t *testing.T, share int64, callers int, questions []*chess.Question) (running int64) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, paused, resume := New(share), new(atomic.Int64), make(chan struct{})
		var jobs sync.WaitGroup
		for i, q := range questions {
			jobs.Go(func() {
				session := s.Session(Caller{Name: strconv.Itoa(i % callers)})
				ctx := &pausingContext{Context: t.Context(), paused: paused, resume: resume}
				var err error
				if q.Kind == chess.Game {
					err = session.byPlay(ctx, q, chess.Options{}, new(chess.Result))
				} else {
					_, _, err = session.findByWholeSearch(ctx, q, fromStart, false)
				}
				session.Pause()
				if err != nil {
					t.Errorf("%+v: %v", q, err)
				}
			})
			synctest.Wait()
		}
		running = paused.Load()
		close(resume)
		jobs.Wait()
	})
	return running
}

func TestCostlyJobsAreLimitedByProcessorsAndMemory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))

	large := chesstest.Maze(256)
	var searches, games []*chess.Question
	for column := int64(1); column <= 6; column++ {
		searches = append(searches, query(chess.King.Piece(), large, at(1, column), at(9, 9)))
		games = append(games, game(chess.Queen.Piece(), large.Cleared(), at(1, 9), at(9, column)))
	}
	for _, test := range []struct {
		name                string
		processors, callers int
		share               int64
		questions           []*chess.Question
		want                int64
	}{
		{"a caller alone has every processor", 4, 1, testShare, searches, 4},
		{"searches leave a processor free", 4, 2, testShare, searches, 3},
		{"games leave a processor free", 4, 2, testShare, games, 3},
		{"a lone processor is used", 1, 2, testShare, searches, 1},
		{"memory runs out first", 4, 1, search.Bytes(chess.King.Piece(), large) * 5 / 2, searches, 2},
	} {
		runtime.GOMAXPROCS(test.processors)
		if got := jobsAtOnce(t, test.share, test.callers, test.questions); got != test.want {
			t.Errorf("%s: %d jobs at once, want %d", test.name, got, test.want)
		}
	}
}

func TestLargestSearchGoesOnBesideAProof(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(testShare)
		if err := s.gate.NewJob("another").Reserve(t.Context(), reservation(PieceBudget)); err != nil {
			t.Fatal(err)
		}
		mustSolve(t, s, query(chess.King.Piece(), chesstest.Maze(2048), at(1, 1), at(9, 9)))
	})
}

func TestMapStopsWhenCanceled(t *testing.T) {
	board := chesstest.Board(256, 256)
	for name, q := range map[string]*chess.Question{
		"by formula": query(plainKnight, board, at(1, 1), at(1, 1)),
		"by table":   query(parse(t, "camel"), chess.Board{}, at(1, 1), at(1, 1)),
		"by search":  query(chess.King.Piece(), board, at(1, 1), at(1, 1)),
		"sparse":     query(chess.King.Piece(), chesstest.Blocked(infinite, at(2, 2)), at(1, 1), at(1, 1)),
	} {
		session := New(testShare).Session(Caller{})
		ctx := &leavingContext{Context: t.Context()}
		if _, err := mapOf(ctx, session, q); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want Canceled", name, err)
		}
	}
}
