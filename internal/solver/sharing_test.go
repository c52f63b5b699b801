package solver

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func mustSolve(t *testing.T, s *Solver, q *chess.Question) chess.Answer {
	t.Helper()
	session := s.Session(Caller{})
	answer, err := session.Solve(t.Context(), q, chess.Options{})
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	return answer.Answer
}

// similarBoards returns boards that each differ from another in just one respect.
func similarBoards(t *testing.T) []chess.Board {
	t.Helper()
	boards := []chess.Board{{}, chesstest.Board(4, 4), chesstest.Board(3, 4), chesstest.Board(4, 3)}
	for _, listed := range [][]chess.Square{nil, {at(1, 2)}, {at(2, 1)}, {at(1, 2), at(2, 1)}} {
		for _, bitmap := range [][]byte{nil, {1 << 5, 0}, {1 << 6, 0}} {
			board, err := chesstest.Board(4, 4).Block(listed, bitmap)
			if err != nil {
				t.Fatal(err)
			}
			boards = append(boards, board)
		}
	}
	return boards
}

func TestEarlierQuestionsNeverChangeAnAnswer(t *testing.T) {
	used := New(testShare)
	for _, notation := range []string{"W", "W2", "R", "F", "WF", "fWrW", "fWlW"} {
		piece := parse(t, notation)
		for _, board := range similarBoards(t) {
			for _, start := range []chess.Square{at(1, 1), at(3, 1), at(1, 3)} {
				for _, target := range []chess.Square{at(1, 3), at(3, 2), at(3, 3)} {
					q := query(piece, board, start, target)
					if got, want := mustSolve(t, used, q), mustSolve(t, New(testShare), q); got != want {
						t.Fatalf("%s, %+v: got %v, but a new solver gives %v", notation, q, got, want)
					}
				}
			}
		}
	}
}

// bytesAllocated counts for the whole process, so its callers must not be parallel tests.
func bytesAllocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// searchesStarted asks s the questions, and counts the whole searches by the memory that they allocate.
func searchesStarted(t *testing.T, s *Solver, options chess.Options, questions ...*chess.Question) int64 {
	t.Helper()
	allocated := bytesAllocated(func() {
		for _, q := range questions {
			if _, err := s.Session(Caller{}).Solve(t.Context(), q, options); err != nil {
				t.Fatal(err)
			}
		}
	})
	each := search.New(questions[0].Piece, questions[0].Board, questions[0].From).Bytes()
	return (allocated + each/4) / each
}

func TestQueriesFromOneStartShareASearch(t *testing.T) {
	board := chesstest.Maze(2048)
	a, b, c := at(1, 1), at(1, 2), at(1, 3)
	roomForTwo := search.New(parse(t, "K"), board, a).Bytes() * 5 / 2
	for _, test := range []struct {
		name   string
		share  int64
		starts []chess.Square
		want   int64
	}{
		{"one start", testShare, []chess.Square{a, a, a, a}, 1},
		{"starts in turn", testShare, []chess.Square{a, b, c, a, b, c}, 3},
		{"going further takes no more room", roomForTwo, []chess.Square{a, b, a, b, a, b, a, b}, 2},
		{"the least recently used is dropped", roomForTwo, []chess.Square{a, b, a, c, a, b}, 4},
	} {
		var questions []*chess.Question
		for i, start := range test.starts {
			questions = append(questions, query(chess.King.Piece(), board, start, at(10*int64(i+1)+1, 1)))
		}
		if got := searchesStarted(t, New(test.share), chess.Options{}, questions...); got != test.want {
			t.Errorf("%s: %d searches, want %d", test.name, got, test.want)
		}
	}
}

func TestQueriesToOneTargetShareASearch(t *testing.T) {
	board := chesstest.Maze(2048)
	for _, options := range []chess.Options{{}, routed} {
		var questions []*chess.Question
		for column := int64(1); column <= 6; column++ {
			questions = append(questions, query(parse(t, "gold"), board, at(1, column), at(5, 1)))
		}
		// The first query cannot know which end the others will share.
		if got := searchesStarted(t, New(testShare), options, questions...); got != 2 {
			t.Errorf("with %+v: %d searches, want 2", options, got)
		}
	}
}

func TestANearQueryDoesNotPayForTheArea(t *testing.T) {
	for _, notation := range []string{"K", "Q", "NN", "(8,7)W"} {
		q := query(parse(t, notation), chesstest.Maze(2048), at(1, 5), at(3, 6))
		if notation != "NN" {
			q.To = at(1, 6)
		}
		if got := searchesStarted(t, New(testShare), routed, q); got != 0 {
			t.Errorf("%s: %d searches, want none", notation, got)
		}
	}
}

func TestEarlierQuestionsNeverChangeARoute(t *testing.T) {
	used, board, rng := New(testShare), obstructed(300), chesstest.Rand()
	for _, notation := range []string{"N", "gold", "Q"} {
		for i := range 60 {
			q := query(parse(t, notation), board, at(1, 1+rng.Int64N(300)), at(1, 150))
			if i%2 == 0 {
				q.From, q.To = at(1, 7), q.From
			}
			got, err := used.Session(Caller{}).Solve(t.Context(), q, routed)
			want, _ := New(testShare).Session(Caller{}).Solve(t.Context(), q, routed)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s, %+v: got %v, %v, but a new solver gives %v", notation, q, got, err, want)
			}
		}
	}
}

func TestSessionsShareATable(t *testing.T) {
	s := New(testShare)
	cost := func(notation string) int64 {
		q := query(parse(t, notation), chess.Board{}, at(0, 0), at(5, 5))
		return bytesAllocated(func() { mustSolve(t, s, q) })
	}
	first := cost("(8,7)")
	if again := cost("(7,8)"); again > first/10 {
		t.Errorf("the first query allocated %d bytes, and one with the same moves %d", first, again)
	}
}

func TestABatchOfEveryStartWithEveryTargetSearchesOnceForEachStart(t *testing.T) {
	const side = 12
	board := chesstest.Maze(300)
	s := New(search.New(chess.King.Piece(), board, at(1, 1)).Bytes() * 7 / 2)
	var questions []*chess.Question
	grouping := NewGrouping(side * side)
	for i := range int64(side * side) {
		questions = append(questions, query(chess.King.Piece(), board, at(1, 1+i%side), at(299, 1+i/side)))
		grouping.Add(int(i), questions[i], chess.Options{})
	}
	session, places := s.Session(Caller{}), grouping.Places()
	defer session.Pause()
	for first := range side {
		for i, isLast := first, false; !isLast; i, isLast = places[i].Next, places[i].Next == 0 {
			if err := session.SolveNext(t.Context(), questions[i], chess.Options{}, places[i], new(chess.Result)); err != nil {
				t.Fatal(err)
			}
		}
	}
	const tables = 1
	if _, cache := s.Usage(); cache.Misses != side+tables {
		t.Errorf("%d searches were started, want %d", cache.Misses-tables, side)
	}
}
