package wave

import "github.com/knightly/knightly/internal/chess"

// A rider is some squares that a ride has come to.
type rider struct {
	Patch
	leapsLeft int64
}

// ride is move for one ride and one patch.
//
// A ride stops at a square of an earlier level, because that square's own ride covers the rest as
// cheaply. So each square is crossed once in each direction, and riders too cost time linear in the area.
// If there is a barrier, the ride stops at that instead.
func (w *Wave) ride(from Patch, r *ride, stop *barrier) (probes int64) {
	const riderProbes = 8
	riders := w.riders[:0]
	riders = append(riders, rider{from, r.times})
	for len(riders) > 0 {
		at := riders[len(riders)-1]
		riders = riders[:len(riders)-1]
		probes += riderProbes

		var stayed uint64
		if r.times == chess.Unlimited && stop == nil {
			at.Squares |= w.rideWithin(at.Patch, r.within)
		} else {
			stayed = w.rideOnto(at.Tile, r.within.move(at.Squares), stop)
		}
		goesOn := at.leapsLeft > 1
		if stayed != 0 && goesOn {
			riders = append(riders, rider{Patch{at.Tile, stayed}, at.leapsLeft - 1})
		}
		for _, p := range r.exits {
			tile := at.Tile + p.tiles
			if landed := w.rideOnto(tile, p.move(at.Squares), stop); landed != 0 && goesOn {
				riders = append(riders, rider{Patch{tile, landed}, at.leapsLeft - 1})
			}
		}
	}
	w.riders = riders
	return probes
}

// rideOnto lands on some squares, and returns those from which the ride goes on. The tile may be off the grid.
func (w *Wave) rideOnto(tile int32, squares uint64, stop *barrier) uint64 {
	if squares == 0 || uint(tile) >= uint(len(w.tiles)) {
		return 0
	}
	unseen, passable := w.land(tile, squares), w.grid.passable[tile]
	if stop != nil {
		return stop.cross(tile, squares&passable)
	}
	return unseen & passable
}

// rideWithin lands on all the squares that a ride with no limit
// reaches within a tile, and returns those from which it goes on.
func (w *Wave) rideWithin(from Patch, within part) uint64 {
	goesOn := w.grid.passable[from.Tile] &^ w.tiles[from.Tile].seen
	var reached uint64
	for squares := from.Squares; squares != 0; squares &= goesOn {
		squares = within.move(squares)
		reached |= squares
	}
	return w.land(from.Tile, reached) & goesOn
}
