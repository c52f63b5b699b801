package solver

import (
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

// searchesStarted asks s for a king's way from each start to a target that is
// further each time, and counts the searches by the memory that they allocate.
func searchesStarted(t *testing.T, s *Solver, board chess.Board, starts ...chess.Square) int64 {
	t.Helper()
	piece := parse(t, "K")
	allocated := bytesAllocated(func() {
		for i, start := range starts {
			mustSolve(t, s, query(piece, board, start, at(10*int64(i+1), 1)))
		}
	})
	each := search.New(piece, board, starts[0]).Bytes()
	return (allocated + each/2) / each
}

func TestQueriesFromOneStartShareASearch(t *testing.T) {
	board := chesstest.Board(256, 256)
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
		if got := searchesStarted(t, New(test.share), board, test.starts...); got != test.want {
			t.Errorf("%s: %d searches, want %d", test.name, got, test.want)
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
