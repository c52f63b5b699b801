package sparse

import (
	"iter"

	"github.com/knightly/knightly/internal/chess"
)

// boxReaches is the margin, in longest moves, that a leaper needs round the squares of a problem
// on the infinite board. Beyond those squares nothing is blocked, so a route's moves can be reordered
// there. Ordering them by column keeps the route within 2 moves to each side. A stretch that is more
// than 2 above or below then starts and ends within 3, and the Steinitz order keeps it within 2 of the
// straight line between its ends. That makes 5 above and below, and 4 to each side.
// docs/correctness.md has the whole argument.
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
