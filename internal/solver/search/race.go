package search

import (
	"cmp"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A Race is an aimed search from each end of a query in turn, until the two prove that the
// best route by which they have met is a shortest. An end that is walled in is found out at
// once. The board may be of any size.
//
// Let h be the estimate, s the start and t the target. For a leaper, a square x that is g moves from s has the key
// 2g + h(x, t) − h(s, x), and likewise from t. The two keys of a square on a shortest route add up to twice its length.
// So once the ends have reached keys F and B, any route shorter than (F + B)/2 has a move that joins them, and has
// been seen.
//
// A rider has endless moves on a huge board. Each end is then plain A*, and looks only at the first squares of a ride
// and at those within one move of the goal. A route by any other square has at least g + 3 moves. An answer that is
// longer than the least such floor is refused, unless the other end proves it.
type Race struct {
	Estimate Estimate
	// Detour, unless it is 0, is the most moves beyond the estimate that are worth searching for.
	Detour    int64
	WithRoute bool
}

// race is what the two ends share.
type race struct {
	q        *chess.Question
	estimate Estimate
	least    chess.Distance // the estimate of the whole query
	ride     int64          // the most squares of one ride that are looked at one by one
	seen     tiles
	ends     [2]*aimed

	best    chess.Distance
	meeting link // the move of the best route from a square that the start has marked to one that the target has
}

// longestRide is the most squares of one ride that any budget lets a search look at one by one.
const longestRide = 4096

// Run answers q. It gives up with budget.ErrUnproved past the detour, or if a ride that it cut short might matter.
func (config Race) Run(q *chess.Question, meter *budget.Meter) (Found, error) {
	const probesPerRideSquare = 256
	ride := min(longestRide, 1+meter.Left()/probesPerRideSquare)
	found, err := config.run(q, ride, meter)
	if errors.Is(err, budget.ErrUnproved) && q.Piece.Rides() && ride < longestRide {
		return Found{}, budget.ErrOutOfProbes // With more probes it would look further along each ride.
	}
	return found, err
}

func (config Race) run(q *chess.Question, ride int64, meter *budget.Meter) (Found, error) {
	least := config.Estimate(q.From.To(q.To))
	if least == 0 || least == chess.NoRoute {
		return Found{Distance: least}, nil
	}
	r := &race{q: q, estimate: config.Estimate, least: least, ride: ride, best: chess.NoRoute}
	r.seen.byCorner = map[chess.Square]*tile{}
	r.ends = [2]*aimed{r.newEnd(0, q.Piece, q.From, q.To), r.newEnd(1, q.Piece.Reversed(), q.To, q.From)}

	for held := int64(0); r.best > r.bound(); {
		a := r.ends[0]
		if other := r.ends[1]; !a.canGoOn() || other.canGoOn() && other.probes < a.probes {
			a = other
		}
		if !a.canGoOn() || config.Detour > 0 && r.bound() > least.Plus(config.Detour) {
			return Found{}, budget.ErrUnproved
		}
		probes := a.takeTurn()
		bytes := r.seen.bytes + r.ends[0].bytes() + r.ends[1].bytes()
		if err := cmp.Or(meter.Spend(probes), meter.Hold(bytes-held)); err != nil {
			return Found{}, err
		}
		held = bytes
	}
	if !config.WithRoute || r.best == chess.NoRoute {
		return Found{Distance: r.best}, nil
	}
	runs, err := r.runs(meter)
	return Found{r.best, runs}, err
}

// bound returns the least that a route can be, unless the ends have met on it.
func (r *race) bound() chess.Distance {
	a, b := r.ends[0], r.ends[1]
	if r.q.Piece.Rides() || max(a.level, b.level) == chess.NoRoute {
		return max(min(a.level, a.floor), min(b.level, b.floor))
	}
	return r.least.Plus(int64(a.level-r.least+b.level-r.least+1) / 2)
}

// takeTurn searches on for a little, and returns the probes that it spent.
func (a *aimed) takeTurn() int64 {
	const turnProbes = 256
	before, best := a.probes, a.best
	for len(a.stack) > 0 && a.best == best && a.probes < before+turnProbes {
		a.step()
	}
	if len(a.stack) == 0 {
		a.nextLevel()
	}
	return a.probes - before
}
