package wave

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A king has so many shortest routes that its distances seldom show the loss of one step at a tile's edge.
func TestKingStepsFromEverySquareToExactlyItsNeighbours(t *testing.T) {
	board := chesstest.Board(24, 24)
	g := NewGrid(chess.King.Piece(), board)
	if !g.isKingOnSquareTiles {
		t.Fatal("the king does not take its own step on this board")
	}
	var cells []Cell
	for _, patch := range g.OpenPatches(board.Whole()) {
		for cell := range patch.Cells {
			cells = append(cells, cell)
		}
	}
	var w Wave
	for _, start := range cells {
		w.Start(g, start)
		if err := w.Step(budget.Unlimited(nil)); err != nil {
			t.Fatal(err)
		}
		for _, cell := range cells {
			from, to := g.Square(start), g.Square(cell)
			isNear := max(chess.Abs(to.Row-from.Row), chess.Abs(to.Column-from.Column)) <= 1
			if w.HasSeen(cell) != isNear {
				t.Fatalf("one step from %v reaches %v: got %v, want %v", from, to, !isNear, isNear)
			}
		}
	}
}
