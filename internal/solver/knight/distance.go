// Package knight gives the knight's distances in constant time, on the
// infinite board and on any empty bounded one.
package knight

import "github.com/knightly/knightly/internal/chess"

// Distance returns the fewest knight moves that cover d on the infinite board.
//
// Fold d to x ≥ y ≥ 0. A move adds at most 2 to x and at most 3 to x+y, and
// changes the square's colour, so the distance is at least the least n ≥
// max(x/2, (x+y)/3) with the parity of x+y. That bound is met but for two
// offsets: the tests show it for the near ones, and for a far one each move
// of the two long runs (see Runs) lowers the bound by one, and they leave a near one.
//
// Each part of d may be up to ±4·10^18: x+y+2 then stays below 2^63.
func Distance(d chess.Offset) int64 {
	d = d.Fold()
	if d.Rows <= 2 {
		switch d {
		case chess.Offset{Rows: 1}:
			return 3
		case chess.Offset{Rows: 2, Columns: 2}:
			return 4
		}
	}
	n := LowerBound(d)
	return n + (n^d.Rows^d.Columns)&1
}

// LowerBound returns max(x/2, (x+y)/3), rounded up, for a folded offset (x, y).
func LowerBound(d chess.Offset) int64 {
	x, y := uint64(d.Rows), uint64(d.Columns)
	return int64(max((x+1)/2, (x+y+2)/3))
}

// DistanceOn returns the fewest knight moves between two squares of an empty
// bounded board, and whether there is a way.
//
// Edges can only lengthen a route. On a board at least three wide, a far pair
// has a shortest route whose long runs stay on the board (see Runs), so only near
// pairs can differ from the infinite board, and only by what lies near them.
// The long runs stay within the rectangle that the two squares span, but for a zigzag, which needs one column
// beside it. The tests search every pair on boards large enough to hold each such case.
func DistanceOn(board chess.Board, from, to chess.Square) (moves int64, reachable bool) {
	d := from.To(to).Fold()
	width := min(board.Rows(), board.Columns())
	switch {
	case d.Rows == 0:
		return 0, true
	case width == 1:
		return 0, false
	case width == 2:
		// Every move goes two squares along the board and changes side.
		moves = d.Rows / 2
		return moves, d.Rows%2 == 0 && moves%2 == d.Columns
	case d.Rows <= 3:
		return nearDistance(board, from, to)
	}
	return Distance(d), true
}

// nearDistance lists the ways in which the edges of a board at least three
// wide get in the knight's way.
func nearDistance(board chess.Board, from, to chess.Square) (moves int64, reachable bool) {
	rows, columns := board.Rows(), board.Columns()
	if rows < columns || rows == columns && from.Row == to.Row {
		rows, columns = columns, rows
		from = chess.Square{Row: from.Column, Column: from.Row}
		to = chess.Square{Row: to.Column, Column: to.Row}
	}
	corner := func(s chess.Square) bool {
		return (s.Row == 1 || s.Row == rows) && (s.Column == 1 || s.Column == columns)
	}
	centre := chess.Square{Row: 2, Column: 2}
	midline := columns == 3 && from.Column == 2 && to.Column == 2

	switch d := from.To(to).Fold(); {
	case rows == 3 && (from == centre || to == centre):
		return 0, false
	case d == chess.Offset{Rows: 1, Columns: 1} && (corner(from) || corner(to)):
		return 4, true // both two-move routes leave the board
	case d == chess.Offset{Rows: 3} && corner(from) && corner(to):
		return 5, true // the ends of a side four squares long
	case midline && d.Rows == 2:
		return 4, true // two moves would swing two columns out
	case midline && d.Rows == 1 && rows == 4 && from.Row+to.Row == 5:
		return 5, true // the two middle squares of the 4x3 board
	default:
		return Distance(d), true
	}
}
