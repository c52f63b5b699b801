package strip

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestAWrongPeriodFailsTheCheck(t *testing.T) {
	// On two columns a knight is back in its own column every four rows.
	s := &Strip{
		piece: chess.Knight.Piece(), board: chesstest.Board(1000, 2), start: chess.Square{Row: 1, Column: 1},
		meter: budget.Unlimited(nil), along: chess.Offset{Rows: 1}, across: chess.Offset{Columns: 1}, reach: 2,
	}
	s.sides[1] = []stretch{{ranks: 999, multiple: 1, fold: 20}}
	if _, err := s.searchCopy(60); err != nil {
		t.Fatal(err)
	}
	for period := int64(1); period <= 8; period++ {
		s.sides[1][0].period = period
		if got, _ := s.repeats(&s.sides[1][0], 1); got != (period%4 == 0) {
			t.Errorf("period %d: the check gives %v", period, got)
		}
	}
}

// drawStrip draws a narrow board, either way up, with a few clumps of blocked squares.
func drawStrip(rng *rand.Rand) chess.Board {
	length, width := chesstest.Between[int64](rng, 300, 900), chesstest.Between[int64](rng, 1, 5)
	var blocked []chess.Square
	for range rng.IntN(5) {
		first, oneIn := chesstest.Between(rng, 1, length-4), chesstest.Between(rng, 2, 4)
		for x := range (chess.Window{Corner: chess.Square{Row: first, Column: 1}, Rows: 4, Columns: width}).Squares() {
			if rng.IntN(oneIn) == 0 {
				blocked = append(blocked, x)
			}
		}
	}
	if rng.IntN(2) == 0 {
		return chesstest.Blocked(chesstest.Board(length, width), blocked...)
	}
	for i, x := range blocked {
		blocked[i] = chess.Square{Row: x.Column, Column: x.Row}
	}
	return chesstest.Blocked(chesstest.Board(width, length), blocked...)
}

func TestStripsMatchTheOracle(t *testing.T) {
	pieces := chesstest.UsualOrOddPiece(func(p *chess.Piece) bool { return p.Rides() || p.Reach() < 7 },
		"K", "N", "W", "B", "Q", "RN", "WA", "silver", "nN", "walker", "NN", "DDF", "HHDDsW", "fRbW", "fRbWsW", "bDDfNsW", "lRrWF")
	var tried, shortened int
	chesstest.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		piece, board := pieces.Draw(t, "piece"), drawStrip(rng)
		start := chesstest.OpenSquare(rng, board)
		s, err := New(piece, board, start, budget.Unlimited(nil))
		if err != nil {
			t.Fatal(err)
		}
		tried++
		if slices.ContainsFunc(slices.Concat(s.sides[:]...), func(t stretch) bool { return t.leftOut > 0 }) {
			shortened++
		}
		want := chesstest.Distances(piece, board, start)
		for x := range board.Whole().Squares() {
			if got, _ := s.To(x); board.Open(x) && got != want(x) {
				t.Fatalf("from %v to %v: got %v, want %v", start, x, got, want(x))
			}
		}
		for _, target := range chesstest.OpenSquares(rng, board, 4) {
			found, err := s.Find(target, true)
			answer, _ := found.Distance.Answer()
			if err := errors.Join(err, chesstest.CheckRuns(chesstest.Query(piece, board, start, target), answer, found.Runs)); err != nil {
				t.Fatalf("from %v to %v: %v", start, target, err)
			}
		}
	})
	if shortened < tried*2/3 {
		t.Errorf("only %d of %d boards were shortened", shortened, tried)
	}
}

func TestMissingPeriodsDoNotWrapRound(t *testing.T) {
	for rise, want := range map[int64]chess.Distance{9: 9e18, 10: chess.TooFar, 19: chess.TooFar, 30: chess.TooFar} {
		if got := (&stretch{rise: rise}).movesWith(1e18); got != want {
			t.Errorf("with a rise of %d: got %v, want %v", rise, got, want)
		}
	}
}
