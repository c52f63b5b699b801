// Package straight chooses, among shortest routes, one that keeps near the straight line.
package straight

import (
	"math"

	"github.com/knightly/knightly/internal/chess"
)

// Stray measures how far a square at the given offset from a point lies from the
// line through that point. Values compare only for the same direction.
//
// Rounding here can change which shortest route is chosen, but never its length.
// The conversions stop the compiler from fusing, so every processor rounds alike.
func Stray(direction, offset chess.Offset) float64 {
	return math.Abs(float64(float64(direction.Rows)*float64(offset.Columns)) - float64(float64(direction.Columns)*float64(offset.Rows)))
}

// TwoSlides returns the first of two slides that cover d by way of a square that
// allows accepts: the nearest to the straight line. Slides are the moves with no limit.
func TwoSlides(piece *chess.Piece, d chess.Offset, allows func(first chess.Offset) bool) (first chess.Offset, found bool) {
	for _, m := range piece.Moves() {
		for _, n := range piece.Moves() {
			if m.Range != chess.Unlimited || n.Range != chess.Unlimited || m.Leap.Cross(n.Leap) == 0 {
				continue
			}
			a, b, whole := d.Coefficients(m.Leap, n.Leap)
			if !whole || a < 1 || b < 1 || a == math.MaxInt64 {
				continue
			}
			slide, fits := chess.Offset{}.Advance(m.Leap, a)
			_, restFits := d.Advance(slide, -1)
			if fits && restFits && (!found || Stray(d, slide) < Stray(d, first)) && allows(slide) {
				first, found = slide, true
			}
		}
	}
	return first, found
}
