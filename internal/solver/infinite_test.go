package solver

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

var infinite chess.Board

// around returns the window of squares within radius of the origin.
func around(radius int64) chess.Window {
	return chess.Window{Corner: at(-radius, -radius), Rows: 2*radius + 1, Columns: 2*radius + 1}
}

// oracleAround returns the oracle's distances from the centre of a board of the given radius.
func oracleAround(moves []oracle.Move, radius int) func(chess.Square) int {
	board := oracle.Board{Rows: 2*radius + 1, Columns: 2*radius + 1}
	distances := board.Distances(moves, oracle.Square{Row: radius + 1, Column: radius + 1})
	return func(s chess.Square) int { return distances[int(s.Row)+radius+1][int(s.Column)+radius+1] }
}

func TestEverySetAtEveryNearOffset(t *testing.T) {
	chesstest.SkipIfShort(t)
	for set := chess.Set(1); set < chess.SetCount; set++ {
		want := oracleAround(oracle.Orthodox(set.String()), 45)
		for target := range around(40).Squares() {
			// With a route, the general method answers, so this holds both to the oracle.
			q := query(set.Piece(), infinite, at(0, 0), target)
			if answer, _ := solveWithRoute(t, q); distance(answer) != want(target) {
				t.Fatalf("%v to %v: got %v, want %d", set, target, answer, want(target))
			}
		}
	}
}

func TestSetsFarAway(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		start, target := chesstest.Anywhere().Draw(t, "start"), chesstest.Anywhere().Draw(t, "target")
		for set := chess.Set(1); set < chess.SetCount; set++ {
			answer, _ := solveWithRoute(t, query(set.Piece(), infinite, start, target))
			mirrored := solve(t, query(set.Piece(), infinite, at(start.Row, -start.Column), at(target.Row, -target.Column)))
			if mirrored != answer {
				t.Fatalf("%v: %v, but %v in the mirror", set, answer, mirrored)
			}
			for _, m := range set.Piece().Moves() {
				atMost(t, query(set.Piece(), infinite, start, target.Plus(m.Leap)), answer, 1)
			}
			for extra := chess.Queen; extra <= chess.Pawn; extra <<= 1 {
				atMost(t, query((set|extra).Piece(), infinite, start, target), answer, 0)
			}
		}
	})
}

// atMost fails unless q costs at most extra moves more than base, if base has a way.
func atMost(t fataler, q *chess.Question, base chess.Answer, extra int64) {
	answer, err := try(q, chess.Options{})
	if base.Outcome == chess.Reachable && (err != nil || answer.Outcome != chess.Reachable || answer.Moves > base.Moves+extra) {
		t.Fatalf("%+v: got %v, %v; want at most %d", q, answer, err, base.Moves+extra)
	}
}

// The oracle's board has edges, so its distance may be too long. An answer that
// is no longer, and has a legal route, is as good a match as it allows.
func TestRandomPiecesNearby(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Piece(8, true).Draw(t, "piece")
		bound := oracleAround(chesstest.Moves(piece), 70)
		for target := range around(20).Squares() {
			answer, _ := solveWithRoute(t, query(piece, infinite, at(0, 0), target))
			if want := bound(target); want >= 0 && (distance(answer) < 0 || distance(answer) > want) {
				t.Fatalf("to %v: got %v, but the oracle needs %d", target, answer, want)
			}
		}
	})
}

func TestRandomPiecesFarAway(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Piece(8, true).Draw(t, "piece")
		for range 20 {
			q := query(piece, infinite, chesstest.Anywhere().Draw(t, "start"), chesstest.Anywhere().Draw(t, "target"))
			if _, err := try(q, routed); errors.Is(err, chess.ErrOverflow) || errors.Is(err, chess.ErrRouteOverflow) {
				continue
			}
			answer, _ := solveWithRoute(t, q)
			for _, m := range piece.Moves() {
				atMost(t, query(piece, infinite, q.From, q.To.Plus(m.Leap.Times(min(m.Range, 1000)))), answer, 1)
			}
		}
	})
}

func TestNamedPieces(t *testing.T) {
	for _, name := range betza.Names {
		piece := parse(t, name.Name)
		want := oracleAround(chesstest.Moves(piece), 60)
		for target := range around(15).Squares() {
			if answer, _ := solveWithRoute(t, query(piece, infinite, at(0, 0), target)); distance(answer) != want(target) {
				t.Fatalf("%s to %v: got %v, want %d", name.Name, target, answer, want(target))
			}
		}
		solveWithRoute(t, query(piece, infinite, at(-1e18, 1e18), at(1e18, -1e18)))
	}
}

// Leaps that are nearly parallel to the hull's make the largest tables.
func TestHardestUnionsAreProved(t *testing.T) {
	chesstest.SkipIfShort(t)
	for _, notation := range []string{
		"rf(8,7)bl(8,7)fr(8,8)lf(7,5)br(7,6)rb(6,2)bl(7,2)",
		"fr(7,7)rf(8,7)fl(8,7)rb(7,1)lb(7,4)l(8,0)bl(8,8)b(6,0)br(8,3)fl(8,1)",
	} {
		solveWithRoute(t, query(parse(t, notation), infinite, at(0, 0), at(1e17, -12345)))
	}
}

func TestSquaresWithinNMoves(t *testing.T) {
	for notation, want := range map[string][]int{
		"Z":     {1, 9, 41, 129, 321, 625, 997, 1413},  // OEIS A297740
		"(3,4)": {1, 9, 41, 129, 321, 681, 1289, 2121}, // OEIS A297741
	} {
		piece := parse(t, notation)
		got := make([]int, len(want))
		for target := range around(30).Squares() {
			for n := distance(solve(t, query(piece, infinite, at(0, 0), target))); n < len(got); n++ {
				got[n]++
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", notation, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		notation string
		target   chess.Square
		route    bool
		want     fault.Reason
	}{
		{"(99,98)99", at(1, 0), false, fault.UnsupportedPiece},
		{"frNblF", at(-2e18, 2e18), false, fault.Overflow},
		{"fr(8,7)0bl(7,6)0", at(0, -3e17), true, fault.Overflow},
	} {
		_, err := try(query(parse(t, test.notation), infinite, at(0, 0), test.target), chess.Options{Route: test.route})
		if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Reason != test.want {
			t.Errorf("%s: got %v, want %s", test.notation, err, test.want)
		}
	}
}

// Each piece has a part, named second, that gives a route as short which fits int64.
func TestRouteThatFitsIsFound(t *testing.T) {
	for _, notations := range [][2]string{{"NNCC", "CC"}, {"(8,7)0(7,6)0R", "R"}} {
		for _, target := range []chess.Square{at(1e18, -1e18), at(1e18, -1e17), at(1e18-2, 1e17)} {
			whole := query(parse(t, notations[0]), infinite, at(-1e18, 1e18), target)
			part := query(parse(t, notations[1]), infinite, at(-1e18, 1e18), target)
			if answer, err := try(part, routed); err == nil && answer.Answer == solve(t, whole) {
				solveWithRoute(t, whole)
			}
		}
	}
}

func TestFormulasDoNotAllocate(t *testing.T) {
	session := shared.Session(Caller{})
	huge := chesstest.Board(1e18, 1e18)
	for _, q := range []*chess.Question{
		query((chess.Knight | chess.Pawn).Piece(), infinite, at(-1e18, 5), at(1e18, 7)),
		query(parse(t, "zebra"), infinite, at(-1e18, 5), at(1e18, 7)),
		query(plainKnight, huge, at(1, 1), at(1e18, 7)),
		query((chess.Bishop | chess.King).Piece(), huge, at(1, 1), at(1e18, 7)),
		query((chess.Knight | chess.King).Piece(), huge, at(99, 1), at(1e17, 7)),
		game(plainKnight, huge, at(1, 1), at(1e17, 1e17)),
	} {
		allocations := testing.AllocsPerRun(10, func() {
			if _, err := session.Solve(t.Context(), q, chess.Options{}); err != nil {
				t.Fatal(err)
			}
		})
		if allocations != 0 {
			t.Errorf("%+v allocates %v times", q, allocations)
		}
	}
}
