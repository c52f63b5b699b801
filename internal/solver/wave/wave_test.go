package wave

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var anyPiece = chesstest.UsualOrOddPiece(func(*chess.Piece) bool { return true }, "K", "N", "Q", "R4", "NN", "nN", "walker", "gold")

func TestBetweenAndRegionsMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		start, g := chesstest.OpenSquare(rng, board), NewGrid(piece, board)
		want := chesstest.Distances(piece, board, start)

		// A search that is stopped must leave nothing behind for the next borrower.
		_, _ = RegionFrom(g, g.Cell(start), budget.NewMeter(budget.Budget{Probes: rng.Int64N(500)}, t.Context().Err))
		region, err := RegionFrom(g, g.Cell(start), budget.Unlimited(nil))
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			target := chesstest.OpenSquare(rng, board)
			got, err := Between(g, start, target, budget.Unlimited(nil))
			if err != nil || got != want(target) || region.Has(g.Cell(target)) != (got != chess.NoRoute) {
				t.Fatalf("%v to %v: got %d, %v, want %d; the region says %v",
					start, target, got, err, want(target), region.Has(g.Cell(target)))
			}
		}
	})
}

func TestCellsNameEachSquareOnce(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		board, _ := chesstest.OddBoard(t)
		g := NewGrid(anyPiece.Draw(t, "piece"), board)
		var open int64
		for _, patch := range g.OpenPatches(board.Whole()) {
			for cell := range patch.Cells {
				if square := g.Square(cell); !board.Open(square) || g.Cell(square) != cell {
					t.Fatalf("cell %d is %v", cell, square)
				}
				open++
			}
		}
		if want := int64(board.Area()) - board.BlockedCount(); open != want {
			t.Fatalf("%d cells are open, want %d", open, want)
		}
	})
}

func TestBetweenSoonFindsAnEndThatIsWalledIn(t *testing.T) {
	board := chesstest.Pictured(1000, 1000, func(row, column int) bool { return max(row, column) == 3 })
	g, inside, outside := NewGrid(chess.King.Piece(), board), chess.Square{Row: 1, Column: 1}, chess.Square{Row: 500, Column: 500}
	for _, ends := range [][2]chess.Square{{inside, outside}, {outside, inside}} {
		meter := budget.Unlimited(nil)
		if got, _ := Between(g, ends[0], ends[1], meter); got != chess.NoRoute || meter.Used().Probes > 2000 {
			t.Errorf("from %v: got %d, with %d probes", ends[0], got, meter.Used().Probes)
		}
	}
}
