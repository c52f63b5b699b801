package search

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// drawQuery returns a query among blocked squares, and one of the estimates for its piece.
func drawQuery(t *rapid.T) (*chess.Question, Estimate) {
	named := rapid.Map(rapid.SampledFrom([]string{"R", "B", "Q", "N", "K", "RDD", "fRsW", "BN", "R3", "RN", "Z"}), chesstest.Named)
	piece := chesstest.MaybeLame(rapid.OneOf(chesstest.Piece(3, true), named)).Draw(t, "piece")
	board := chesstest.Board(rapid.Int64Range(1, 30).Draw(t, "rows"), rapid.Int64Range(1, 30).Draw(t, "columns"))
	start, target := chesstest.SquareIn(board).Draw(t, "start"), chesstest.SquareIn(board).Draw(t, "target")
	count := rapid.IntRange(0, board.Area()/2).Draw(t, "count")
	blocked := rapid.SliceOfN(chesstest.SquareIn(board), count, count).Draw(t, "blocked")
	blocked = slices.DeleteFunc(blocked, func(s chess.Square) bool { return s == start || s == target })
	q := chesstest.Query(piece, chesstest.Blocked(board, blocked...), start, target)

	table, err := lattice.Compile(piece, budget.NewMeter(budget.Budget{Probes: 1e5, Bytes: 1e6}, t.Context().Err))
	if err != nil || rapid.Bool().Draw(t, "rough") {
		return q, Rough(piece)
	}
	return q, table.Distance
}

func TestRaceIsRightHoweverShortItsRides(t *testing.T) {
	var refusals int
	chesstest.Check(t, func(t *rapid.T) {
		for range 10 {
			q, estimate := drawQuery(t)
			want := chesstest.Distances(q.Piece, q.Board, q.From)(q.To)
			for _, ride := range []int64{1, 3, longestRide} {
				found, err := Race{Estimate: estimate, WithRoute: true}.run(q, ride, budget.Unlimited(nil))
				if errors.Is(err, budget.ErrUnproved) && ride < longestRide {
					refusals++
					continue
				}
				if answer, _ := found.Distance.Answer(); err == nil {
					err = chesstest.CheckRuns(q, answer, found.Runs)
				}
				if err != nil || found.Distance != want {
					t.Fatalf("with rides of %d: got %v, %v; want %d", ride, found, err, want)
				}
			}
		}
	})
	if refusals == 0 {
		t.Error("no ride that was cut short ever led to a refusal")
	}
}

func TestRouteDoesNotDependOnTheSearch(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		for range 5 {
			q, estimate := drawQuery(t)
			meter := budget.Unlimited(nil)
			forwards, backwards := New(q.Piece, q.Board, q.From), New(q.Piece.Reversed(), q.Board, q.To)
			_ = forwards.ExtendUntil(func(s *Search) bool { return s.Knows(q.To) }, meter)
			_ = backwards.ExtendUntil(func(s *Search) bool { return s.Knows(q.From) }, meter)
			distance := forwards.Distance(q.To)
			if got := backwards.Distance(q.From); got != distance {
				t.Fatalf("%d moves forwards, but %d backwards", distance, got)
			}
			if distance == chess.NoRoute {
				continue
			}

			want, _ := Trace(q, int64(distance), forwards.Distance, meter)
			if err := chesstest.CheckRuns(q, chess.Reached(int64(distance), true), want); err != nil {
				t.Fatal(err)
			}
			corridor, _ := backwards.Corridor(q, meter)
			for _, bound := range []Bound{corridor, func(x chess.Square) chess.Distance { return estimate(q.From.To(x)) }} {
				if got, err := Trace(q, int64(distance), bound, meter); err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("got %v, %v; want %v", got, err, want)
				}
			}
		}
	})
}

func TestAWalledInEndIsFoundAtOnce(t *testing.T) {
	far := chess.Square{Row: 1e18 - 1}
	var wall []chess.Square
	for _, leap := range chess.King.Piece().Leaps() {
		wall = append(wall, far.Plus(leap))
	}
	board := chesstest.Blocked(chess.Board{}, wall...)
	for _, piece := range []*chess.Piece{chess.King.Piece(), chess.Queen.Piece()} {
		for _, q := range []*chess.Question{chesstest.Query(piece, board, corner, far), chesstest.Query(piece, board, far, corner)} {
			meter := budget.NewMeter(budget.Budget{Probes: 2000, Bytes: 1 << 20}, t.Context().Err)
			if found, err := (Race{Estimate: Rough(piece)}).Run(q, meter); err != nil || found.Distance != chess.NoRoute {
				t.Errorf("%+v: got %v, %v", q, found, err)
			}
		}
	}
}

func TestARidersRouteCostsNoMoreThanItsSearch(t *testing.T) {
	// The piece steps down one square at a time, with an endless ride up always at hand.
	piece, board := chesstest.Named("fRbW"), chesstest.Board(5000, 1)
	q := chesstest.Query(piece, board, chess.Square{Row: 4000, Column: 1}, corner)
	forwards, backwards := New(piece, board, q.From), New(piece.Reversed(), board, q.To)
	extendTo(t, forwards, q.To)
	extendTo(t, backwards, q.From)
	for _, target := range []chess.Square{corner, {Row: 3000, Column: 1}} {
		meter := budget.NewMeter(budget.Budget{Probes: 4 * Probes(piece, board), Bytes: 1 << 20}, t.Context().Err)
		q.To = target
		bound := Bound(forwards.Distance)
		var err error
		if target == corner {
			bound, err = backwards.Corridor(q, meter)
		}
		if err == nil {
			_, err = Trace(q, int64(forwards.Distance(target)), bound, meter)
		}
		if err != nil {
			t.Errorf("to %v: %v", target, err)
		}
	}
}
