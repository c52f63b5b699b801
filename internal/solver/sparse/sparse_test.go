package sparse

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func at(row, column int64) chess.Square { return chess.Square{Row: row, Column: column} }

func solverFor(piece *chess.Piece) Solver {
	meter := budget.NewMeter(budget.Budget{Probes: 1e8, Bytes: 32 << 20}, func() error { return nil })
	table, _ := lattice.Compile(piece, budget.Unlimited(nil))
	return Solver{Table: table, Free: table.Distance, Meter: meter}
}

func namedLeapers() *rapid.Generator[*chess.Piece] {
	named := rapid.Map(rapid.SampledFrom(betza.Names), func(n betza.Name) *chess.Piece { return chesstest.Named(n.Name) })
	return chesstest.MaybeLame(named.Filter(func(p *chess.Piece) bool { return !p.Rides() }))
}

func anyLeapers() *rapid.Generator[*chess.Piece] {
	return chesstest.MaybeLame(chesstest.Piece(2, false).Filter(func(p *chess.Piece) bool { return p.Reach() <= 4 }))
}

// The oracle's board has a margin round the squares that a test draws, so that it stands for the infinite one.
const (
	margin = 30
	side   = 150
)

// drawClumps returns a start, a target that some of the piece's moves lead to, and clumps of blocked squares round them and between.
func drawClumps(t *rapid.T, piece *chess.Piece, inside chess.Window) (start, target chess.Square, blocked []chess.Square) {
	start = inside.Corner.Plus(chess.Square{Row: 1, Column: 1}.To(chesstest.SquareIn(chesstest.Board(inside.Rows, inside.Columns)).Draw(t, "start")))
	target = start
	centres := []chess.Square{start}
	for range 3 {
		leap := rapid.SampledFrom(piece.Leaps()).Draw(t, "leap")
		for n := rapid.IntRange(10, side).Draw(t, "times"); n > 0 && inside.Contains(target.Plus(leap)); n-- {
			target = target.Plus(leap)
		}
		centres = append(centres, target)
	}
	rng := chesstest.Rand()
	for _, centre := range centres {
		percent := rapid.IntRange(0, 4).Draw(t, "density") * 22
		for x := range widen(chess.Window{Corner: centre, Rows: 1, Columns: 1}, rapid.Int64Range(1, 5).Draw(t, "radius")).Squares() {
			if rng.IntN(100) < percent && x != start && x != target {
				blocked = append(blocked, x)
			}
		}
	}
	return start, target, blocked
}

func checkFound(t *rapid.T, q *chess.Question, found search.Found, err error, want chess.Distance) {
	if answer, _ := found.Distance.Answer(); err == nil {
		err = chesstest.CheckRuns(q, answer, found.Runs)
	}
	if err != nil || found.Distance != want {
		t.Fatalf("from %v to %v: got %v, %v; want %d", q.From, q.To, found, err, want)
	}
}

func TestShrinkingOnTheInfiniteBoard(t *testing.T) {
	literal := chesstest.Board(side+2*margin, side+2*margin)
	chesstest.Check(t, func(t *rapid.T) {
		isNamed := rapid.Bool().Draw(t, "named")
		piece := map[bool]*rapid.Generator[*chess.Piece]{true: namedLeapers(), false: anyLeapers()}[isNamed].Draw(t, "piece")
		start, target, blocked := drawClumps(t, piece, widen(literal.Whole(), -margin))
		q := chesstest.Query(piece, chesstest.Blocked(chess.Board{}, blocked...), start, target)
		want := chesstest.Distances(piece, chesstest.Blocked(literal, blocked...), start)(target)

		found, err := solverFor(piece).byShrinking(q, true)
		// That there is no way is proved only for some leapers that cannot undo their moves.
		if !budget.GaveUp(err) || isNamed || want != chess.NoRoute {
			checkFound(t, q, found, err, want)
		}
	})
}

func TestEveryMethodOnBoundedBoards(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(namedLeapers(), anyLeapers()).Draw(t, "piece")
		board := chesstest.Board(side, rapid.OneOf(rapid.Int64Range(1, 6), rapid.Int64Range(7, side)).Draw(t, "columns"))
		start, target, blocked := drawClumps(t, piece, board.Whole())
		board = chesstest.Blocked(board, slices.DeleteFunc(blocked, func(x chess.Square) bool { return !board.Contains(x) })...)
		q := chesstest.Query(piece, board, start, target)
		want := chesstest.Distances(piece, board, start)(target)

		for _, method := range []func(Solver, *chess.Question, bool) (search.Found, error){
			Solver.byEmptyBoard, Solver.byEmptyBoardBackwards, Solver.byInfiniteBoard, Solver.byShrinking,
		} {
			if found, err := method(solverFor(piece), q, true); !budget.GaveUp(err) {
				checkFound(t, q, found, err, want)
			}
		}
		found, err := solverFor(piece).Solve(q, true)
		checkFound(t, q, found, err, want)
	})
}

// The way round the first wall is short only if the second is near, as it is on a board that has been shrunk too much.
func TestAGapThatIsTooNarrowIsWidened(t *testing.T) {
	piece := chess.King.Piece()
	var walls []chess.Square
	for column := int64(-40); column <= 40; column++ {
		walls = append(walls, at(1, column), at(999, column))
	}
	q := chesstest.Query(piece, chesstest.Blocked(chess.Board{}, walls...), at(0, 0), at(1000, 0))
	k := solverFor(piece).newShrinker(q)
	narrow := k.gap
	found, err := k.solveAmong(walls)
	if want := chess.Distance(41 + 998 + 41); err != nil || found.Distance != want || k.gap <= narrow {
		t.Errorf("got %d, %v, with a gap of %d after %d; want %d and a wider gap", found.Distance, err, k.gap, narrow, want)
	}
}

func TestRidersFindOpenRoutesOfTheEmptyBoard(t *testing.T) {
	var tried, answered int
	chesstest.Check(t, func(t *rapid.T) {
		tried++
		piece := chesstest.Named(rapid.SampledFrom([]string{"B", "BN", "BW", "Q", "RD", "NN", "BnN", "RnD"}).Draw(t, "piece"))
		board := chesstest.Board(side, rapid.Int64Range(2, 9).Draw(t, "columns"))
		squares := rapid.SliceOfNDistinct(chesstest.SquareIn(board), 3, 20, rapid.ID).Draw(t, "squares")
		q := chesstest.Query(piece, chesstest.Blocked(board, squares[2:]...), squares[0], squares[1])
		for _, method := range []func(Solver, *chess.Question, bool) (search.Found, error){Solver.byEmptyBoard, Solver.byEmptyBoardBackwards} {
			if found, err := method(solverFor(piece), q, true); !budget.GaveUp(err) {
				checkFound(t, q, found, err, chesstest.Distances(piece, q.Board, q.From)(q.To))
				answered++
			}
		}
	})
	if answered < tried/2 {
		t.Errorf("only %d answers to %d queries", answered, tried)
	}
}

func TestMapsMatchTheOracle(t *testing.T) {
	literal := chesstest.Board(side+2*margin, side+2*margin)
	chesstest.Check(t, func(t *rapid.T) {
		piece := namedLeapers().Draw(t, "piece")
		start, target, blocked := drawClumps(t, piece, widen(literal.Whole(), -margin))
		centre := rapid.SampledFrom([]chess.Square{start, target}).Draw(t, "centre")
		window := widen(chess.Window{Corner: centre, Rows: 1, Columns: 2}, rapid.Int64Range(0, 6).Draw(t, "radius"))
		want := chesstest.Distances(piece, chesstest.Blocked(literal, blocked...), start)

		// A square far away makes the map too large to search at once.
		if rapid.Bool().Draw(t, "far") {
			blocked = append(blocked, at(-1e18, 1e18))
		}
		board := chesstest.Blocked(chess.Board{}, blocked...)
		distances, err := solverFor(piece).Map(chesstest.Query(piece, board, start, start), window)
		if err != nil {
			t.Fatal(err)
		}
		for x := range window.Squares() {
			if got, err := distances(x); !board.Blocks(x) && (err != nil || got != want(x)) {
				t.Fatalf("to %v: got %d, %v; want %d", x, got, err, want(x))
			}
		}
	})
}

func TestNoPathReachesFromABandToAnObstacle(t *testing.T) {
	for _, name := range []string{"nN", "nZ", "nfrNnrfN", "walker"} {
		piece, obstacle := chesstest.Named(name), at(500, 500)
		k := solverFor(piece).newShrinker(chesstest.Query(piece, chess.Board{}, at(0, 0), at(1000, 1000)))
		points := k.pointsOf([]chess.Square{obstacle})
		for _, m := range piece.Moves() {
			for d := range m.Path.Offsets(m.Leap) {
				origin := k.pointsOf([]chess.Square{obstacle.Plus(d.Times(-1))})[0]
				for axis, along := range origin.along {
					if slices.ContainsFunc(k.bands(points, axis), func(b band) bool { return along > b.low && along <= b.low+b.removed+k.gap }) {
						t.Errorf("%s: the leap %v is stopped, though it starts in a band", name, m.Leap)
					}
				}
			}
		}
	}
}
