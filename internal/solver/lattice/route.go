package lattice

import (
	"iter"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/straight"
)

// Routes yields shortest routes that cover d, for which Distance found one: for
// each layer that ties, a route near the straight line and then a plain one. Any
// may leave int64, as lines that are nearly parallel go far out and back.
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
			counts, fits := l.counts(d)
			if !fits {
				continue
			}
			if !yield(straight.Arrange(t.piece, d, counts)) {
				return
			}
			counts, _ = l.counts(d) // Arrange has changed them
			if !yield(plainRuns(counts)) {
				return
			}
		}
	}
}

func plainRuns(counts []straight.Count) []chess.Run {
	runs := make([]chess.Run, len(counts))
	for i, c := range counts {
		runs[i] = chess.Repeat(c.Times, c.Offset)
	}
	return runs
}

// counts returns the moves of the layer's route for d, and whether its slides fit int64.
func (l *layer) counts(d chess.Offset) ([]straight.Count, bool) {
	counts, rays := l.leapCounts(d)
	if l.rides == 0 {
		return counts, true
	}

	for _, ray := range rays {
		slide, fits := chess.Offset{}.Advance(ray.Offset, ray.Times)
		if !fits || ray.Times < 0 {
			return nil, false
		}
		counts = append(counts, straight.Count{Offset: slide, Times: 1})
	}
	var fits bool
	for _, c := range counts {
		d, fits = d.Advance(c.Offset, -c.Times)
		if !fits {
			return nil, false
		}
	}
	for ; l.parent != nil; l = l.parent {
		times, timesFit := l.rideLength(d)
		slide, slideFits := chess.Offset{}.Advance(l.line, times)
		d, fits = d.Advance(slide, -1)
		if !fits || !timesFit || !slideFits {
			return nil, false
		}
		counts = append(counts, straight.Count{Offset: slide, Times: 1})
	}
	return counts, true
}

// leapCounts returns the leaps that cost counts for d, and how far each of the
// layer's rays is ridden, which is negative if that does not fit int64.
//
// The rest is covered by taking each leap in turn as often as a shortest route
// can. No two subsets of the leaps so taken have the same size and sum, or one
// could stand in for the other and take more of an earlier leap. Counting subsets
// leaves at most 45 different leaps, for any piece that the notation can spell, so a route has at most 64 steps.
func (l *layer) leapCounts(d chess.Offset) (leaps, rays []straight.Count) {
	cone, s := l.split(d)
	leaps = append(make([]straight.Count, 0, 4), straight.Count{Offset: cone.u, Times: int64(s.i * cone.costU)}, straight.Count{Offset: cone.v, Times: int64(s.j * cone.costV)})
	rest := s.rest
	left := l.cost(rest)
	for _, leap := range l.leaps {
		var times int64
		for ; left > 0 && l.cost(rest.Minus(leap)) == left-1; left-- {
			rest = rest.Minus(leap)
			times++
		}
		switch {
		case leap == cone.u && cone.boundAxes > 0:
			leaps[0].Times += times
		case leap == cone.v && cone.boundAxes > 1:
			leaps[1].Times += times
		case times > 0:
			leaps = append(leaps, straight.Count{Offset: leap, Times: times})
		}
	}
	if l.symmetric {
		for i := range leaps {
			leaps[i].Offset = d.Unfold(leaps[i].Offset)
		}
	}
	if len(l.rays) == 0 {
		return leaps, nil
	}
	return leaps, l.rayCounts(cone, s, rest)
}

// rayCounts adds up the rays that the split s of the cone c takes, and those of a rest that costs nothing.
func (l *layer) rayCounts(c *cone, s split, rest chess.Offset) []straight.Count {
	times := map[chess.Offset]uint64{}
	take := func(c *cone, s split) {
		times[c.u] += s.i * (1 - c.costU)
		times[c.v] += s.j * (1 - c.costV)
	}
	take(c, s)
	c, s = l.split(rest)
	take(c, s)
	for cell := l.cell(s.rest); cell != (chess.Offset{}); {
		ray := l.rays[l.grid.lastRays[l.grid.index(cell)]]
		times[ray]++
		cell = l.cell(cell.Minus(ray))
	}

	counts := make([]straight.Count, len(l.rays))
	for i, ray := range l.rays {
		counts[i] = straight.Count{Offset: ray, Times: int64(times[ray])}
	}
	return counts
}

// rideLength returns how far to ride the layer's own line so that its parent's
// lines can cover what is left of d, a member of the layer's span.
func (l *layer) rideLength(d chess.Offset) (times int64, fits bool) {
	inner := l.parent.span
	if len(inner.basis()) == len(l.span.basis()) {
		// The parent's lattice has finite index here, so a short ride is enough.
		fits = true
		for fits && !inner.contains(d) {
			d, fits = d.Advance(l.line, -1)
			times++
		}
		return times, fits
	}
	// The line adds a dimension, so it alone makes the way across the other lines.
	along := furthestFrom(l.line, nil)
	if basis := inner.basis(); len(basis) == 1 {
		along = basis[0]
	}
	if along.Cross(l.line) < 0 {
		along = along.Times(-1)
	}
	return wideCross(along, d).dividedBy(uint64(along.Cross(l.line))).toInt64()
}
