package search

import "github.com/knightly/knightly/internal/chess"

// rideBy moves to the squares of a ride. It may be endless, so the search looks
// only at the first squares and at the junctions with the goal. A route by any
// other has two more moves to make, which gives the floor.
func (a *aimed) rideBy(m chess.Move) {
	x, byOthers := a.from, chess.Distance(a.mark)+2
	switch {
	case m.Range != chess.Unlimited:
		a.rideAlong(x, m.Leap, m.Range)
		return
	case a.level < byOthers && m.Leap.Cross(x.To(a.goal)) != 0: // only junctions can be due
		a.due = min(a.due, byOthers)
	case a.rideAlong(x, m.Leap, a.ride):
		a.floor = min(a.floor, byOthers)
	default:
		return
	}
	if !a.rideToJunctions(x, m) {
		a.floor = min(a.floor, byOthers-1)
	}
}

// rideAlong moves to at most the given number of squares of a ride, and reports whether the way goes on. It
// stops at a square that is marked with no more moves than its origin, whose own ride covers the rest.
func (a *aimed) rideAlong(y chess.Square, leap chess.Offset, squares int64) (goesOn bool) {
	for range squares {
		y = y.Plus(leap)
		if !a.q.Board.Open(y) {
			return false
		}
		a.probes++
		if mark := a.markOf(y); mark > 0 && mark <= a.mark {
			return false
		}
		a.moveTo(y, leap)
	}
	return a.q.Board.Open(y.Plus(leap))
}

// rideToJunctions reports whether it could look at all of them.
func (a *aimed) rideToJunctions(x chess.Square, m chess.Move) (complete bool) {
	a.junctions, complete = a.piece.Junctions(a.junctions[:0], m, x.To(a.goal))
	a.probes += int64(len(a.piece.Moves()) + len(a.piece.Leaps()))
	for _, leaps := range a.junctions {
		slide := chess.Sweep{Landing: x.Plus(m.Leap.Times(leaps)), Times: 1, Leap: m.Leap, Leaps: leaps}
		switch {
		case !a.q.Board.Contains(slide.Landing):
		case chess.Square{}.To(slide.Landing).Reach() > 3*chess.MaxCoordinate: // estimates need offsets within ±4·10^18
			complete = false
		default:
			a.probes += a.q.Board.SweepProbes(slide)
			if !a.q.Board.Obstructs(slide) && a.moveTo(slide.Landing, m.Leap) && leaps > a.ride {
				a.jumps[slide.Landing] = link{x, slide.Landing, m.Leap}
			}
		}
	}
	return complete
}
