package lattice

import (
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
)

// Counts of leaps are unsigned, with two values above all that fit int64.
const (
	tooMany = uint64(chess.TooFar)
	noRoute = uint64(chess.NoRoute)
)

// A layer counts the leaps that cover an offset when two things cost nothing: its
// rays, and any offset in span, the lattice of the lines that are ridden.
//
// Its rule: write the offset as a·u + b·v in its cone, take all but a few of
// each of u and v, and look the rest up in the grid. The result is always the
// length of a real route, and prove shows that none is shorter.
type layer struct {
	leaps     []chess.Offset
	rays      []chess.Offset
	span      span
	symmetric bool // offsets are folded into one octant first

	rides  uint64       // how many rays it has, and lines that make up span
	parent *layer       // a layer that has all those lines but one, or nil if there are none
	line   chess.Offset // the line that this layer adds to parent

	cones []cone
	grid  grid
}

// A split is an offset as i·u + j·v + rest.
type split struct {
	i, j uint64 // at most tooMany; 0 along a free line
	rest chess.Offset
}

// cost applies the rule to d.
func (l *layer) cost(d chess.Offset) uint64 {
	if l.symmetric {
		return l.symmetricCost(d)
	}
	cone, s := l.split(d)
	if cone == nil {
		return noRoute
	}
	near := l.grid.at(l.cell(s.rest))
	if near == noRoute {
		return noRoute
	}
	alongAxes, carry := bits.Add64(s.i*cone.costU, s.j*cone.costV, 0)
	return min(min(alongAxes|carry<<63, tooMany)+near, tooMany)
}

// symmetricCost is cost made faster for the pieces that most callers ask about.
// Every folded offset (x, y) has a cone, which is found with no branch to
// mispredict. The hull holds all offsets with x+y ≤ 1, so the coefficients sum
// to at most x+y, and fit int64.
func (l *layer) symmetricCost(d chess.Offset) uint64 {
	d = d.Fold()
	x, y := uint64(d.Rows), uint64(d.Columns)
	k := len(l.cones) - 1
	for i := 1; i < len(l.cones); i++ {
		u := l.cones[i].u
		k += int(difference(uint64(u.Rows), y, uint64(u.Columns), x).high >> 63)
	}
	c := &l.cones[k]
	a := difference(x, uint64(c.v.Columns), y, uint64(c.v.Rows))
	b := difference(uint64(c.u.Rows), y, uint64(c.u.Columns), x)
	b.high += c.u.Columns >> 63 & d.Rows // the one factor that can be negative
	i, _ := bits.Div64(uint64(a.high), a.low, c.area)
	j, _ := bits.Div64(uint64(b.high), b.low, c.area)
	takeU, takeV := chess.AtLeastZero(int64(i-c.keepU)), chess.AtLeastZero(int64(j-c.keepV))

	rest := d.Minus(c.u.Times(takeU)).Minus(c.v.Times(takeV)).Fold()
	mark := l.grid.marks[rest.Rows*l.grid.size.Columns+rest.Columns]
	near := int64(mark) - 1
	return uint64((takeU + takeV + near) | near>>63) // noRoute, if there is no mark
}

// split returns the cone of d, or nil if it lies in none, and its parts there.
// In a symmetric layer they are the parts of d.Fold().
func (l *layer) split(d chess.Offset) (*cone, split) {
	if l.symmetric {
		d = d.Fold()
	}
	for k := range l.cones {
		c := &l.cones[k]
		b := wideCross(c.u, d)
		if b.high < 0 && c.boundAxes > 1 {
			continue
		}
		a := wideCross(d, c.v)
		if a.high < 0 && c.boundAxes > 0 {
			continue
		}
		// The products below may wrap. The rest is small, so it comes out right all the same.
		takeU, i := axisCount(a, c.area, c.keepU, c.boundAxes > 0)
		takeV, j := axisCount(b, c.area, c.keepV, c.boundAxes > 1)
		return c, split{i, j, d.Minus(c.u.Times(takeU)).Minus(c.v.Times(takeV))}
	}
	return nil, split{}
}

// axisCount returns how many times to take an axis whose coefficient is
// scaled/area, modulo 2^64, and that number as a split has it.
func axisCount(scaled wide, area, keep uint64, isBound bool) (take int64, count uint64) {
	if isBound && uint64(scaled.high) < area {
		n, _ := bits.Div64(uint64(scaled.high), scaled.low, area)
		n -= min(n, keep)
		return int64(n), min(n, tooMany)
	}
	n := scaled.dividedBy(area)
	if !isBound {
		return int64(n.low), 0
	}
	return int64(n.low - keep), tooMany
}

// cell returns the one offset that stands for all that cost the same as d, which must be small.
func (l *layer) cell(d chess.Offset) chess.Offset {
	if l.symmetric {
		return d.Fold()
	}
	return l.span.reduce(d)
}
