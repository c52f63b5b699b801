package wave

import (
	"slices"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// A king has so many shortest routes that its distances seldom show the loss of one step at a tile's edge.
func TestKingStepsFromEverySquareToExactlyItsNeighbours(t *testing.T) {
	board := chesstest.Board(24, 24)
	g := NewGrid(chess.King.Piece(), board)
	if g.king != plainKing {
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

func TestWalkerStepsFromEverySquareAsTheOracleDoes(t *testing.T) {
	rng, piece, board := chesstest.Rand(), chesstest.Named("walker"), chesstest.Board(40, 40)
	board = chesstest.Blocked(board, chesstest.OpenSquares(rng, board, 200)...)
	board = chesstest.Occupied(board, chesstest.OpenSquares(rng, board, 200)...)
	g, literal := NewGrid(piece, board), chesstest.Literal(board)
	if g.king != walker {
		t.Fatal("the walker does not take its own step on this board")
	}
	var w Wave
	for from := range board.Whole().Squares() {
		if board.IsWall(from) {
			continue
		}
		w.Start(g, g.Cell(from))
		if err := w.Step(budget.Unlimited(nil)); err != nil {
			t.Fatal(err)
		}
		want, count := literal.Landings(chesstest.Moves(piece), chesstest.Square(from), oracle.Square{}), 0
		for _, patch := range w.Front {
			for cell := range patch.Cells {
				if count++; !slices.Contains(want, chesstest.Square(g.Square(cell))) {
					t.Fatalf("it steps from %v to %v", from, g.Square(cell))
				}
			}
		}
		if count != len(want) {
			t.Fatalf("from %v it has %d steps, but should have %v", from, count, want)
		}
	}
}
