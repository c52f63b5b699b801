package chess

import (
	"iter"

	"github.com/knightly/knightly/internal/chess/fault"
)

// What a map holds in place of a distance.
const (
	MapUnreachable = -1
	MapBlocked     = -2
)

// A Window is a rectangle of squares.
type Window struct {
	Corner        Square // the bottom left
	Rows, Columns int64
}

// Whole returns the window that shows all of a bounded board.
func (b Board) Whole() Window { return Window{Square{1, 1}, b.rows, b.columns} }

// CheckWindow says why w cannot be mapped on b.
func (b Board) CheckWindow(w Window) *fault.Error {
	if w.Rows < 1 || w.Columns < 1 {
		return fault.New(fault.OutOfRange, "window", "%dx%d has no squares", w.Rows, w.Columns)
	}
	if w.Rows > MaxSearchSquares/w.Columns {
		return fault.New(fault.LimitExceeded, "window", "%dx%d has more than max_search_squares, %d", w.Rows, w.Columns, MaxSearchSquares)
	}
	if err := b.CheckInside("window.corner", w.Corner); err != nil {
		return err
	}
	err := b.CheckInside("", w.Corner.Plus(Offset{w.Rows - 1, w.Columns - 1}))
	if err != nil {
		err.Field, err.Message = "window", "its far corner is too far: "+err.Message
	}
	return err
}

// Contains reports whether s lies in w.
func (w Window) Contains(s Square) bool {
	d := w.Corner.To(s)
	return d.Rows >= 0 && d.Rows < w.Rows && d.Columns >= 0 && d.Columns < w.Columns
}

// Squares yields the squares of w, row by row from the bottom left.
func (w Window) Squares() iter.Seq[Square] {
	return func(yield func(Square) bool) {
		for row := range w.Rows {
			for column := range w.Columns {
				if !yield(w.Corner.Plus(Offset{row, column})) {
					return
				}
			}
		}
	}
}

// Bands cuts w into windows of at most limit squares that keep the order of
// Squares: whole rows, or pieces of a row that is longer than that.
func (w Window) Bands(limit int64) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		rows, columns := max(1, limit/w.Columns), min(limit, w.Columns)
		for row := int64(0); row < w.Rows; row += rows {
			for column := int64(0); column < w.Columns; column += columns {
				if !yield(Window{w.Corner.Plus(Offset{row, column}), min(rows, w.Rows-row), min(columns, w.Columns-column)}) {
					return
				}
			}
		}
	}
}
