package astar

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func kingsEstimate(d chess.Offset) chess.Distance { return chess.Distance(d.Reach()) }

func TestDistanceMatchesTheOracleAndRouteAWholeSearch(t *testing.T) {
	pieces := chesstest.UsualOrOddPiece(Serves, "K", "N", "W", "zebra", "nN", "nZ", "walker", "gold", "silver")
	chesstest.Check(t, func(t *rapid.T) {
		piece := pieces.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		estimate := search.Rough(piece)
		table, err := lattice.Compile(piece, budget.NewMeter(budget.Budget{Probes: 250_000, Bytes: 1 << 20}, t.Context().Err))
		if err == nil && rng.IntN(4) > 0 {
			estimate = table.Distance
		}
		start, finder := chesstest.OpenSquare(rng, board), NewFinder(piece, board)
		distances := chesstest.Distances(piece, board, start)
		for range 20 {
			q := chesstest.Query(piece, board, start, chesstest.OpenSquare(rng, board))
			want := search.Found{Distance: distances(q.To)}
			if want.Distance != chess.NoRoute {
				want.Runs, _ = search.Trace(q, int64(want.Distance), distances, budget.Unlimited(nil))
			}
			if got, err := finder.Find(q, estimate, true, budget.Unlimited(nil)); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%v to %v: got %v, %v, want %v", q.From, q.To, got, err, want)
			}
		}
	})
}

func TestMarksOfEarlierQueriesAreClearedBeforeTheyWrap(t *testing.T) {
	board := chesstest.Maze(256)
	q := chesstest.Query(chess.King.Piece(), board, chess.Square{Row: 1, Column: 1}, chess.Square{Row: 3, Column: 1})
	finder := NewFinder(q.Piece, board)
	for range 4 { // A pool may drop what it is given.
		s := finder.start(q, kingsEstimate, 2)
		s.top = math.MaxUint32 - 1
		for i := range s.marks {
			s.marks[i] = s.top
		}
		s.release()
		if got, err := finder.Find(q, kingsEstimate, false, budget.Unlimited(nil)); err != nil || got.Distance != 510 {
			t.Fatalf("got %d, %v", got.Distance, err)
		}
	}
}

func TestOpenGroundCostsOnlyTheRoute(t *testing.T) {
	board := chesstest.Blocked(chesstest.Board(1000, 1000), chess.Square{Row: 1000, Column: 1})
	q := chesstest.Query(chess.King.Piece(), board, chess.Square{Row: 1, Column: 300}, chess.Square{Row: 901, Column: 500})
	meter := budget.Unlimited(nil)
	got, err := NewFinder(q.Piece, board).Find(q, kingsEstimate, true, meter)
	if err != nil || got.Distance != 900 || meter.Used().Probes > 900*32 {
		t.Errorf("got %d, %v, with %d probes", got.Distance, err, meter.Used().Probes)
	}
}

func TestStacksKeepToTheBudget(t *testing.T) {
	board := chesstest.Rooms(200)
	q := chesstest.Query(chess.King.Piece(), board, chess.Square{Row: 1, Column: 1}, chess.Square{Row: 190, Column: 150})
	meter := budget.NewMeter(budget.Budget{Probes: math.MaxInt64, Bytes: 256}, t.Context().Err)
	if _, err := NewFinder(q.Piece, board).Find(q, kingsEstimate, false, meter); !errors.Is(err, budget.ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
}
