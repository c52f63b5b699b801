package sparse

import (
	"math/big"

	"github.com/knightly/knightly/internal/chess"
)

// axes are the two leaps that make most of a far route. Any leap is a·u + b·v
// with a + b ≤ 1, and so wastes 1 − a − b of a move.
type axes struct {
	u, v chess.Offset
}

func (x axes) area() int64 { return x.u.Cross(x.v) }

func (x axes) leap(axis int) chess.Offset { return [2]chess.Offset{x.u, x.v}[axis] }

// scaled returns the coefficients of a small offset, times the area.
func (x axes) scaled(d chess.Offset) (a, b int64) { return d.Cross(x.v), x.u.Cross(d) }

// floor returns the coefficients of any offset, rounded down, and whether they fit int64.
func (x axes) floor(d chess.Offset) (coefficients [2]int64, fits bool) {
	area := big.NewInt(x.area())
	a, b := d.BigCross(x.v), x.u.BigCross(d)
	a.Div(a, area)
	b.Div(b, area)
	return [2]int64{a.Int64(), b.Int64()}, a.IsInt64() && b.IsInt64()
}

// gapFor returns how wide an empty band must be, in coefficients, for an axis to be put
// into or taken out of any route that covers the small offset d in at most the given number of moves.
func (x axes) gapFor(leaps []chess.Offset, d chess.Offset, moves int64) int64 {
	area := x.area()
	a, b := x.scaled(d)
	waste := big.NewInt(moves*area - a - b)

	// byWaste is the most of a coefficient that leaps which waste something can cover in all.
	var byWaste, longest int64
	for _, leap := range leaps {
		a, b := x.scaled(leap)
		size := max(chess.Abs(a), chess.Abs(b))
		longest = max(longest, (size+area-1)/area)
		if a+b < area {
			covered := new(big.Int).Mul(waste, big.NewInt(size))
			covered.Quo(covered, big.NewInt(area)).Quo(covered, big.NewInt(area-a-b))
			byWaste = max(byWaste, covered.Int64()+1)
		}
	}
	return byWaste + area + 4*longest + 3
}

// pathMargin returns the most, in coefficients, by which a lame leap's origin can differ from a square that stops it.
func (x axes) pathMargin(piece *chess.Piece) (margin int64) {
	for _, m := range piece.Moves() {
		for d := range m.Path.Offsets(m.Leap) {
			a, b := x.scaled(d)
			margin = max(margin, max(chess.Abs(a), chess.Abs(b))/x.area()+1)
		}
	}
	return margin
}

// neverGoBack reports whether no leap has a negative coefficient.
func (x axes) neverGoBack(leaps []chess.Offset) bool {
	for _, leap := range leaps {
		if a, b := x.scaled(leap); min(a, b) < 0 {
			return false
		}
	}
	return true
}
