package lattice

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// This file proves a layer's rule. Let L be the leaps, and d(x) the distance to the offset x. Each edge (u, v) of the
// convex hull of L and 0 that does not pass through 0 spans a cone of offsets x = a·u + b·v, with real a, b ≥ 0. The
// cones cover all that L can reach, and overlap only along their rays. With a whole number K(u) ≥ 1 for each corner,
//
//	i = max(0, ⌊a⌋ − K(u)),  j = max(0, ⌊b⌋ − K(v)),  g(x) = i + j + T(x − i·u − j·v)
//
// where T is the distance that a search finds in a bounded window, or ∞. Outside the cones g is ∞. Every finite g(x)
// is the length of a real route, so g ≥ d. If g(x + m) ≤ g(x) + 1 for every x and every m in L, then g = d, since
// g(0) = 0 and induction along a shortest route gives g ≤ d.
//
// The check is finite. Let M(u) be the most by which any leap's coefficient of u, in any cone at u, falls below 0,
// rounded up. Suppose that x has a ≥ K(u) + 1 + M(u), and go straight from x to x + m. While the path is in a cone
// at u, its coefficient of u is continuous and falls by at most M(u), so it never reaches 0. The only other way out
// of the cone (u, v) is across the ray of u:
//
//   - If u has two cones, that leads into the other one.
//   - If u has one, the cones cover a half-plane or less, and u is at their end. The hull's other edge at u then
//     passes through 0, so the whole hull lies on v's side of the line through 0 and u. No leap has a negative
//     coefficient of v, so b never falls, and the path never crosses the ray.
//   - If L lies on one line, the path stays on it. Off the line g is ∞, which leaves nothing to check.
//
// So x + m is in a cone at u, with a coefficient of u of at least K(u) + 1. By the rule, taking u away lowers both
// g(x) and g(x + m) by exactly 1. So the inequality holds at x if it holds at x − u, and likewise for v. It is
// therefore enough to check, in each cone, the x with a < K(u) + 1 + M(u) and b < K(v) + 1 + M(v).
//
// Every K starts at 1. Where the check fails, K grows by half for each corner that the rule took for the failing
// offset, and the check starts again. When L has all eight symmetries, so does g, and only one octant is built.
//
// A limited rider is a union of leaps. For a set S of endless lines, let Λ be the lattice that they span. The distance
// is the least sum of |S| and the fewest leaps that cover x modulo Λ. Each lattice is taken once, with its smallest S.
//
//   - If Λ has rank 2, the quotient is a finite group, which the search covers whole.
//   - If Λ is the multiples of w, the cones are the two half-planes x = a·u + b·w, with a ≥ 0 and b free, where u is
//     the leap that goes furthest from the line on that side. The rule and the check are as above, with a alone.
//
// For a set R of one-way rays, treat each as a leap that costs 0, and add |R|. The hull is then that of the leaps and
// of the rays made very long, so an axis costs 1 or 0, and g = cost(u)·i + cost(v)·j + T, where T comes from a search
// in which rays are free. The check adds g(x + r) ≤ g(x) for each ray r. It is finite for the same reason: taking u
// away lowers both sides by cost(u). The choice of axes can only make the check fail, and never make g wrong.
//
// Coefficients are cross products over a cone's area, and are computed in 128 bits. The rest, x − i·u − j·v, is
// small, so it is right even if its terms wrap.

// build raises the cones' keepU and keepV, and so enlarges the grid, until the
// layer's rule can be proved.
func (l *layer) build(meter *budget.Meter) error {
	l.cones = l.findCones()
	slack := l.slack()
	if l.symmetric {
		l.cones = meetingOctant(l.cones)
	}
	// The proof starts over after each change, from the cone that is likeliest to fail again.
	for k, proved := 0, 0; proved < len(l.cones); {
		if err := l.fillGrid(meter); err != nil {
			return err
		}
		counterexample, holds, err := l.prove(l.cones[k], slack, meter)
		switch {
		case err != nil:
			return err
		case holds:
			k, proved = (k+1)%len(l.cones), proved+1
		default:
			l.keepMore(counterexample)
			proved = 0
		}
	}
	return nil
}

// prove reports whether cost(x+m) ≤ cost(x) + 1 for every offset x in c and every
// leap m, and cost(x+m) ≤ cost(x) for every ray, or else gives an x+m that costs too
// much. If that holds in all cones, then with cost(0) = 0 it makes cost a lower
// bound on every route, and so exact.
//
// The check is finite. If x has a coefficient on u of at least keep+1+slack,
// then x+m has one of at least keep+1, in whichever cone it falls. Taking u
// from x then lowers both sides by its cost, so a nearer x has the same verdict.
func (l *layer) prove(c cone, slack map[chess.Offset]int64, meter *budget.Meter) (counterexample chess.Offset, holds bool, err error) {
	alongU, alongV := c.extent(slack[c.u], slack[c.v])
	for residue := range c.residues() {
		for i := range alongU * alongV {
			x := residue.Plus(c.u.Times(i / alongV)).Plus(c.v.Times(i % alongV))
			probes := int64(1)
			// A symmetric layer checks only the folded one of x's mirror images.
			if here := l.cost(x); here != noRoute && (!l.symmetric || x == x.Fold()) {
				if next, found := l.costlierThan(here+1, x, l.leaps); found {
					return next, false, nil
				}
				if next, found := l.costlierThan(here, x, l.rays); found {
					return next, false, nil
				}
				probes += int64(len(l.leaps) + len(l.rays))
			}
			if err := meter.Spend(probes); err != nil {
				return chess.Offset{}, false, err
			}
		}
	}
	return chess.Offset{}, true, nil
}

// costlierThan returns an offset that is one of moves away from x, and costs more than most.
func (l *layer) costlierThan(most uint64, x chess.Offset, moves []chess.Offset) (next chess.Offset, found bool) {
	for _, move := range moves {
		if l.cost(x.Plus(move)) > most {
			return x.Plus(move), true
		}
	}
	return chess.Offset{}, false
}

// keepMore raises by half the keepU or keepV of each axis that the rule took for
// counterexample, so that the grid answers for more of that offset.
// An axis keeps the same in both its cones, and in a symmetric layer so do its mirror images.
func (l *layer) keepMore(counterexample chess.Offset) {
	failing, s := l.split(counterexample)
	grow := func(axis chess.Offset, keep uint64) {
		for k := range l.cones {
			c := &l.cones[k]
			if c.u == axis || l.symmetric && c.u.Fold() == axis.Fold() {
				c.keepU = keep + (keep+1)/2
			}
			if c.v == axis || l.symmetric && c.v.Fold() == axis.Fold() {
				c.keepV = keep + (keep+1)/2
			}
		}
	}
	keepU, keepV := failing.keepU, failing.keepV
	if s.i > 0 || s.j == 0 {
		grow(failing.u, keepU)
	}
	if failing.boundAxes > 1 && (s.j > 0 || s.i == 0) {
		grow(failing.v, keepV)
	}
}

// slack returns, for each bound axis, the most by which one leap or ray lowers its coefficient in either of its cones.
func (l *layer) slack() map[chess.Offset]int64 {
	slack := map[chess.Offset]int64{}
	for _, c := range l.cones {
		for _, move := range slices.Concat(l.leaps, l.rays) {
			a, b := c.floor(move)
			if c.boundAxes > 0 {
				slack[c.u] = max(slack[c.u], -a)
			}
			if c.boundAxes > 1 {
				slack[c.v] = max(slack[c.v], -b)
			}
		}
	}
	return slack
}
