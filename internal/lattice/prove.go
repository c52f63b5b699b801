package lattice

import "github.com/knightly/knightly/internal/chess"

// build finds a keep for which the layer's rule can be proved.
func (l *layer) build(meter *meter) error {
	l.cones = conesOf(l.leaps, l.span)
	slack := slackOf(l.cones, l.leaps)
	if l.symmetric {
		l.cones = meetingOctant(l.cones)
	}
	for l.keep = 1; ; l.keep += (l.keep + 1) / 2 {
		if err := l.fillGrid(meter); err != nil {
			return err
		}
		proved, err := l.prove(slack, meter)
		if proved || err != nil {
			meter.left.Bytes -= l.grid.bytes()
			return err
		}
	}
}

// prove reports whether cost(x+m) ≤ cost(x) + 1 for every offset x and leap m.
// With cost(0) = 0, that makes cost a lower bound on every route, and so exact.
//
// The check is finite. If x has a coefficient of at least keep+1+slack on u,
// then x+m has one of at least keep+1, in whichever cone it falls. Taking u
// from x then lowers both sides by one, so a nearer x has the same verdict.
func (l *layer) prove(slack int64, meter *meter) (bool, error) {
	for _, c := range l.cones {
		alongU, alongV := c.extent(int64(l.keep) + 1 + slack)
		for residue := range c.residues() {
			for a := range alongU {
				if err := meter.spend(alongV * int64(len(l.leaps)+1)); err != nil {
					return false, err
				}
				for b := range alongV {
					if !l.holdsAt(residue.Plus(c.u.Times(a)).Plus(c.v.Times(b))) {
						return false, nil
					}
				}
			}
		}
	}
	return true, nil
}

func (l *layer) holdsAt(x chess.Offset) bool {
	if l.symmetric && x != x.Fold() {
		return true // its mirror image is checked
	}
	here := l.cost(x)
	if here == never {
		return true
	}
	for _, leap := range l.leaps {
		if l.cost(x.Plus(leap)) > here+1 {
			return false
		}
	}
	return true
}

// slackOf returns the most by which one leap lowers a paid coefficient in any cone.
func slackOf(cones []cone, leaps []chess.Offset) int64 {
	var slack int64
	for _, c := range cones {
		for _, leap := range leaps {
			a, b := c.floor(leap)
			if c.paid > 0 {
				slack = max(slack, -a)
			}
			if c.paid > 1 {
				slack = max(slack, -b)
			}
		}
	}
	return slack
}
