package solver

import (
	"math"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// furthestStray returns how many squares from the straight line q's route ever lands.
func furthestStray(t *testing.T, q *chess.Question) (squares float64) {
	t.Helper()
	_, route := solveWithRoute(t, q)
	d := q.From.To(q.To)
	rows, columns := float64(d.Rows), float64(d.Columns)
	for _, leg := range route {
		var shift chess.Offset
		for _, step := range leg.Steps {
			shift = shift.Plus(step.Offset)
		}
		at := q.From.To(leg.Start)
		for _, step := range leg.Steps {
			at = at.Plus(step.Offset)
			for _, e := range []chess.Offset{at, at.Plus(shift.Times(leg.Times - 1))} {
				squares = max(squares, math.Abs(rows*float64(e.Columns)-columns*float64(e.Rows))/math.Hypot(rows, columns))
			}
		}
	}
	return squares
}

func TestRoutesKeepNearTheStraightLine(t *testing.T) {
	boards := map[string]chess.Board{
		"infinite": infinite, "empty": chesstest.Board(300, 300), "huge": chesstest.Board(1e18, 1e18),
		"searched": chesstest.Blocked(chesstest.Board(300, 300), at(1, 1)), "sparse": chesstest.Blocked(infinite, at(1, 1)),
	}
	for name, board := range boards {
		for _, test := range []struct {
			piece string
			d     chess.Offset
			most  float64
		}{
			{"K", chess.Offset{Rows: 12}, 0},
			{"K", chess.Offset{Columns: 7}, 0},
			{"K", chess.Offset{Rows: 12, Columns: 5}, 1},
			{"K", chess.Offset{Rows: 200, Columns: 100}, 1},
			{"W", chess.Offset{Rows: 150, Columns: 50}, 1},
			{"N", chess.Offset{Rows: 200}, 2},
			{"N", chess.Offset{Rows: 150, Columns: 150}, 2},
			{"Z", chess.Offset{Rows: 180}, 4},
			{"Q", chess.Offset{Rows: 12, Columns: 5}, 3},
		} {
			start := at(20, 20)
			if got := furthestStray(t, query(parse(t, test.piece), board, start, start.Plus(test.d))); got > test.most {
				t.Errorf("%s, %s by %v: the route strays %.1f squares, want at most %v", name, test.piece, test.d, got, test.most)
			}
		}
	}
}

func TestAKingStepsRoundOneBlockedSquare(t *testing.T) {
	for _, board := range []chess.Board{infinite, chesstest.Board(300, 300), chesstest.Board(1e9, 1e9)} {
		for _, rows := range []int64{12, 200, 1e6} {
			start := at(1, 150)
			q := query(chess.King.Piece(), board, start, at(1+rows, 150))
			if !board.Contains(q.To) {
				continue
			}
			q.Board = chesstest.Blocked(board, at(1+rows/2, 150))
			if got := furthestStray(t, q); got > 2 {
				t.Errorf("%v, %d rows: the route strays %.0f squares", board, rows, got)
			}
		}
	}
}

func TestAKingKeepsToItsFile(t *testing.T) {
	king, chessboard := chess.King.Piece(), chesstest.Board(8, 8)
	for _, q := range []*chess.Question{
		query(king, chessboard, at(1, 5), at(8, 5)),
		query(king, chesstest.Blocked(chessboard, at(1, 1)), at(1, 5), at(8, 5)),
		game(king, chessboard, at(1, 5), at(7, 5)),
		game(king, chesstest.Board(1e6, 9), at(1, 5), at(1e6-1, 5)),
	} {
		_, route := solveWithRoute(t, q)
		if len(route) != 1 || len(route[0].Steps) != 1 || route[0].Steps[0].Columns != 0 {
			t.Errorf("%+v: the route is %v", q, route)
		}
	}
}
