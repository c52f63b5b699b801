package lattice

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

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
