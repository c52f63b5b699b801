package sparse

import (
	"math/rand/v2"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// drawClumsyLeaper returns a piece that turns badly, and so swings wide of a clump of blocked squares.
func drawClumsyLeaper(rng *rand.Rand) *chess.Piece {
	if rng.IntN(2) == 0 {
		return chesstest.Named(chesstest.OneOf(rng, "silver", "gold", "fFbW", "frFblW", "N", "nN", "walker", "fhNbW", "fDbF"))
	}
	reach := chesstest.Between[int64](rng, 1, 2)
	var moves []chess.Move
	for count := chesstest.Between(rng, 3, 5); len(moves) < count; {
		leap := chess.Offset{Rows: chesstest.Between(rng, -reach, reach), Columns: chesstest.Between(rng, -reach, reach)}
		if leap.Reach() > 0 {
			moves = append(moves, chess.Move{Leap: leap, Range: 1})
		}
	}
	return chess.NewPiece(moves)
}

// Nothing lies outside the clump to make the box larger, so a route round it has only the box's own margin.
func TestTheBoxHasRoomForEveryRouteRoundAClump(t *testing.T) {
	rng := chesstest.RandFor(t)
	for range 300 {
		piece := drawClumsyLeaper(rng)
		room := 10 * piece.Reach() // on the oracle's board, which stands for the infinite one
		clump := chess.Window{Corner: at(room+1, room+1), Rows: 2 + rng.Int64N(6), Columns: 2 + rng.Int64N(6)}
		var open, blocked []chess.Square
		percent := chesstest.Between(rng, 30, 85)
		for x := range clump.Squares() {
			if rng.IntN(100) < percent {
				blocked = append(blocked, x)
			} else {
				open = append(open, x)
			}
		}
		if len(open) == 0 || len(blocked) == 0 {
			continue
		}
		board, start := chesstest.Blocked(chess.Board{}, blocked...), chesstest.OneOf(rng, open...)
		literal := chesstest.Blocked(chesstest.Board(clump.Rows+2*room, clump.Columns+2*room), blocked...)
		want := chesstest.Distances(piece, literal, start)

		solver := solverFor(piece)
		mapped, err := solver.Map(chesstest.Query(piece, board, start, start), clump)
		if err != nil {
			t.Fatalf("%v from %v among %v: %v", piece.Moves(), start, blocked, err)
		}
		for _, target := range open {
			if got, err := mapped(target); err != nil || got != want(target) {
				t.Fatalf("%v from %v to %v among %v: the map has %d, %v; want %d", piece.Moves(), start, target, blocked, got, err, want(target))
			}
			if target == start {
				continue
			}
			found, err := solver.byShrinking(chesstest.Query(piece, board, start, target), true)
			if budget.GaveUp(err) && want(target) == chess.NoRoute {
				continue
			}
			if err != nil || found.Distance != want(target) {
				t.Fatalf("%v from %v to %v among %v: got %v, %v; want %d", piece.Moves(), start, target, blocked, found, err, want(target))
			}
		}
	}
}
