package lattice

import (
	"cmp"
	"iter"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A cone is the offsets a·u + b·v. A bound axis, u or v, has a coefficient of at
// least 0. It is a leap, which costs a move each time, or a ray, which costs
// nothing. A free axis lies in the layer's span, and may have any coefficient.
type cone struct {
	u, v         chess.Offset
	area         uint64 // u.Cross(v), which is positive
	boundAxes    int    // 2: both axes; 1: only u; 0: neither
	costU, costV uint64 // 1 or 0

	keepU, keepV uint64 // how many of each axis stay in the rest, which the grid looks up
}

// rayScale makes a ray so long that, to a convex hull, it is as good as a leap that costs
// nothing. A wrong choice of axes could only make the proof fail. Cross products still fit int64.
const rayScale = 1 << 23

// findCones divides the offsets that the layer might reach among the pairs of
// moves that make the cheapest fractional routes.
func (l *layer) findCones() []cone {
	moves := slices.Clone(l.leaps)
	for _, ray := range l.rays {
		moves = append(moves, ray.Times(rayScale))
	}
	axis := func(move chess.Offset) (_ chess.Offset, cost uint64) {
		if move.Reach() < rayScale {
			return move, 1
		}
		return chess.Offset{Rows: move.Rows / rayScale, Columns: move.Columns / rayScale}, 0
	}
	cones := conesOf(moves, l.span)
	for k := range cones {
		c := &cones[k]
		if c.boundAxes > 0 {
			c.u, c.costU = axis(c.u)
		}
		if c.boundAxes > 1 {
			c.v, c.costV = axis(c.v)
		}
		c.area, c.keepU, c.keepV = uint64(c.u.Cross(c.v)), 1, 1
	}
	return cones
}

func newCone(u, v chess.Offset, boundAxes int) cone { return cone{u: u, v: v, boundAxes: boundAxes} }

// conesOf returns the axes of the cones, for moves that each cost one.
//
// Where the leaps leave a side of a line untouched, a stand-in serves as the
// axis on that side. It is never taken: the grid reaches nothing there.
func conesOf(leaps []chess.Offset, free span) []cone {
	switch basis := free.basis(); len(basis) {
	case 2:
		return []cone{newCone(basis[0], basis[1], 0)}
	case 1:
		var cones []cone
		for _, line := range []chess.Offset{basis[0], basis[0].Times(-1)} {
			cones = append(cones, newCone(furthestFrom(line, leaps), line, 1))
		}
		return cones
	}

	var cones []cone
	corners := hull(append([]chess.Offset{{}}, leaps...))
	for i, u := range corners {
		if v := corners[(i+1)%len(corners)]; u.Cross(v) > 0 {
			cones = append(cones, newCone(u, v, 2))
		}
	}
	if len(cones) > 0 {
		return cones
	}
	// The leaps lie on one line, or there are none.
	if len(leaps) == 0 {
		corners = []chess.Offset{{Rows: 1}}
	}
	for _, v := range corners {
		if v != (chess.Offset{}) {
			cones = append(cones, newCone(furthestFrom(v, nil), v, 2))
		}
	}
	return cones
}

// furthestFrom returns the shortest leap u with the largest positive
// u.Cross(line), or a stand-in if there is none.
func furthestFrom(line chess.Offset, leaps []chess.Offset) chess.Offset {
	across := func(u, v chess.Offset) int {
		return cmp.Or(cmp.Compare(u.Cross(line), v.Cross(line)), cmp.Compare(v.Reach(), u.Reach()))
	}
	if len(leaps) > 0 {
		if u := slices.MaxFunc(leaps, across); u.Cross(line) > 0 {
			return u
		}
	}
	standIns := chess.Offset{Rows: 1}.Reflections()
	return slices.MaxFunc(standIns[:], across)
}

// hull returns the corners of the convex hull of points, so ordered that each
// turn has a positive cross product. It is Andrew's monotone chain.
func hull(points []chess.Offset) []chess.Offset {
	slices.SortFunc(points, func(a, b chess.Offset) int {
		return cmp.Or(cmp.Compare(a.Rows, b.Rows), cmp.Compare(a.Columns, b.Columns))
	})
	var corners []chess.Offset
	for range 2 {
		var side []chess.Offset
		for _, p := range points {
			for n := len(side); n >= 2 && side[n-1].Minus(side[n-2]).Cross(p.Minus(side[n-2])) <= 0; n-- {
				side = side[:n-1]
			}
			side = append(side, p)
		}
		corners = append(corners, side[:len(side)-1]...)
		slices.Reverse(points)
	}
	return corners
}

// meetingOctant keeps the cones of a symmetric piece that folded offsets fall in.
func meetingOctant(cones []cone) []cone {
	straight, diagonal := chess.Offset{Rows: 1}, chess.Offset{Rows: 1, Columns: 1}
	return slices.DeleteFunc(cones, func(c cone) bool { return straight.Cross(c.v) <= 0 || c.u.Cross(diagonal) <= 0 })
}

// extent returns one more than what each bound axis keeps, plus its extra, and 1 for a free axis.
func (c cone) extent(extraU, extraV int64) (alongU, alongV int64) {
	alongU, alongV = 1, 1
	if c.boundAxes > 0 {
		alongU += int64(c.keepU) + extraU
	}
	if c.boundAxes > 1 {
		alongV += int64(c.keepV) + extraV
	}
	return alongU, alongV
}

// floor returns the coefficients of a small offset, rounded down.
func (c cone) floor(d chess.Offset) (a, b int64) {
	return floorDiv(d.Cross(c.v), int64(c.area)), floorDiv(c.u.Cross(d), int64(c.area))
}

// residues yields the offsets whose coefficients are both in [0, 1).
func (c cone) residues() iter.Seq[chess.Offset] {
	return func(yield func(chess.Offset) bool) {
		box := span{}.with(c.u).with(c.v)
		for i := range int64(c.area) {
			d := chess.Offset{Rows: i / box.period, Columns: i % box.period}
			a, b := c.floor(d)
			if !yield(d.Minus(c.u.Times(a)).Minus(c.v.Times(b))) {
				return
			}
		}
	}
}
