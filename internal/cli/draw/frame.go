package draw

import (
	"fmt"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A frame is the rectangle of squares that a picture shows.
type frame struct {
	client.Window
	style notation.Style
}

// newFrame names the squares as in chess only if it can so name them all.
func newFrame(w client.Window, style notation.Style) frame {
	f := frame{Window: w}
	f.style = style.For(w.Corner, f.at(0, w.Columns-1))
	return f
}

// at returns the square that is y from the top and x from the left.
func (f frame) at(y, x int64) client.Square {
	return client.Square{Row: f.Corner.Row + f.Rows - 1 - y, Column: f.Corner.Column + x}
}

// squares yields the frame's squares, from the top row down.
func (f frame) squares(yield func(client.Square) bool) {
	for i := range f.Rows * f.Columns {
		if !yield(f.at(i/f.Columns, i%f.Columns)) {
			return
		}
	}
}

// place is the inverse of at.
func (f frame) place(s client.Square) (y, x int64) {
	return f.Corner.Row + f.Rows - 1 - s.Row, s.Column - f.Corner.Column
}

// index returns a square's place in a list that runs through the frame row by row from the bottom left.
func (f frame) index(s client.Square) int64 {
	return (s.Row-f.Corner.Row)*f.Columns + s.Column - f.Corner.Column
}

func (f frame) shows(s client.Square) bool {
	y, x := f.place(s)
	return y >= 0 && y < f.Rows && x >= 0 && x < f.Columns
}

// shownOf returns the set of those squares that the frame shows.
func (f frame) shownOf(squares []client.Square) map[client.Square]bool {
	shown := map[client.Square]bool{}
	for _, square := range squares {
		if f.shows(square) {
			shown[square] = true
		}
	}
	return shown
}

// rowNumber and columnNumber give the user's numbers.
func (f frame) rowNumber(y int64) int64    { return f.style.Numbers(f.at(y, 0)).Row }
func (f frame) columnNumber(x int64) int64 { return f.style.Numbers(f.at(0, x)).Column }

func (f frame) rowLabel(y int64) string { return strconv.FormatInt(f.rowNumber(y), 10) }

func (f frame) rowLabelWidth() int { return max(len(f.rowLabel(0)), len(f.rowLabel(f.Rows-1))) }

// columnLabel gives a long number's last digits. columnNote then gives the rest.
func (f frame) columnLabel(x int64) string {
	if f.columnNote() != "" {
		return fmt.Sprintf("%02d", chess.Abs(f.columnNumber(x))%100)
	}
	return f.style.Column(f.at(0, x))
}

func (f frame) columnNote() string {
	first, last := f.columnNumber(0), f.columnNumber(f.Columns-1)
	if first > -100 && last < 1000 {
		return ""
	}
	return fmt.Sprintf("columns %d to %d", first, last)
}

// roundStep returns the least of 1, 2, 5, 10, 20... that is enough. One of up to 10^18 must be.
func roundStep(isEnough func(step int64) bool) int64 {
	for power := int64(1); ; power *= 10 {
		for _, step := range []int64{power, 2 * power, 5 * power} {
			if isEnough(step) {
				return step
			}
		}
	}
}
