package betza

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

func TestWalkerIsAKingThatCutsNoCorner(t *testing.T) {
	piece, err := Parse(" Walker ")
	if err != nil || piece.Set() != chess.King.Piece().Set() || piece.Reversed() != piece {
		t.Fatalf("got %+v, %v; want a piece that is a king on an empty board", piece, err)
	}
	from, step := chess.Square{Row: 1, Column: 1}, chess.Offset{Rows: 1, Columns: 1}
	ferz, _ := Parse("nF")
	for _, beside := range []chess.Square{{Row: 1, Column: 2}, {Row: 2, Column: 1}} {
		board, _ := chess.Board{}.Block([]chess.Square{beside}, nil)
		if !board.BlocksPath(from, piece.MoveFor(step, step)) {
			t.Errorf("the walker cuts the corner of %v", beside)
		}
		if board.BlocksPath(from, ferz.MoveFor(step, step)) {
			t.Errorf("%v stops nF", beside)
		}
	}
}

func TestGameRefusesTheWalker(t *testing.T) {
	if _, err := ParseFor(chess.Game, "walker"); err == nil || err.Reason != fault.InvalidBetza {
		t.Errorf("got %v, want INVALID_BETZA", err)
	}
}
