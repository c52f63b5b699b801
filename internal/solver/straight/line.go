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
func Stray(direction, offset chess.Offset) float64 { return math.Abs(cross(direction, offset)) }

func cross(d, e chess.Offset) float64 {
	return float64(float64(d.Rows)*float64(e.Columns)) - float64(float64(d.Columns)*float64(e.Rows))
}

// TwoSlides returns the two slides that cover d and stray least, if there are any. Slides are the moves with no limit.
func TwoSlides(piece *chess.Piece, d chess.Offset) (slides [2]chess.Step, found bool) {
	// One goes to each side of the straight line, and they stray alike in either order.
	var buffers [2][8]*chess.Move
	left, right := buffers[0][:0], buffers[1][:0]
	for i := range piece.Moves() {
		switch m := &piece.Moves()[i]; {
		case m.Range != chess.Unlimited:
		case cross(d, m.Leap) < 0:
			left = append(left, m)
		default:
			right = append(right, m)
		}
	}
	least := math.Inf(1)
	for _, m := range left {
		for _, n := range right {
			area := float64(m.Leap.Cross(n.Leap))
			if stray := Stray(d, m.Leap) * Stray(d, n.Leap) / area; area > 0 && stray < least {
				if first, covers := firstSlide(d, m.Leap, n.Leap); covers {
					slides, least = [2]chess.Step{{Piece: m.Name, Offset: first}, {Piece: n.Name, Offset: d.Minus(first)}}, stray
				}
			}
		}
	}
	return slides, !math.IsInf(least, 1)
}

// firstSlide returns the multiple of u that a multiple of v completes to d, if both are positive and fit int64.
func firstSlide(d, u, v chess.Offset) (slide chess.Offset, covers bool) {
	a, b, whole := d.Coefficients(u, v)
	slide, fits := chess.Offset{}.Advance(u, a)
	_, restFits := d.Advance(slide, -1)
	return slide, whole && a > 0 && b > 0 && a != math.MaxInt64 && fits && restFits
}
