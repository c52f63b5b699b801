package lattice

import (
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
)

// A wide is a signed 128-bit number. The cross product of a leap and an offset
// of 2·10^18 needs up to 76 bits.
type wide struct {
	high int64
	low  uint64
}

func wideCross(a, b chess.Offset) wide {
	leftHigh, leftLow := chess.Multiply(a.Rows, b.Columns)
	rightHigh, rightLow := chess.Multiply(a.Columns, b.Rows)
	low, borrow := bits.Sub64(leftLow, rightLow, 0)
	return wide{leftHigh - rightHigh - int64(borrow), low}
}

// difference returns a·b - c·d.
func difference(a, b, c, d uint64) wide {
	leftHigh, leftLow := bits.Mul64(a, b)
	rightHigh, rightLow := bits.Mul64(c, d)
	low, borrow := bits.Sub64(leftLow, rightLow, 0)
	return wide{int64(leftHigh - rightHigh - borrow), low}
}

// dividedBy returns w/n, rounded down.
func (w wide) dividedBy(n uint64) wide {
	high := floorDiv(w.high, int64(n))
	low, _ := bits.Div64(uint64(w.high-high*int64(n)), w.low, n)
	return wide{high, low}
}

// toInt64 returns w, and whether it fits int64.
func (w wide) toInt64() (int64, bool) { return int64(w.low), w.high == int64(w.low)>>63 }

// floorDiv returns a/b, rounded down, for a positive b.
func floorDiv(a, b int64) int64 { return a/b + a%b>>63 }
