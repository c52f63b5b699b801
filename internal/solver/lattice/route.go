package lattice

import (
	"iter"

	"github.com/knightly/knightly/internal/chess"
)

// Routes yields shortest routes that cover d, for which Distance found one: one
// for each layer that ties, unless its slides do not fit int64. Layers with
// nearly parallel lines go far out and back, where another may not.
func (t *Table) Routes(d chess.Offset) iter.Seq[[]chess.Run] {
	return func(yield func([]chess.Run) bool) {
		moves := t.fewestMoves(d)
		for _, l := range t.layers {
			if l.rides > moves {
				return
			}
			if l.cost(d) != moves-l.rides {
				continue
			}
			if runs, fits := l.runs(d); fits && !yield(runs) {
				return
			}
		}
	}
}

// runs returns the layer's route for d, and whether its slides fit int64.
func (l *layer) runs(d chess.Offset) ([]chess.Run, bool) {
	runs := l.leapRuns(d)
	if l.rides == 0 {
		return runs, true
	}

	var fits bool
	for _, run := range runs {
		d, fits = addTimes(d, run.Offsets[0], -run.Times)
		if !fits {
			return nil, false
		}
	}
	for ; l.rides > 0; l = l.parent {
		times, timesFit := l.rideLength(d)
		slide, slideFits := addTimes(chess.Offset{}, l.line, times)
		d, fits = addTimes(d, slide, -1)
		if !fits || !timesFit || !slideFits {
			return nil, false
		}
		runs = append(runs, chess.Repeat(1, slide))
	}
	return runs, true
}

// addTimes returns d + n·e, and whether it fits int64.
func addTimes(d, e chess.Offset, n int64) (chess.Offset, bool) {
	end, fits := chess.Square{}.Plus(d).Advance(e, n)
	return chess.Square{}.To(end), fits
}

// leapRuns returns the leaps that cost counts for d.
//
// The rest is covered by taking each leap in turn as often as a shortest route
// can. No two subsets of the leaps so taken have the same size and sum, or one
// could stand in for the other and take more of an earlier leap. That keeps
// them under 50 for any piece that the notation can spell.
func (l *layer) leapRuns(d chess.Offset) []chess.Run {
	cone, s := l.split(d)
	runs := []chess.Run{chess.Repeat(int64(s.i), cone.u), chess.Repeat(int64(s.j), cone.v)}
	left := l.cost(s.rest)
	for _, leap := range l.leaps {
		var times int64
		for ; left > 0 && l.cost(s.rest.Minus(leap)) == left-1; left-- {
			s.rest = s.rest.Minus(leap)
			times++
		}
		switch {
		case leap == cone.u && cone.leapAxes > 0:
			runs[0].Times += times
		case leap == cone.v && cone.leapAxes > 1:
			runs[1].Times += times
		case times > 0:
			runs = append(runs, chess.Repeat(times, leap))
		}
	}
	if l.symmetric {
		for _, run := range runs {
			run.Offsets[0] = d.Unfold(run.Offsets[0])
		}
	}
	return runs
}

// rideLength returns how far to ride the layer's own line so that its parent's
// lines can cover what is left of d, a member of the layer's span.
func (l *layer) rideLength(d chess.Offset) (times int64, fits bool) {
	inner := l.parent.span
	if len(inner.basis()) == len(l.span.basis()) {
		// The parent's lattice has finite index here, so a short ride is enough.
		fits = true
		for fits && !inner.contains(d) {
			d, fits = addTimes(d, l.line, -1)
			times++
		}
		return times, fits
	}
	// The line adds a dimension, so it alone makes the way across the other lines.
	along := furthestFrom(l.line, nil)
	if basis := inner.basis(); len(basis) == 1 {
		along = basis[0]
	}
	if cross(along, l.line) < 0 {
		along = along.Times(-1)
	}
	return wideCross(along, d).dividedBy(uint64(cross(along, l.line))).toInt64()
}
