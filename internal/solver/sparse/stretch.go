package sparse

import (
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/straight"
)

// A waypoint is a square of the route on the shrunk board, before the step that leaves it.
type waypoint struct {
	step, leap chess.Offset
	// The highest coefficients of the squares so far, and the lowest from here on, times the area.
	highest, lowest [2]int64
}

const pauseBytes = 64

// stretch puts back into a route the axes that were taken out of each band. Those go in at a
// square that has the band's far side all ahead and its near side all behind. The last such
// square is taken, and with it the other axis's band if that can be: the two then mix along the straight line.
func (k *shrinker) stretch(short search.Found, bands [2][]band) (search.Found, error) {
	bytes := pauseBytes * int64(short.Distance)
	if err := k.Meter.Hold(bytes); err != nil {
		return search.Found{}, err
	}
	defer k.Meter.Release(bytes)

	long := search.Found{Distance: short.Distance}
	waypoints := k.waypoints(short.Runs)
	for i, p := range waypoints[:len(waypoints)-1] {
		if !k.fitsAhead(waypoints[i+1], bands, 0) || !k.fitsAhead(waypoints[i+1], bands, 1) {
			counts, d := k.takeBands(p, &bands)
			for _, run := range straight.Arrange(k.piece, d, counts) {
				long.Runs = chess.AppendRun(long.Runs, run)
				long.Distance = long.Distance.Plus(run.Times * int64(len(run.Offsets)))
			}
		}
		long.Runs = chess.AppendRun(long.Runs, chess.Run{Offsets: []chess.Offset{p.step}, Times: 1, Leap: p.leap})
	}
	if len(bands[0])+len(bands[1]) > 0 || long.Distance == chess.TooFar {
		return search.Found{}, budget.ErrUnproved
	}
	return long, nil
}

// takeBands removes each axis's next band if its near side is all behind p. It returns the moves that were taken out of those, and their sum.
func (k *shrinker) takeBands(p waypoint, bands *[2][]band) (counts []straight.Count, d chess.Offset) {
	for axis, next := range bands {
		if len(next) > 0 && p.lowest[axis] >= (next[0].low-next[0].before+1)*k.area() {
			counts = append(counts, straight.Count{Offset: k.leap(axis), Times: next[0].removed})
			d = d.Plus(k.leap(axis).Times(next[0].removed))
			bands[axis] = next[1:]
		}
	}
	return counts, d
}

// fitsAhead reports whether an axis's next band, if there is one, still has its far side ahead of p.
func (k *shrinker) fitsAhead(p waypoint, bands [2][]band, axis int) bool {
	return len(bands[axis]) == 0 || p.highest[axis] < (bands[axis][0].low-bands[axis][0].before+1+k.gap)*k.area()
}

// waypoints returns one for each square of a route whose runs have one step each.
func (k *shrinker) waypoints(runs []chess.Run) []waypoint {
	var waypoints []waypoint
	for _, run := range runs {
		waypoints = append(waypoints, slices.Repeat([]waypoint{{step: run.Offsets[0], leap: run.Leap}}, int(run.Times))...)
	}
	waypoints = append(waypoints, waypoint{})

	var at chess.Offset
	var highest [2]int64
	for i := range waypoints {
		a, b := k.scaled(at)
		highest = [2]int64{max(highest[0], a), max(highest[1], b)}
		waypoints[i].highest, waypoints[i].lowest = highest, [2]int64{a, b}
		at = at.Plus(waypoints[i].step)
	}
	lowest := [2]int64{math.MaxInt64, math.MaxInt64}
	for i := range slices.Backward(waypoints) {
		lowest = [2]int64{min(lowest[0], waypoints[i].lowest[0]), min(lowest[1], waypoints[i].lowest[1])}
		waypoints[i].lowest = lowest
	}
	return waypoints
}
