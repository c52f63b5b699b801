package pursuit

import (
	"errors"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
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
		var checkpoints, measuredAt, live int64
		meter := func() *budget.Meter {
			return budget.NewMeter(budget.Budget{Probes: 1e9, Bytes: AnyBytes(game, withRoute)}, func() error {
				if checkpoints++; checkpoints == measuredAt {
					live = liveBytes()
				}
				return nil
			})
		}
		_, _, firstErr := Any(game, withRoute, meter())
		measuredAt = 2 * checkpoints
		before := liveBytes()
		if _, _, err := Any(game, withRoute, meter()); firstErr != nil || err != nil || live == 0 {
			t.Fatalf("the game did not come to its last checkpoint: %v, %v", firstErr, err)
		}
		if held, bound := live-before, AnyBytes(game, withRoute); held > bound {
			t.Errorf("with route %v: it holds %d bytes, but AnyBytes is %d", withRoute, held, bound)
		}
	}
}

// These games are long enough to be played several times, each on a larger part of the board.
func TestLongGamesMatchTheOracle(t *testing.T) {
	pieces := rapid.OneOf(chesstest.Piece(2, true), rapid.Map(rapid.SampledFrom([]string{"WA", "FD", "W", "F", "Z", "sW", "bF"}), chesstest.Named))
	chesstest.Check(t, func(t *rapid.T) {
		board := chesstest.Board(rapid.Int64Range(70, 420).Draw(t, "rows"), rapid.Int64Range(2, 4).Draw(t, "columns"))
		if rapid.IntRange(0, 4).Draw(t, "shape") == 0 {
			board = chesstest.Board(board.Columns()+2, board.Rows())
		}
		game := &chess.Question{Kind: chess.Game, Piece: pieces.Draw(t, "piece"), Board: board}
		game.From, game.To = chesstest.SquareIn(board).Draw(t, "pursuer"), chesstest.SquareIn(board).Draw(t, "pawn")
		if game.From == game.To {
			t.Skip()
		}
		limit := budget.Budget{Probes: 1e7, Bytes: 1 << 20}
		if !AnyFits(game, limit) {
			limit = budget.NoLimit
		}
		got, runs, err := Any(game, true, budget.NewMeter(limit, func() error { return nil }))
		outcome, turns := chesstest.Literal(board).Play(chesstest.Moves(game.Piece), chesstest.Square(game.To), chesstest.Square(game.From))
		if err != nil || got.Outcome.String() != outcome || got.Moves != int64(turns) {
			t.Fatalf("%+v: got %v, %v; want %s in %d", game, got, err, outcome, turns)
		}
		if err := chesstest.CheckRuns(game, got, runs); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAPlayThatCannotFitDoesNotStart(t *testing.T) {
	board := chesstest.Board(1e9, 8)
	for name, pursuerRow := range map[string]int64{"W": 200_000, "R": 9} {
		game := &chess.Question{
			Kind: chess.Game, Piece: chesstest.Named(name), Board: board,
			From: chess.Square{Row: pursuerRow, Column: 1}, To: chess.Square{Row: 1, Column: 8},
		}
		meter := budget.NewMeter(budget.Budget{Probes: 3e8, Bytes: 32 << 20}, func() error { return nil })
		if _, _, err := Any(game, false, meter); !errors.Is(err, budget.ErrExceeded) || meter.Used().Probes > 0 {
			t.Errorf("%s: got %v after %d probes", name, err, meter.Used().Probes)
		}
	}
}

func TestAPursuerAboveThePawnOnTheTopRowHasAStalemate(t *testing.T) {
	game := &chess.Question{
		Kind: chess.Game, Piece: chesstest.Named("W"), Board: chesstest.Board(9, 2),
		From: chess.Square{Row: 9, Column: 1}, To: chess.Square{Row: 8, Column: 1},
	}
	if got, _, err := Any(game, false, budget.Unlimited(nil)); got != (chess.Answer{Outcome: chess.Stalemate}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
