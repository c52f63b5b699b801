package search

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// drawParallelRider returns a piece that has several rides along a row, and at times one other move.
// The squares where one such ride can hand over to another are too many to list.
func drawParallelRider(rng *rand.Rand) *chess.Piece {
	var moves []chess.Move
	for _, length := range rng.Perm(5)[:chesstest.Between(rng, 2, 3)] {
		leap := chess.Offset{Columns: int64(length + 1)}
		moves = append(moves, chess.Move{Leap: leap, Range: chess.Unlimited})
		if rng.IntN(3) > 0 {
			moves = append(moves, chess.Move{Leap: leap.Times(-1), Range: chess.Unlimited})
		}
	}
	if rng.IntN(2) == 0 {
		leap := chess.Offset{Rows: chesstest.OneOf[int64](rng, 1, -1), Columns: chesstest.Between[int64](rng, -2, 2)}
		moves = append(moves, chess.Move{Leap: leap, Range: chesstest.OneOf[int64](rng, 1, chess.Unlimited)})
	}
	return chess.NewPiece(moves)
}

func TestParallelRidesThatAreCutShortAreRightOrRefused(t *testing.T) {
	rng := chesstest.RandFor(t)
	var answers, refusals int
	for range 300 {
		piece, board := drawParallelRider(rng), chesstest.Board(1+rng.Int64N(2), 20+rng.Int64N(40))
		squares := slices.Collect(board.Whole().Squares())
		rng.Shuffle(len(squares), func(i, j int) { squares[i], squares[j] = squares[j], squares[i] })
		count := rng.IntN(8)
		board, open := chesstest.Blocked(board, squares[:count]...), squares[count:]
		want := chesstest.Distances(piece, board, open[0])

		for _, target := range open[1:12] {
			q, ride := chesstest.Query(piece, board, open[0], target), 1+rng.Int64N(3)
			found, err := Race{Estimate: Rough(piece), WithRoute: true}.run(q, ride, budget.Unlimited(nil))
			if errors.Is(err, budget.ErrUnproved) {
				refusals++
				continue
			}
			answers++
			if answer, _ := found.Distance.Answer(); err == nil {
				err = chesstest.CheckRuns(q, answer, found.Runs)
			}
			if err != nil || found.Distance != want(target) {
				t.Fatalf("%v on %v among %v, from %v to %v with rides of %d: got %v, %v; want %d",
					piece.Moves(), board, squares[:count], q.From, target, ride, found, err, want(target))
			}
		}
	}
	if refusals == 0 || answers < refusals {
		t.Errorf("%d answers and %d refusals; want mostly answers, and some refusals", answers, refusals)
	}
}

// No oracle can search this far. But a route that is known to be open bounds the answer, and the referee checks the rest.
func TestNoAnswerIsLongerThanAKnownRouteOfFarRides(t *testing.T) {
	rng := chesstest.RandFor(t)
	var tried, answers int
	for range 600 {
		piece := chesstest.Named(chesstest.OneOf(rng, "DDHH", "NN", "NNCC", "RNN", "BDD", "AAGG", "fRbB", "(5,4)0(4,3)0"))
		scale := chesstest.OneOf[int64](rng, 1e3, 1e9, chess.MaxCoordinate/16)
		var start, target chess.Square
		var known []chess.Run
		var blocked []chess.Square
		for range chesstest.Between(rng, 2, 3) {
			leap, leaps := chesstest.OneOf(rng, piece.Moves()...).Leap, 1+rng.Int64N(scale)
			known = append(known, chess.Run{Offsets: []chess.Offset{leap.Times(leaps)}, Times: 1, Leap: leap})
			// Block the same ride where it comes first or last, which closes the other orders of the moves.
			blocked = append(blocked, start.Plus(leap.Times(leaps+1+rng.Int64N(3))))
			target = target.Plus(leap.Times(leaps))
			blocked = append(blocked, target.Plus(chesstest.OneOf(rng, piece.Moves()...).Leap.Times(1+rng.Int64N(3))))
		}
		q := chesstest.Query(piece, chesstest.Blocked(chess.Board{}, blocked...), start, target)
		if q.Board.Blocks(start) || chesstest.CheckRuns(q, chess.Reached(int64(len(known)), true), known) != nil {
			continue
		}

		tried++
		meter := budget.NewMeter(budget.Budget{Probes: 20_000, Bytes: 8 << 20}, t.Context().Err)
		found, err := Race{Estimate: Rough(piece), WithRoute: true}.Run(q, meter)
		if budget.GaveUp(err) {
			continue
		}
		answers++
		if answer, _ := found.Distance.Answer(); err == nil {
			err = chesstest.CheckRuns(q, answer, found.Runs)
		}
		if err != nil || found.Distance > chess.Distance(len(known)) {
			t.Fatalf("%v to %v among %v: got %v, %v; but %v is open", piece.Moves(), target, blocked, found, err, known)
		}
	}
	if answers < tried/4 {
		t.Errorf("only %d of %d queries were answered", answers, tried)
	}
}

// Two rides that are nearly opposite meet far beyond the range of coordinates, where the search cannot look.
func TestAJunctionBeyondTheCoordinatesIsNotOverlooked(t *testing.T) {
	rng := chesstest.RandFor(t)
	var answers, refusals int
	for range 200 {
		n := chesstest.Between[int64](rng, 5, 9)
		out, back := chess.Offset{Rows: n, Columns: n - 1}, chess.Offset{Rows: -n - 1, Columns: -n}
		// With the other moves, three reach most squares.
		piece := chess.NewPiece(append(slices.Clone(chesstest.Named("DDK").Moves()),
			chess.Move{Leap: out, Range: chess.Unlimited}, chess.Move{Leap: back, Range: chess.Unlimited}))
		leaps := 1 + rng.Int64N(4*chess.MaxCoordinate/n)
		start := chess.Square{Row: rng.Int64N(chess.MaxCoordinate), Column: rng.Int64N(chess.MaxCoordinate)}
		target := start.Plus(out.Times(leaps)).Plus(back.Times(leaps + rng.Int64N(9)))

		meter := budget.NewMeter(budget.Budget{Probes: 20_000, Bytes: 8 << 20}, t.Context().Err)
		found, err := Race{Estimate: Rough(piece)}.Run(chesstest.Query(piece, chess.Board{}, start, target), meter)
		switch {
		case budget.GaveUp(err):
			refusals++
		case err != nil || found.Distance > 2:
			t.Fatalf("from %v to %v: got %v, %v; but rides by %v and %v take 2", start, target, found, err, out, back)
		default:
			answers++
		}
	}
	if answers == 0 || refusals == 0 {
		t.Errorf("%d answers and %d refusals; want some of each", answers, refusals)
	}
}
