package wave

import (
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
)

// A Wave is a breadth-first search, a level at a time. It keeps which squares it has
// seen, and leaves their distances to its caller. Reset must come before any other use.
type Wave struct {
	// Front is the squares of the last level. Between steps, a caller may prune it.
	Front []Patch

	grid    *Grid
	tiles   []tileState
	touched []int32 // lists the tiles that have a seen square

	// A step that its meter has stopped has moved Front[:moved]. The tiles that it has reached are in next.
	moved int
	next  []Patch

	mayHaveTakenMen bool // The front is not where the wave started, and the grid has men.

	riders   []rider
	barriers []barrier // has one for each of the grid's rides if the wave has rivals, and otherwise none
	origins  []uint64  // has, for each of the grid's paths, the squares of one patch from which it is open
}

type tileState struct {
	seen uint64 // up to the front
	next uint64 // in the level that is being found
}

// Bytes returns about the most memory that a wave holds, on a grid with the given number of tiles.
func Bytes(tiles int) int64 {
	const tileBytes = 16 + 4 + 2*16 // A tile has its state, and may be touched and in both fronts.
	return tileBytes * int64(tiles)
}

// HeldBytes returns the memory that w holds now, without its grid.
func (w *Wave) HeldBytes() int64 {
	return int64(16*(cap(w.tiles)+cap(w.Front)+cap(w.next)) + 4*cap(w.touched) + 24*cap(w.riders))
}

// Reset forgets the last search, in time that follows its size, and
// readies w for one on g. If g is nil, w holds no grid.
func (w *Wave) Reset(g *Grid) {
	for _, tile := range w.touched {
		w.tiles[tile].seen = 0
	}
	for _, p := range w.next {
		w.tiles[p.Tile].next = 0
	}
	w.grid, w.Front, w.touched, w.moved, w.next = g, w.Front[:0], w.touched[:0], 0, w.next[:0]
	w.mayHaveTakenMen, w.barriers = false, nil
	if g != nil {
		w.tiles = scratch.Fit(w.tiles, g.count)
	}
}

// Add puts in the front those of some open squares that have not been seen, and returns them.
func (w *Wave) Add(p Patch) Patch {
	state := &w.tiles[p.Tile]
	p.Squares &^= state.seen
	if p.Squares == 0 {
		return p
	}
	if state.seen == 0 {
		w.touched = append(w.touched, p.Tile)
	}
	state.seen |= p.Squares
	w.Front = append(w.Front, p)
	return p
}

// Start resets w for a search of g from one open square.
func (w *Wave) Start(g *Grid, start Cell) {
	w.Reset(g)
	w.Add(Patch{start.Tile(), start.Bit()})
}

// SeenIn returns the squares of a tile that have been in the front.
func (w *Wave) SeenIn(tile int32) uint64 { return w.tiles[tile].seen }

// HasSeen reports whether a square has been in the front.
func (w *Wave) HasSeen(c Cell) bool { return w.SeenIn(c.Tile())&c.Bit() != 0 }

// Meets reports whether other, whose grid has the same cells, has seen a square of w's front that has no man.
func (w *Wave) Meets(other *Wave) bool {
	for _, p := range w.Front {
		if p.Squares&other.SeenIn(p.Tile)&w.grid.passable[p.Tile] != 0 {
			return true
		}
	}
	return false
}

// Step replaces the front with the unseen squares that are one move from it.
// If the meter stops it, the front stays as it was, and the next Step goes on with the same level.
func (w *Wave) Step(meter *budget.Meter) error {
	const patchesBetweenChecks = 32
	if w.mayHaveTakenMen {
		w.dropMen()
	}
	for w.moved < len(w.Front) {
		patches := w.Front[w.moved:min(len(w.Front), w.moved+patchesBetweenChecks)]
		w.moved += len(patches)
		if err := meter.Spend(w.move(patches)); err != nil {
			return err
		}
	}
	for i := range w.next {
		p := &w.next[i]
		state := &w.tiles[p.Tile]
		if state.seen == 0 {
			w.touched = append(w.touched, p.Tile)
		}
		p.Squares = state.next
		*state = tileState{seen: state.seen | state.next}
	}
	w.Front, w.next, w.moved = w.next, w.Front[:0], 0
	w.mayHaveTakenMen = w.grid.board.HasMen()
	return nil
}

// move adds to the next level the unseen squares that are one move from some patches, and returns the work.
func (w *Wave) move(patches []Patch) (probes int64) {
	g := w.grid
	if g.king != noKing {
		w.stepAsKing(patches)
	} else {
		w.leap(patches)
	}
	if g.paths != nil {
		w.leapLamely(patches)
	}
	for i := range g.rides {
		var stop *barrier
		if w.barriers != nil {
			stop = &w.barriers[i]
		}
		for _, from := range patches {
			probes += w.ride(from, &g.rides[i], stop)
		}
	}
	return probes + g.patchProbes*int64(len(patches))
}

// leap is move for the plain leaps. Most of a search's time is spent here.
func (w *Wave) leap(patches []Patch) {
	open, spills, next := w.grid.open, w.grid.spills, w.next
	tiles := w.tiles[:len(open)]
	for _, from := range patches {
		for i := range spills {
			s := &spills[i]
			tile := int(from.Tile + s.tiles)
			if from.Squares&s.from == 0 || uint(tile) >= uint(len(open)) {
				continue
			}
			state := &tiles[tile]
			unseen := open[tile] &^ state.seen
			if unseen == 0 {
				continue
			}
			var landed uint64
			for _, p := range s.parts {
				landed |= p.move(from.Squares)
			}
			landed &= unseen
			if state.next == 0 && landed != 0 {
				next = append(next, Patch{Tile: int32(tile)})
			}
			state.next |= landed
		}
	}
	w.next = next
}

// leapLamely is move for the lame leaps.
func (w *Wave) leapLamely(patches []Patch) {
	g := w.grid
	w.origins = scratch.Fit(w.origins, len(g.paths))
	origins := w.origins
	for _, from := range patches {
		for i, passed := range g.paths {
			origins[i] = g.withOpenPath(from, passed)
		}
		for i := range g.lameSpills {
			s := &g.lameSpills[i]
			tile := from.Tile + s.tiles
			if from.Squares&s.from == 0 || uint(tile) >= uint(len(g.open)) || g.open[tile] == w.tiles[tile].seen {
				continue
			}
			var landed uint64
			for j, p := range s.parts {
				landed |= p.move(origins[s.paths[j]])
			}
			w.land(tile, landed)
		}
	}
}

// land adds to the next level those of some squares that are open and unseen, and returns them.
// The tile may be off the grid.
func (w *Wave) land(tile int32, squares uint64) uint64 {
	if squares == 0 || uint(tile) >= uint(len(w.tiles)) {
		return 0
	}
	state := &w.tiles[tile]
	squares &= w.grid.open[tile] &^ state.seen
	if state.next == 0 && squares != 0 {
		w.next = append(w.next, Patch{Tile: tile})
	}
	state.next |= squares
	return squares
}
