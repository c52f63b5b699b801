package empty

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

type fataler interface {
	Fatalf(format string, args ...any)
}

func at(row, column int64) chess.Square { return chess.Square{Row: row, Column: column} }

func freeDistances(t fataler, piece *chess.Piece) search.Estimate {
	table, err := lattice.Compile(piece, budget.Unlimited(nil))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return table.Distance
}

// matchOracle holds every distance from start against the oracle, and the routes to one square in routeEvery.
func matchOracle(t fataler, piece *chess.Piece, board chess.Board, start chess.Square, free search.Estimate, routeEvery int) error {
	field, err := New(piece, board, start, free, budget.Unlimited(nil))
	if err != nil {
		return err
	}
	want := chesstest.Distances(piece, board, start)
	for target := range board.Whole().Squares() {
		withRoute := (board.Index(target)+board.Index(start))%routeEvery == 0
		found, err := field.Find(target, withRoute)
		answer, _ := found.Distance.Answer()
		if err == nil && withRoute {
			err = chesstest.CheckRuns(chesstest.Query(piece, board, start, target), answer, found.Runs)
		}
		if err != nil || found.Distance != want(target) {
			t.Fatalf("%v on %v, from %v to %v: got %v, %v; want %d", piece.Moves(), board, start, target, found, err, want(target))
		}
	}
	return nil
}

func TestBishopSetsBetweenAllSquares(t *testing.T) {
	for others := range chess.Set(8) {
		piece := (chess.Bishop | others*chess.Knight).Piece()
		for _, size := range [][2]int64{{4, 4}, {4, 21}, {21, 4}, {5, 20}, {20, 5}, {6, 23}, {23, 6}, {7, 8}, {8, 25}} {
			board := chesstest.Board(size[0], size[1])
			for start := range board.Whole().Squares() {
				if err := matchOracle(t, piece, board, start, nil, 11); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

// boardsFor draws a narrow board that is long enough to be shortened, or one that is only just wide.
func boardsFor(piece *chess.Piece) *rapid.Generator[chess.Board] {
	return rapid.Custom(func(t *rapid.T) chess.Board {
		m := min(piece.Reach(), 4)
		width, length := rapid.Int64Range(1, 6).Draw(t, "width"), rapid.Int64Range(100, 300).Draw(t, "length")
		switch rapid.IntRange(0, 3).Draw(t, "shape") {
		case 0:
			width, length = 5*m+rapid.Int64Range(0, 2).Draw(t, "more"), rapid.Int64Range(5*m, 5*m*(m+1)).Draw(t, "wide length")
		case 1:
			width = rapid.Int64Range(1, 5*m).Draw(t, "middling width")
		}
		if rapid.Bool().Draw(t, "upright") {
			return chesstest.Board(length, width)
		}
		return chesstest.Board(width, length)
	})
}

func TestSetsAndNamedLeapersAreNeverRefused(t *testing.T) {
	var pieces []*chess.Piece
	for set := chess.Set(1); set < chess.SetCount; set++ {
		pieces = append(pieces, set.Piece())
	}
	for _, name := range betza.Names {
		if piece := chesstest.Named(name.Name); !piece.Rides() {
			pieces = append(pieces, piece, piece)
		}
	}
	chesstest.Check(t, func(t *rapid.T) {
		first := rapid.IntRange(0, 24).Draw(t, "first piece")
		for i := first; i < len(pieces); i += 25 {
			board := boardsFor(pieces[i]).Draw(t, "board")
			if err := matchOracle(t, pieces[i], board, chesstest.SquareIn(board).Draw(t, "start"), freeDistances(t, pieces[i]), 211); err != nil {
				t.Fatalf("%v on %v: %v", pieces[i].Moves(), board, err)
			}
		}
	})
}

func TestRandomPiecesAreRightOrRefused(t *testing.T) {
	var tried, answered int
	chesstest.Check(t, func(t *rapid.T) {
		tried++
		piece := chesstest.Piece(3, true).Draw(t, "piece")
		board := boardsFor(piece).Draw(t, "board")
		var free search.Estimate
		if !piece.Rides() {
			free = freeDistances(t, piece)
		}
		switch err := matchOracle(t, piece, board, chesstest.SquareIn(board).Draw(t, "start"), free, 53); {
		case err == nil:
			answered++
		case !piece.Rides() || !errors.Is(err, budget.ErrUnproved):
			t.Fatal(err)
		}
	})
	if answered < tried/2 {
		t.Errorf("only %d of %d pieces were answered", answered, tried)
	}
}

// The first copy of each board is too short to repeat, or leaves out a part of a period.
func TestACopyThatFailsIsMadeAgain(t *testing.T) {
	for _, notation := range []string{"(5,0)", "f(7,0)f(8,0)", "(4,3)"} {
		if err := matchOracle(t, chesstest.Named(notation), chesstest.Board(1001, 7), at(2, 1), nil, 997); err != nil {
			t.Errorf("%s: %v", notation, err)
		}
	}
}
