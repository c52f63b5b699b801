package chess_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestSweepCoversExactlyItsSquares(t *testing.T) {
	small := rapid.Int64Range(-3, 3)
	chesstest.Check(t, func(t *rapid.T) {
		leap := chess.Offset{Rows: small.Draw(t, "leap"), Columns: rapid.Int64Range(1, 3).Draw(t, "leap")}
		sweep := chess.Sweep{
			Landing: chess.Square{Row: rapid.SampledFrom([]int64{0, -9e18}).Draw(t, "row")},
			Times:   rapid.Int64Range(1, 9).Draw(t, "times"), Leap: leap, Leaps: rapid.Int64Range(0, 9).Draw(t, "leaps"),
			Shift: chess.Offset{Rows: small.Draw(t, "shift"), Columns: small.Draw(t, "shift")},
		}
		if rapid.Bool().Draw(t, "parallel") {
			sweep.Shift, sweep.Leap = leap.Times(small.Draw(t, "shifts")), leap.Times(rapid.Int64Range(1, 3).Draw(t, "stride"))
		}
		want := map[chess.Square]bool{}
		for i := range sweep.Times * sweep.Leaps {
			want[sweep.Landing.Plus(sweep.Shift.Times(i/sweep.Leaps)).Plus(sweep.Leap.Times(-(i % sweep.Leaps)))] = true
		}
		around := chess.Window{Corner: sweep.Landing.Plus(chess.Offset{Rows: -30, Columns: -30}), Rows: 61, Columns: 61}
		for x := range around.Squares() {
			if sweep.Covers(x) != want[x] {
				t.Fatalf("%+v: %v is covered: want %v", sweep, x, want[x])
			}
		}
	})
}

func TestSweepAcrossAllOfInt64(t *testing.T) {
	sweep := chess.Sweep{
		Landing: chess.Square{Row: -9e18}, Shift: chess.Offset{Rows: 4}, Times: 4e18,
		Leap: chess.Offset{Columns: -3}, Leaps: 1e18,
	}
	for x, want := range map[chess.Square]bool{
		{Row: 1e18, Column: 3e17}: true, {Row: 1e18 - 1, Column: 3e17}: false, {Row: 1e18, Column: 3e17 + 1}: false, {Row: 1e18, Column: -3}: false,
	} {
		if sweep.Covers(x) != want {
			t.Errorf("%v is covered: want %v", x, want)
		}
	}
}
