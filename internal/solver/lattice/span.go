package lattice

import "github.com/knightly/knightly/internal/chess"

// A span is the lattice of offsets that some lines cover for free. It is kept
// in Hermite normal form, so that equal lattices are equal values: the whole
// multiples of slant, whose Rows is positive, and of (0, period). Either may be zero.
type span struct {
	slant  chess.Offset
	period int64
}

// with returns the lattice that s and line span together.
func (s span) with(line chess.Offset) span {
	for line.Rows != 0 {
		s.slant, line = line, s.slant.Minus(line.Times(s.slant.Rows/line.Rows))
	}
	for rest := line.Columns; rest != 0; {
		s.period, rest = rest, s.period%rest
	}
	s.period = chess.Abs(s.period)
	if s.slant.Rows < 0 {
		s.slant = s.slant.Times(-1)
	}
	if s.period != 0 {
		s.slant.Columns -= floorDiv(s.slant.Columns, s.period) * s.period
	}
	return s
}

func (s span) basis() []chess.Offset {
	var basis []chess.Offset
	if s.slant.Rows != 0 {
		basis = append(basis, s.slant)
	}
	if s.period != 0 {
		basis = append(basis, chess.Offset{Columns: s.period})
	}
	return basis
}

// reduce returns the one offset that stands for a small d and all that differ from it by a member of s.
func (s span) reduce(d chess.Offset) chess.Offset {
	if s.slant.Rows != 0 {
		d = d.Minus(s.slant.Times(floorDiv(d.Rows, s.slant.Rows)))
	}
	if s.period != 0 {
		d.Columns -= floorDiv(d.Columns, s.period) * s.period
	}
	return d
}

// contains reports whether d, of any size, is a member of s.
func (s span) contains(d chess.Offset) bool {
	switch {
	case s.slant.Rows == 0:
		return d.Rows == 0 && (d.Columns == 0 || s.period != 0 && d.Columns%s.period == 0)
	case d.Rows%s.slant.Rows != 0:
		return false
	case s.period == 0:
		return wideCross(s.slant, d) == wide{}
	}
	slants := d.Rows / s.slant.Rows % s.period
	return (d.Columns%s.period-slants*s.slant.Columns)%s.period == 0
}
