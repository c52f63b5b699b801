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

// searchesStarted asks s the questions, each in a call of its own, and counts the whole searches that it starts.
func searchesStarted(t *testing.T, s *Solver, options chess.Options, questions ...*chess.Question) int64 {
	t.Helper()
	if _, err := s.Session(Caller{}).keptTable(t.Context(), questions[0].Piece, guideKey(questions[0])); err != nil {
		t.Fatal(err)
	}
	before := s.cache.misses.Load()
	for _, q := range questions {
		if _, err := s.Session(Caller{}).Solve(t.Context(), q, options); err != nil {
			t.Fatal(err)
		}
	}
	return s.cache.misses.Load() - before
}

func TestCallsWithOneEndInCommonComeToShareASearch(t *testing.T) {
	board, hub := chesstest.Maze(300), at(151, 150)
	for _, options := range []chess.Options{{}, routed} {
		for name, piece := range map[string]*chess.Piece{"K": chess.King.Piece(), "gold": parse(t, "gold")} {
			var from, to, apart []*chess.Question
			for i := range int64(12) {
				far := at(1+2*i, 7)
				from, to = append(from, query(piece, board, hub, far)), append(to, query(piece, board, far, hub))
				apart = append(apart, query(piece, board, at(151, 100+i), far))
			}
			for want, batches := range [][][]*chess.Question{0: {apart}, 1: {from, to}} {
				for _, questions := range batches {
					if got := searchesStarted(t, New(testShare), options, questions...); got != int64(want) {
						t.Errorf("%s, %+v, from %v: %d searches, want %d", name, options, questions[1].From, got, want)
					}
				}
			}
		}
	}
}

func TestANearQueryDoesNotPayForTheArea(t *testing.T) {
	board := chesstest.Maze(2048)
	for _, notation := range []string{"K", "Q", "NN", "(8,7)W"} {
		q := query(parse(t, notation), board, at(1, 5), at(3, 6))
		if notation != "NN" {
			q.To = at(1, 6)
		}
		s := New(testShare)
		mustSolve(t, s, query(q.Piece, chesstest.Maze(2047), q.From, q.To)) // This builds the piece's table.
		if bytes := bytesAllocated(func() { searchesStarted(t, s, routed, q) }); bytes > board.Bytes()/8 {
			t.Errorf("%s: it allocated %d bytes", notation, bytes)
		}
		if s.keptTerrain(q) != nil {
			t.Errorf("%s: the cache keeps the board", notation)
		}
	}
}

func TestASmallWindowDoesNotPayForTheArea(t *testing.T) {
	board, window := chesstest.Caves(1024), chess.Window{Corner: at(492, 492), Rows: 17, Columns: 17}
	start := window.Corner
	for square := range window.Squares() {
		if board.Open(square) && square.To(at(500, 500)).Reach() < start.To(at(500, 500)).Reach() {
			start = square
		}
	}
	for _, notation := range []string{"K", "N", "F"} {
		s, q := New(testShare), query(parse(t, notation), board, start, start)
		var got []int64
		if err := s.Session(Caller{}).Map(t.Context(), q, window, func(moves []int64) { got = append(got, moves...) }); err != nil {
			t.Fatal(err)
		}
		kept, _ := s.cache.get(searchKey(q))
		if bytes := kept.search.Bytes(); bytes > search.Bytes(q.Piece, board)/6 {
			t.Errorf("%s: its search holds %d bytes", notation, bytes)
		}
		whole, err := mapOf(t.Context(), s.Session(Caller{}), q)
		for square := range window.Squares() {
			if err != nil || got[0] != whole[board.Index(square)] {
				t.Fatalf("%s, %v: got %d, but the whole map has %d, %v", notation, square, got[0], whole[board.Index(square)], err)
			}
			got = got[1:]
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
	s := New(search.Bytes(chess.King.Piece(), board) * 7 / 2)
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
