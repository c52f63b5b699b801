// Package chess holds the values that every solver shares: squares, pieces,
// boards, questions and their answers. It solves nothing.
package chess

import (
	"fmt"
	"math/bits"
)

// A Square is a place on a board. Rows grow in the pawn's direction.
type Square struct{ Row, Column int64 }

// An Offset is the way from one square to another.
type Offset struct{ Rows, Columns int64 }

func (s Square) String() string { return fmt.Sprintf("%d,%d", s.Row, s.Column) }

// To returns the offset from s to target.
func (s Square) To(target Square) Offset {
	return Offset{target.Row - s.Row, target.Column - s.Column}
}

// Plus returns the square that lies d from s.
func (s Square) Plus(d Offset) Square { return Square{s.Row + d.Rows, s.Column + d.Columns} }

// Advance returns the square that lies times·d from s, and whether it fits int64.
func (s Square) Advance(d Offset, times int64) (Square, bool) {
	row, rowFits := addProduct(s.Row, d.Rows, times)
	column, columnFits := addProduct(s.Column, d.Columns, times)
	return Square{row, column}, rowFits && columnFits
}

// Advance returns d + times·e, and whether it fits int64.
func (d Offset) Advance(e Offset, times int64) (Offset, bool) {
	end, fits := Square{d.Rows, d.Columns}.Advance(e, times)
	return Offset{end.Row, end.Column}, fits
}

// Plus returns d + e.
func (d Offset) Plus(e Offset) Offset { return Offset{d.Rows + e.Rows, d.Columns + e.Columns} }

// Minus returns d - e.
func (d Offset) Minus(e Offset) Offset { return Offset{d.Rows - e.Rows, d.Columns - e.Columns} }

// Times returns n·d.
func (d Offset) Times(n int64) Offset { return Offset{n * d.Rows, n * d.Columns} }

// Reach returns the larger of the sizes of d's two parts.
func (d Offset) Reach() int64 { return max(Abs(d.Rows), Abs(d.Columns)) }

// Fold reflects d into the octant where Rows ≥ Columns ≥ 0.
func (d Offset) Fold() Offset {
	rows, columns := Abs(d.Rows), Abs(d.Columns)
	swap := AtLeastZero(columns - rows)
	return Offset{rows + swap, columns - swap}
}

// Unfold applies to e the reflection that takes d.Fold() back to d.
func (d Offset) Unfold(e Offset) Offset {
	if Abs(d.Rows) < Abs(d.Columns) {
		e.Rows, e.Columns = e.Columns, e.Rows
	}
	if d.Rows < 0 {
		e.Rows = -e.Rows
	}
	if d.Columns < 0 {
		e.Columns = -e.Columns
	}
	return e
}

// Reflections returns d in its eight reflections, some of which may coincide.
func (d Offset) Reflections() [8]Offset {
	r, c := d.Rows, d.Columns
	return [8]Offset{{r, c}, {r, -c}, {c, r}, {c, -r}, {-c, r}, {-c, -r}, {-r, c}, {-r, -c}}
}

// Abs returns the size of n. Like AtLeastZero it uses masks, because the
// compiler turns max into a branch when the result is used to compute an address.
func Abs(n int64) int64 { return (n ^ n>>63) - n>>63 }

// AtLeastZero returns max(n, 0).
func AtLeastZero(n int64) int64 { return n &^ (n >> 63) }

// Multiply returns a·b as a signed 128-bit number.
func Multiply(a, b int64) (high int64, low uint64) {
	unsignedHigh, low := bits.Mul64(uint64(a), uint64(b))
	return int64(unsignedHigh) - a>>63&b - b>>63&a, low
}

// addProduct returns n + a·b, and whether it fits int64.
func addProduct(n, a, b int64) (int64, bool) {
	high, low := Multiply(a, b)
	sum, carry := bits.Add64(low, uint64(n), 0)
	return int64(sum), high+n>>63+int64(carry) == int64(sum)>>63
}

// GCD returns the greatest common divisor of two numbers, which is not negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return Abs(a)
}

// LCM returns the least common multiple of two positive numbers, which must fit int64.
func LCM(a, b int64) int64 { return a / GCD(a, b) * b }
