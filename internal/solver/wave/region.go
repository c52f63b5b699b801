package wave

import (
	"slices"

	"github.com/knightly/knightly/internal/solver/budget"
)

// A Region is all the squares that can be reached from some square. No move leaves it.
type Region struct {
	firstTile int32
	squares   []uint64 // by tile, from firstTile on
}

// RegionFrom returns the region of an open square.
func RegionFrom(g *Grid, start Cell, meter *budget.Meter) (Region, error) {
	w := Borrow(g)
	defer w.Release()
	for w.Start(g, start); len(w.Front) > 0; {
		if err := w.Step(meter); err != nil {
			return Region{}, err
		}
	}
	first, last := slices.Min(w.touched), slices.Max(w.touched)
	region := Region{first, make([]uint64, last-first+1)}
	for _, tile := range w.touched {
		region.squares[tile-first] = w.SeenIn(tile)
	}
	return region, nil
}

// Has reports whether a square is in r.
func (r Region) Has(c Cell) bool {
	i := c.Tile() - r.firstTile
	return uint(i) < uint(len(r.squares)) && r.squares[i]&c.Bit() != 0
}

// Bytes returns the memory that r holds.
func (r Region) Bytes() int64 { return 8 * int64(len(r.squares)) }
