package pursuit

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

type fataler interface {
	Fatalf(format string, args ...any)
}

// chaseAll holds Chase against Any, which the oracle checks,
// for a pursuer on one square and the pawn on an evenly spaced sample of the others.
func chaseAll(t fataler, piece *chess.Piece, board chess.Board, pursuer chess.Square, every int) (refused []*chess.Question) {
	meter := budget.Unlimited(nil)
	var free search.Estimate
	if !piece.Rides() {
		table, _ := lattice.Compile(piece, meter)
		free = table.Distance
	}
	field, fieldErr := empty.New(piece, board, pursuer, free, meter)
	for pawn := range board.Whole().Squares() {
		if pawn == pursuer || (board.Index(pawn)+board.Index(pursuer))%every != 0 {
			continue
		}
		game := &chess.Question{Kind: chess.Game, Piece: piece, Board: board, From: pursuer, To: pawn}
		var got chess.Answer
		var runs []chess.Run
		err := fieldErr
		if err == nil {
			got, runs, err = Chase(game, field, true, meter)
		}
		if errors.Is(err, budget.ErrUnproved) {
			refused = append(refused, game)
			continue
		}
		if err == nil {
			err = chesstest.CheckRuns(game, got, runs)
		}
		if want, _, _ := Any(game, false, budget.Unlimited(nil)); err != nil || got != want {
			t.Fatalf("%v on %v, pursuer %v, pawn %v: got %v, %v, %v; want %v", piece.Moves(), board, pursuer, pawn, got, runs, err, want)
		}
	}
	return refused
}

func TestNoOrthodoxPursuerIsRefused(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		rows, columns := rapid.Int64Range(3, 130).Draw(t, "rows"), rapid.Int64Range(2, 6).Draw(t, "columns")
		if rapid.IntRange(0, 2).Draw(t, "wide") == 0 {
			rows, columns = rapid.Int64Range(3, 40).Draw(t, "wide rows"), rapid.Int64Range(7, 70).Draw(t, "wide columns")
		}
		board := chesstest.Board(rows, columns)
		pursuer := chesstest.SquareIn(board).Draw(t, "pursuer")
		for set := chess.Set(1); set < chess.SetCount; set++ {
			every := 1 + board.Area()/24*2
			if set&(chess.Queen|chess.Rook) != 0 { // their games are all alike
				every = 1 + board.Area()/4*2
			}
			if refused := chaseAll(t, set.Piece(), board, pursuer, every); len(refused) > 0 {
				t.Fatalf("%v is refused: %+v", set, refused[0])
			}
		}
	})
}

func TestOtherPursuersAreRightOrRefused(t *testing.T) {
	var refusals int
	chesstest.Check(t, func(t *rapid.T) {
		board := chesstest.Board(rapid.Int64Range(3, 90).Draw(t, "rows"), rapid.Int64Range(2, 16).Draw(t, "columns"))
		named := rapid.Map(rapid.SampledFrom([]string{"W", "F", "D", "A", "C", "Z", "gold", "silver", "ffN", "NN", "RN", "BW", "WAD"}), chesstest.Named)
		piece := rapid.OneOf(chesstest.Piece(3, true), named).Draw(t, "piece")
		refusals += len(chaseAll(t, piece, board, chesstest.SquareIn(board).Draw(t, "pursuer"), 1+board.Area()/100*2))
	})
	if refusals == 0 {
		t.Error("nothing was refused, so the checks that refuse were never seen to")
	}
}
