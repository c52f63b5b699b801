package chess

// Junctions appends how many leaps of the unlimited ride m lead, on an empty board, to the
// square at d or to one from which p gets there in one move.
//
// It leaves out a second ride by the same leap or its opposite, which one ride
// can replace. If it must leave out any other, complete is false.
func (p *Piece) Junctions(leaps []int64, m Move, d Offset) (_ []int64, complete bool) {
	add := func(n int64) {
		if n > 0 {
			leaps = append(leaps, n)
		}
	}
	add(m.Leaps(d))
	for _, last := range p.Leaps() {
		add(m.Leaps(d.Minus(last)))
	}
	complete = true
	for _, last := range p.moves {
		switch {
		case last.Range != Unlimited, last.Leap == m.Leap, last.Leap == m.Leap.Times(-1):
		case last.Leap.Cross(m.Leap) == 0:
			complete = complete && m.Leap.Cross(d) != 0
		default:
			a, b, whole := d.Coefficients(m.Leap, last.Leap)
			if !whole || a < 1 || b < 1 {
				continue
			}
			// The limit keeps the junction well within int64.
			if a > 2*MaxCoordinate/m.Leap.Reach() {
				complete = false
				continue
			}
			add(a)
		}
	}
	return leaps, complete
}
