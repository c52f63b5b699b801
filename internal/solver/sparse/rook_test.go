package sparse

import (
	"errors"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestRookFieldMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		piece := chesstest.Named(chesstest.OneOf(rng, "R", "R", "fR", "fRsR", "fRrR", "vRlR"))
		literal := chesstest.Board(chesstest.Between[int64](rng, 5, 30), chesstest.Between[int64](rng, 5, 30))
		board, inside := literal, literal.Whole()
		if rng.IntN(2) == 0 {
			board, inside = chess.Board{}, widen(inside, -2) // The literal board then stands for the infinite one.
		}
		var blocked []chess.Square
		for range 1 + rng.IntN(4) {
			for x := range widen(chess.Window{Corner: chesstest.OpenSquare(rng, literal), Rows: 1, Columns: 1}, 2).Squares() {
				if inside.Contains(x) && rng.IntN(2) == 0 {
					blocked = append(blocked, x)
				}
			}
		}
		board, literal = chesstest.Blocked(board, blocked...), chesstest.Blocked(literal, blocked...)
		q := chesstest.Query(piece, board, chesstest.OpenSquare(rng, literal), chess.Square{})
		if !inside.Contains(q.From) {
			return
		}
		distances, err := Solver{Meter: budget.Unlimited(nil)}.shortCopy(q)
		if err != nil {
			t.Fatal(err)
		}
		want := chesstest.Distances(piece, literal, q.From)
		for q.To = range literal.Whole().Squares() {
			if board.Blocks(q.To) {
				continue
			}
			found, err := distances.Find(q.To, true)
			answer, _ := found.Distance.Answer()
			if err := errors.Join(err, chesstest.CheckRuns(q, answer, found.Runs)); err != nil || found.Distance != want(q.To) {
				t.Fatalf("%v to %v: got %v, %v; want %v", q.From, q.To, found.Distance, err, want(q.To))
			}
		}
	})
}
