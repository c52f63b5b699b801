package solver

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// boards returns every board up to side by side, and long narrow ones both ways up.
func boards(side, long int64) []chess.Board {
	var all []chess.Board
	for corner := range chesstest.Board(side, side).Whole().Squares() {
		all = append(all, chesstest.Board(corner.Row, corner.Column))
	}
	for width := int64(1); width <= 5; width++ {
		all = append(all, chesstest.Board(long, width), chesstest.Board(width, long))
	}
	return all
}

func TestKnightOnEverySmallBoard(t *testing.T) {
	chesstest.SkipIfShort(t)
	moves := oracle.Orthodox("N")
	for _, board := range append(boards(12, 26), chesstest.Board(18, 18)) {
		literal := oracle.Board{Rows: int(board.Rows()), Columns: int(board.Columns())}
		for start := range board.Whole().Squares() {
			distances := literal.Distances(moves, chesstest.Square(start))
			for target := range board.Whole().Squares() {
				matchQuery(t, query(plainKnight, board, start, target), literal, moves, distances)
			}
		}
	}
}

func TestKnightsLongestDistance(t *testing.T) {
	want := []int64{5, 4, 4, 5, 6, 6, 7, 8, 8} // OEIS A232007
	var got []int64
	session := shared.Session(Caller{})
	for side := int64(4); side <= 12; side++ {
		board := chesstest.Board(side, side)
		var longest int64
		for start := range board.Whole().Squares() {
			moves, err := mapOf(t.Context(), session, query(plainKnight, board, start, start))
			if err != nil {
				t.Fatal(err)
			}
			longest = max(longest, slices.Max(moves))
		}
		got = append(got, longest)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func hugeBoard(t *rapid.T, rows, columns int64) chess.Board {
	side := func(least int64) int64 {
		return rapid.OneOf(rapid.Int64Range(least, 6), rapid.Just(chess.MaxCoordinate), rapid.Int64Range(least, chess.MaxCoordinate)).Draw(t, "side")
	}
	return chesstest.Board(side(rows), side(columns))
}

func TestKnightOnHugeBoards(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		board := hugeBoard(t, 1, 1)
		for range 30 {
			start, target := chesstest.SquareIn(board).Draw(t, "start"), chesstest.SquareIn(board).Draw(t, "target")
			answer, _ := solveWithRoute(t, query(plainKnight, board, start, target))
			for _, m := range plainKnight.Moves() {
				if next := target.Plus(m.Leap); board.Contains(next) {
					atMost(t, query(plainKnight, board, start, next), answer, 1)
				}
			}
		}
	})
}

func TestRandomPiecesOnBlockedBoards(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.MaybeLame(chesstest.Piece(3, true)).Draw(t, "piece")
		board := chesstest.Board(rapid.Int64Range(1, 30).Draw(t, "rows"), rapid.Int64Range(1, 30).Draw(t, "columns"))
		start := chesstest.SquareIn(board).Draw(t, "start")
		literal := oracle.Board{Rows: int(board.Rows()), Columns: int(board.Columns()), Blocked: map[oracle.Square]bool{}}
		var listed []chess.Square
		bitmap := make([]byte, (board.Area()+7)/8)
		for i, square := range rapid.SliceOfN(chesstest.SquareIn(board), 0, board.Area()/2).Draw(t, "blocked") {
			if square == start {
				continue
			}
			literal.Blocked[chesstest.Square(square)] = true
			if i%2 == 0 {
				listed = append(listed, square)
			} else {
				bitmap[board.Index(square)/8] |= 1 << (board.Index(square) % 8)
			}
		}
		board, failure := board.Block(listed, bitmap)
		if failure != nil {
			t.Fatal(failure)
		}

		moves := chesstest.Moves(piece)
		distances := literal.Distances(moves, chesstest.Square(start))
		var want []int64
		for target := range board.Whole().Squares() {
			if literal.Blocked[chesstest.Square(target)] {
				want = append(want, chess.MapBlocked)
				continue
			}
			want = append(want, int64(distances[target.Row][target.Column]))
			matchQuery(t, query(piece, board, start, target), literal, moves, distances)
		}
		session := shared.Session(Caller{})
		if got, err := mapOf(t.Context(), session, query(piece, board, start, start)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("the map is %v, %v; want %v", got, err, want)
		}
	})
}

func TestRouteTooLong(t *testing.T) {
	// Every other column is a wall, open at the top and the bottom in turn.
	board := chesstest.Board(3, 4*chess.MaxRouteSteps)
	var walls []chess.Square
	for column := int64(2); column < board.Columns(); column += 2 {
		walls = append(walls, at(2, column), at(1+column%4, column))
	}
	board, _ = board.Block(walls, nil)
	q := query(parse(t, "W"), board, at(2, 1), at(2, board.Columns()))
	_, err := try(q, routed)
	if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Reason != fault.RouteTooLong {
		t.Errorf("got %v, want ROUTE_TOO_LONG", err)
	}
	if answer := solve(t, q); answer.Outcome != chess.Reachable {
		t.Errorf("without a route: %v", answer)
	}
}
