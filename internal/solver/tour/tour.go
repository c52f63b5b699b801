// Package tour finds the best order in which to visit some stops, given the distances between them.
//
// It is the dynamic programme of Bellman, and of Held and Karp. What is left of a tour depends only on where
// the piece is and which stops it has yet to visit, so n stops take 2^n·n distances and 2^n·n² steps.
package tour

import (
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// Legs has the distance from each of n stops, and then from the start, to each stop and then to the end.
type Legs [][]chess.Distance

// Probes returns the work of BestOrder for a number of stops.
func Probes(stops int) int64 { return int64(stops*(stops+1)) << stops / 2 }

// Bytes returns the memory of BestOrder for a number of stops.
func Bytes(stops int) int64 { return 8 * int64(stops+1) << stops }

// BestOrder returns the fewest moves of a tour, and its order unless that is chess.NoRoute.
//
// Of the next stops that are equally good, it takes the nearest. So no leg stands on a stop before
// its turn: that stop would be as good and nearer. The order is thus that of the route's first visits.
func BestOrder(legs Legs, meter *budget.Meter) (moves chess.Distance, order []int, err error) {
	stops := len(legs) - 1
	p := plan{legs, make([]chess.Distance, len(legs)<<stops)}
	for from := range legs {
		p.rest[from] = legs[from][stops]
	}
	for left := uint(1); left < 1<<stops; left++ {
		for from := range legs {
			if left>>from&1 == 0 {
				_, p.rest[int(left)*len(legs)+from] = p.bestNext(from, left)
			}
		}
		if err := meter.Spend(int64(stops * bits.OnesCount(left))); err != nil {
			return 0, nil, err
		}
	}

	at, left := stops, uint(1)<<stops-1
	moves = p.rest[int(left)*len(legs)+at]
	for moves != chess.NoRoute && left != 0 {
		at, _ = p.bestNext(at, left)
		order = append(order, at)
		left &^= 1 << at
	}
	return moves, order, nil
}

type plan struct {
	legs Legs
	// rest has, for each set of stops that are left and each place, the fewest moves to the end.
	rest []chess.Distance
}

// bestNext returns the stop of a set to visit first, and the moves to the end by way of it.
func (p plan) bestNext(from int, left uint) (best int, least chess.Distance) {
	legs := p.legs[from]
	least = chess.NoRoute
	for others := left; others != 0; others &= others - 1 {
		next := bits.TrailingZeros(others)
		moves := legs[next].Then(p.rest[int(left&^(1<<next))*len(p.legs)+next])
		if moves < least || moves == least && legs[next] < legs[best] {
			best, least = next, moves
		}
	}
	return best, least
}
