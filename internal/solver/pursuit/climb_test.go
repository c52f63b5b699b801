package pursuit

import (
	"math/rand/v2"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// drawClimber returns a piece of which two moves go up to three rows straight up: more slowly than
// the pawn, as fast, or faster. A slow one is in time only for a while, as the pawn passes it.
func drawClimber(rng *rand.Rand) *chess.Piece {
	sideways := chesstest.OneOf[int64](rng, -2, -1, 1, 2)
	moves := []chess.Move{
		{Leap: chess.Offset{Rows: chesstest.Between[int64](rng, 0, 2), Columns: sideways}, Range: 1},
		{Leap: chess.Offset{Rows: chesstest.Between[int64](rng, -1, 1), Columns: -sideways}, Range: 1},
	}
	for range rng.IntN(3) {
		leap := chess.Offset{Rows: chesstest.Between[int64](rng, -2, 0), Columns: chesstest.Between[int64](rng, -2, 2)}
		if leap.Reach() > 0 {
			moves = append(moves, chess.Move{Leap: leap, Range: 1})
		}
	}
	return chess.NewPiece(moves)
}

func TestPursuersThatClimbAboutAsFastAsThePawnAreRightOrRefused(t *testing.T) {
	rng := chesstest.RandFor(t)
	var games, refusals int
	for range 200 {
		board := chesstest.Board(10+rng.Int64N(40), 2+rng.Int64N(6))
		pursuer := chess.Square{Row: 1 + rng.Int64N(board.Rows()), Column: 1 + rng.Int64N(board.Columns())}
		const every = 3
		games += board.Area() / every
		refusals += len(chaseAll(t, drawClimber(rng), board, pursuer, every))
	}
	if refusals > games/2 {
		t.Errorf("%d of about %d games were refused", refusals, games)
	}
}
