package solver

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

func TestEveryKnightGameOnSmallBoards(t *testing.T) {
	chesstest.SkipIfShort(t)
	moves := oracle.Orthodox("N")
	for _, board := range boards(9, 24) {
		if board.Rows() < 3 || board.Columns() < 2 {
			continue
		}
		for pawn := range board.Whole().Squares() {
			for pursuer := range board.Whole().Squares() {
				if pawn != pursuer {
					matchGame(t, game(plainKnight, board, pawn, pursuer), moves)
				}
			}
		}
	}
}

func TestKnightGamesOnHugeBoards(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		board := hugeBoard(t, 3, 2)
		mirror := func(s chess.Square) chess.Square { return at(s.Row, board.Columns()+1-s.Column) }
		for range 30 {
			pawn, pursuer := chesstest.SquareIn(board).Draw(t, "pawn"), chesstest.SquareIn(board).Draw(t, "pursuer")
			if pawn == pursuer {
				continue
			}
			answer, _ := solveWithRoute(t, game(plainKnight, board, pawn, pursuer))
			if mirrored := solve(t, game(plainKnight, board, mirror(pawn), mirror(pursuer))); mirrored != answer {
				t.Fatalf("%v, but %v in the mirror", answer, mirrored)
			}
			// No first move may lead to a game that ends sooner, or better, than this one allows.
			for _, m := range plainKnight.Moves() {
				next, pawnNext := pursuer.Plus(m.Leap), at(pawn.Row+1, pawn.Column)
				if !board.Contains(next) || pawnNext.Row >= board.Rows() || next == pawnNext {
					continue
				}
				later := solve(t, game(plainKnight, board, pawnNext, next))
				if later.Outcome != chess.Loss && (answer.Outcome != later.Outcome || answer.Moves > later.Moves+1) {
					t.Fatalf("%v, but after %v it is %v", answer, m.Leap, later)
				}
			}
		}
	})
}

func TestRandomPursuers(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Piece(3, true).Draw(t, "piece")
		board := chesstest.Board(rapid.Int64Range(3, 20).Draw(t, "rows"), rapid.Int64Range(2, 70).Draw(t, "columns"))
		for range 30 {
			pawn, pursuer := chesstest.SquareIn(board).Draw(t, "pawn"), chesstest.SquareIn(board).Draw(t, "pursuer")
			if pawn != pursuer {
				matchGame(t, game(piece, board, pawn, pursuer), chesstest.Moves(piece))
			}
		}
	})
}

func TestEveryOrthodoxPursuer(t *testing.T) {
	board := chesstest.Board(6, 4)
	for set := chess.Set(1); set < chess.SetCount; set++ {
		for pawn := range board.Whole().Squares() {
			for pursuer := range board.Whole().Squares() {
				if pawn != pursuer {
					matchGame(t, game(set.Piece(), board, pawn, pursuer), oracle.Orthodox(set.String()))
				}
			}
		}
	}
}
