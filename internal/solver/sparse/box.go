package sparse

import (
	"iter"

	"github.com/knightly/knightly/internal/chess"
)

// boxReaches is the margin, in longest moves, that a leaper needs round the squares of a problem on the infinite board.
//
// Let B be the least rectangle that holds those squares, and m the longest move. A move between two squares beyond the
// same side of B is open, even if it is lame or a limited ride, since it passes only squares of the rectangle that it
// spans. So a stretch of a route may be reordered in any way that stays beyond that side.
//
//  1. A maximal stretch to the right of B starts and ends within m of B. Play a rightward move of it when within m,
//     and a leftward one otherwise. Once either kind runs out, the rest go straight to the end's column. The stretch
//     then stays to the right of B, and within 2m. Do the same on the left.
//  2. A maximal stretch more than 2m above B now starts and ends within 3m above B and 2m beside it. In the Steinitz
//     order it keeps within 2m of the straight line between its ends. So it stays above B, within 5m above and 4m
//     beside. Do the same below.
const boxReaches = 5

func widen(w chess.Window, margin int64) chess.Window {
	return chess.Window{Corner: w.Corner.Plus(chess.Offset{Rows: -margin, Columns: -margin}), Rows: w.Rows + 2*margin, Columns: w.Columns + 2*margin}
}

// include returns the least window that has w and x.
func include(w chess.Window, x chess.Square) chess.Window {
	corner := chess.Square{Row: min(w.Corner.Row, x.Row), Column: min(w.Corner.Column, x.Column)}
	top, right := max(w.Corner.Row+w.Rows, x.Row+1), max(w.Corner.Column+w.Columns, x.Column+1)
	return chess.Window{Corner: corner, Rows: top - corner.Row, Columns: right - corner.Column}
}

// boxAround returns a window within which a leaper has a shortest route between any two squares of w.
func boxAround(piece *chess.Piece, w chess.Window, blocked iter.Seq[chess.Square]) chess.Window {
	for x := range blocked {
		w = include(w, x)
	}
	var longestPath int64 // a blocked square stops the lame leaps that start this near it
	for _, m := range piece.Moves() {
		longestPath = max(longestPath, m.Path.Length(m.Leap))
	}
	return widen(w, longestPath+boxReaches*piece.Reach())
}

// A crop is a window as a bounded board of its own.
type crop struct {
	board chess.Board
	shift chess.Offset // from a square to its place on the board
}

// cropOf returns false if w is larger than a board can be.
func cropOf(w chess.Window, blocked iter.Seq[chess.Square]) (c crop, fits bool) {
	c.shift = w.Corner.To(chess.Square{Row: 1, Column: 1})
	board, err := chess.NewBoard(w.Rows, w.Columns)
	if err != nil {
		return crop{}, false
	}
	var inside []chess.Square
	for x := range blocked {
		if w.Contains(x) {
			inside = append(inside, x.Plus(c.shift))
		}
	}
	c.board, err = board.Block(inside, nil)
	return c, err == nil
}
