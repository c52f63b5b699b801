package lattice

import (
	"cmp"
	"iter"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A cone is the offsets a·u + b·v. An axis, u or v, is of one of two kinds. A leap
// axis costs a move each time it is taken, and its coefficient is at least 0. A free
// axis lies in the layer's span, so it costs nothing and may have any coefficient.
type cone struct {
	u, v     chess.Offset
	area     uint64 // cross(u, v), which is positive
	leapAxes int    // 2: both axes; 1: only u; 0: neither

	keepU, keepV uint64 // how many leaps along each axis stay in the rest, which the grid looks up
}

func newCone(u, v chess.Offset, leapAxes int) cone {
	return cone{u: u, v: v, area: uint64(cross(u, v)), leapAxes: leapAxes, keepU: 1, keepV: 1}
}

// conesOf divides the offsets that leaps might reach among the pairs of leaps
// that make the cheapest fractional routes.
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
		if v := corners[(i+1)%len(corners)]; cross(u, v) > 0 {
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
// cross(u, line), or a stand-in if there is none.
func furthestFrom(line chess.Offset, leaps []chess.Offset) chess.Offset {
	across := func(u, v chess.Offset) int {
		return cmp.Or(cmp.Compare(cross(u, line), cross(v, line)), cmp.Compare(v.Reach(), u.Reach()))
	}
	if len(leaps) > 0 {
		if u := slices.MaxFunc(leaps, across); cross(u, line) > 0 {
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
			for n := len(side); n >= 2 && cross(side[n-1].Minus(side[n-2]), p.Minus(side[n-2])) <= 0; n-- {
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
	return slices.DeleteFunc(cones, func(c cone) bool { return cross(straight, c.v) <= 0 || cross(c.u, diagonal) <= 0 })
}

// extent returns one more than what each leap axis keeps, plus its extra, and 1 for a free axis.
func (c cone) extent(extraU, extraV int64) (alongU, alongV int64) {
	alongU, alongV = 1, 1
	if c.leapAxes > 0 {
		alongU += int64(c.keepU) + extraU
	}
	if c.leapAxes > 1 {
		alongV += int64(c.keepV) + extraV
	}
	return alongU, alongV
}

// floor returns the coefficients of a small offset, rounded down.
func (c cone) floor(d chess.Offset) (a, b int64) {
	return floorDiv(cross(d, c.v), int64(c.area)), floorDiv(cross(c.u, d), int64(c.area))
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
