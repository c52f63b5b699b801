package chess

import "github.com/knightly/knightly/internal/fault"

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

// A Run plays Offsets in order, Times over. Solvers give routes as runs, which
// know nothing of where they start or what their moves are called.
type Run struct {
	Offsets []Offset
	Times   int64
}

// Repeat returns the run that plays offsets the given number of times.
func Repeat(times int64, offsets ...Offset) Run { return Run{offsets, times} }

// Extend adds one move to runs, lengthening the last run if it repeats that move.
func Extend(runs []Run, d Offset) []Run {
	if last := len(runs) - 1; last >= 0 && len(runs[last].Offsets) == 1 && runs[last].Offsets[0] == d {
		runs[last].Times++
		return runs
	}
	return append(runs, Repeat(1, d))
}

// ErrRouteOverflow is the error of a route that cannot be written in int64.
var ErrRouteOverflow = fault.New(fault.Overflow, "with_route", "the route leaves the range of int64; ask without it for the number of moves")

// NewRoute lays runs end to end from start. Runs that are played once share a leg.
func NewRoute(piece *Piece, start Square, runs []Run) (Route, *fault.Error) {
	var route Route
	steps := 0
	at := start
	for _, run := range runs {
		if run.Times == 0 {
			continue
		}
		if len(route) == 0 || run.Times > 1 || route[len(route)-1].Times > 1 {
			route = append(route, Leg{Start: at, Times: run.Times})
		}
		leg := &route[len(route)-1]
		for _, d := range run.Offsets {
			leg.Steps = append(leg.Steps, piece.Step(d))
			var fits bool
			if at, fits = at.Advance(d, run.Times); !fits {
				return nil, ErrRouteOverflow
			}
		}
		if steps += len(run.Offsets); steps > MaxRouteSteps {
			return nil, fault.New(fault.RouteTooLong, "with_route",
				"the route needs more than max_route_steps, %d; ask without it for the number of moves", MaxRouteSteps)
		}
	}
	return route, nil
}
