package pursuit

import (
	"context"
	"runtime"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// A measuringContext measures the heap at one check for cancellation, which Any makes once a turn.
type measuringContext struct {
	context.Context
	checksLeft int64
	live       int64
}

func (c *measuringContext) Err() error {
	c.checksLeft--
	if c.checksLeft == 0 {
		c.live = liveBytes()
	}
	return nil
}

func TestAnyBytesCoversTheLastTurn(t *testing.T) {
	// A pursuer that keeps to the top row and to its own colour of column never meets the pawn.
	piece := chess.NewPiece([]chess.Move{
		{Leap: chess.Offset{Columns: 2}, Range: 1},
		{Leap: chess.Offset{Columns: -2}, Range: 1},
	})
	const side = chess.MaxPursuitSide
	game := &chess.Question{
		Kind: chess.Game, Piece: piece, Board: chesstest.Board(side, side),
		From: chess.Square{Row: side, Column: 2}, To: chess.Square{Row: 1, Column: 1},
	}
	for _, withRoute := range []bool{false, true} {
		ctx := &measuringContext{Context: t.Context(), checksLeft: lastTurn(game)}
		before := liveBytes()
		if _, _, err := Any(game, withRoute, ctx.Err); err != nil || ctx.live == 0 {
			t.Fatalf("the game ended before its last turn: %v", err)
		}
		if held, bound := ctx.live-before, AnyBytes(game, withRoute); held > bound {
			t.Errorf("with route %v: it holds %d bytes, but AnyBytes is %d", withRoute, held, bound)
		}
	}
}
