package chess

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A Step is one move. A slide is one step with its whole offset, and a pass has none.
type Step struct {
	Piece string
	Offset
}

// A Leg plays Steps in order, Times over, from Start.
type Leg struct {
	Start Square
	Steps []Step
	Times int64
}

// A Route is a sequence of moves in a size that need not grow with their number.
type Route []Leg

// Bytes returns about how much memory r holds.
func (r Route) Bytes() int64 {
	const legBytes, stepBytes = 48, 32
	bytes := legBytes * cap(r)
	for _, leg := range r {
		bytes += stepBytes * cap(leg.Steps)
	}
	return int64(bytes)
}

// A Run plays Offsets in order, Times over. Solvers give routes as runs, which
// know nothing of where they start or what their moves are called.
type Run struct {
	Offsets []Offset
	Times   int64
	// Leap says which of the piece's moves is played. That matters where two moves
	// cover the same offset and a blocked square stops one. If it is zero, any move will do.
	Leap Offset
}

// Repeat returns the run that plays offsets the given number of times.
func Repeat(times int64, offsets ...Offset) Run { return Run{Offsets: offsets, Times: times} }

// Shift returns how far one playing of r's offsets goes.
func (r Run) Shift() Offset {
	var shift Offset
	for _, d := range r.Offsets {
		shift = shift.Plus(d)
	}
	return shift
}

// End returns where r leads from a square, and whether all its landings fit
// int64. Those of the first and the last playing are the furthest out.
func (r Run) End(at Square) (end Square, fits bool) {
	shift := r.Shift()
	for _, d := range r.Offsets {
		var firstFits, lastFits bool
		at, firstFits = at.Advance(d, 1)
		end, lastFits = at.Advance(shift, r.Times-1)
		if !firstFits || !lastFits {
			return Square{}, false
		}
	}
	return end, true
}

// Extend adds one move to runs, lengthening the last run if it repeats that move.
func Extend(runs []Run, d Offset) []Run { return ExtendBy(runs, d, Offset{}) }

// ExtendBy is Extend for the move that has the given leap.
func ExtendBy(runs []Run, d, leap Offset) []Run {
	last := len(runs) - 1
	if last >= 0 && runs[last].Leap == leap && slices.Equal(runs[last].Offsets, []Offset{d}) {
		runs[last].Times++
		return runs
	}
	return append(runs, Run{Offsets: []Offset{d}, Times: 1, Leap: leap})
}

// AppendRun adds a run, or lengthens the last if the new one repeats it. A run that has no leap may take the other's.
func AppendRun(runs []Run, next Run) []Run {
	if len(runs) == 0 {
		return append(runs, next)
	}
	last := &runs[len(runs)-1]
	leap := cmp.Or(last.Leap, next.Leap)
	if !slices.Equal(last.Offsets, next.Offsets) || cmp.Or(next.Leap, leap) != leap {
		return append(runs, next)
	}
	last.Times += next.Times
	last.Leap = leap
	return runs
}

// ErrRouteOverflow is the error of a route that cannot be written in int64.
var ErrRouteOverflow = fault.New(fault.Overflow, "with_route", "the route leaves the range of int64; ask without it for the number of moves")

// ErrRouteTooLong is the error of a route that has more than MaxRouteSteps steps.
var ErrRouteTooLong = fault.New(fault.RouteTooLong, "with_route",
	"the route needs more than max_route_steps, %d; ask without it for the number of moves", MaxRouteSteps)

// NewRoute lays runs end to end from start. Runs that are played once share a leg.
func NewRoute(piece *Piece, start Square, runs []Run) (Route, *fault.Error) {
	legCount, stepCount := sizeOf(runs)
	switch {
	case stepCount > MaxRouteSteps:
		return nil, ErrRouteTooLong
	case stepCount == 0:
		return nil, nil
	}
	route, steps := make(Route, 0, legCount), make([]Step, 0, stepCount)
	at, legStart := start, 0
	for _, run := range runs {
		if run.Times == 0 {
			continue
		}
		if len(route) == 0 || run.Times > 1 || route[len(route)-1].Times > 1 {
			route = append(route, Leg{Start: at, Times: run.Times})
			legStart = len(steps)
		}
		for _, d := range run.Offsets {
			steps = append(steps, Step{piece.MoveFor(d, run.Leap).Name, d})
		}
		route[len(route)-1].Steps = slices.Clip(steps[legStart:])
		var fits bool
		at, fits = run.End(at)
		if !fits {
			return nil, ErrRouteOverflow
		}
	}
	return route, nil
}

// sizeOf returns how many legs and steps NewRoute makes of runs.
func sizeOf(runs []Run) (legs, steps int) {
	joinsLast := false
	for _, run := range runs {
		if run.Times == 0 {
			continue
		}
		steps += len(run.Offsets)
		if run.Times > 1 || !joinsLast {
			legs++
		}
		joinsLast = run.Times == 1
	}
	return legs, steps
}
