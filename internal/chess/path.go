package chess

import "iter"

// A Path says which squares a leap passes. A blocked one among them stops it. They
// lie in the rectangle that the leap spans, so no edge of a board matters.
type Path uint8

// The paths. Only a lame leaper's move has one, and its Range is 1.
const (
	NoPath        Path = iota
	StraightFirst      // and then diagonally, as the xiangqi horse goes
	DiagonalFirst      // which undoes that
	BothSides          // the two squares beside a diagonal step, whose corners it would cut
)

// Length returns how many squares a leap passes.
func (p Path) Length(leap Offset) int64 {
	switch p {
	case NoPath:
		return 0
	case BothSides:
		return 2
	default:
		return leap.Reach() - 1
	}
}

// Offsets yields the squares that a leap passes, from its origin.
func (p Path) Offsets(leap Offset) iter.Seq[Offset] {
	return func(yield func(Offset) bool) {
		if p == BothSides {
			if yield(Offset{Rows: leap.Rows}) {
				yield(Offset{Columns: leap.Columns})
			}
			return
		}
		folded := leap.Fold()
		for steps := int64(1); steps <= p.Length(leap); steps++ {
			diagonals := min(steps, folded.Columns)
			if p == StraightFirst {
				diagonals = max(0, steps-(folded.Rows-folded.Columns))
			}
			if !yield(leap.Unfold(Offset{steps, diagonals})) {
				return
			}
		}
	}
}

// Reversed returns the move that undoes m, over the same squares.
func (m Move) Reversed() Move {
	m.Leap = m.Leap.Times(-1)
	if folded := m.Leap.Fold(); m.Path != NoPath && folded.Columns != 0 && folded.Columns != folded.Rows {
		m.Path = StraightFirst + DiagonalFirst - m.Path
	}
	return m
}

// BlocksPath reports whether a blocked square is on the path of m from a square. The leap must lie on b.
func (b Board) BlocksPath(from Square, m Move) bool {
	for d := range m.Path.Offsets(m.Leap) {
		if b.Blocks(from.Plus(d)) {
			return true
		}
	}
	return false
}
