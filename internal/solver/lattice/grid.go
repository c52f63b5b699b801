package lattice

import (
	"cmp"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A grid holds the lengths of real routes to the cells of a rectangle. They are
// the shortest that stay inside it; whether that is short enough is for prove to say.
type grid struct {
	low, size chess.Offset
	marks     []uint16 // 0 where there is no route, else its length plus one
	lastRays  []uint8  // where a route has only rays, the last one; nil in a layer without rays
}

func (g *grid) bytes() int64 { return int64(2*len(g.marks) + len(g.lastRays)) }

// index returns where a cell is in marks, or -1.
func (g *grid) index(cell chess.Offset) int64 {
	d := cell.Minus(g.low)
	if uint64(d.Rows) >= uint64(g.size.Rows) || uint64(d.Columns) >= uint64(g.size.Columns) {
		return -1
	}
	return d.Rows*g.size.Columns + d.Columns
}

// at returns the length of the route to cell, or noRoute.
func (g *grid) at(cell chess.Offset) uint64 {
	if i := g.index(cell); i >= 0 {
		return uint64(g.marks[i]) - 1
	}
	return noRoute
}

// fillGrid searches breadth first over every value that a split's rest can have,
// unless the grid covers them already.
func (l *layer) fillGrid(meter *budget.Meter) error {
	low, high := l.gridCorners()
	if l.grid.index(low) >= 0 && l.grid.index(high) >= 0 {
		return nil
	}
	if err := l.newGrid(low, high, meter); err != nil {
		return err
	}

	l.grid.marks[l.grid.index(chess.Offset{})] = 1
	frontier, next := []chess.Offset{{}}, []chess.Offset(nil)
	for mark := uint16(1); len(frontier) > 0 && mark < math.MaxUint16-1; mark++ {
		// Rays come first, because they lead to cells that are no further.
		for i := 0; i < len(frontier) && len(l.rays) > 0; i++ {
			if err := meter.Spend(int64(len(l.rays))); err != nil {
				return err
			}
			frontier = l.markNew(frontier, frontier[i], l.rays, mark)
		}
		for _, from := range frontier {
			if err := meter.Spend(int64(len(l.leaps))); err != nil {
				return err
			}
			next = l.markNew(next, from, l.leaps, mark+1)
		}
		frontier, next = next, frontier[:0]
	}
	return nil
}

func (l *layer) newGrid(low, high chess.Offset, meter *budget.Meter) error {
	meter.Release(l.grid.bytes())
	l.grid = grid{low: low, size: high.Minus(low).Plus(chess.Offset{Rows: 1, Columns: 1})}
	cells := l.grid.size.Rows * l.grid.size.Columns
	rayCells := cells * int64(min(len(l.rays), 1))
	// A cell costs a probe even if it is never reached, so that sparse grids are not free.
	if err := cmp.Or(meter.Hold(2*cells+rayCells), meter.Spend(cells)); err != nil {
		return err
	}
	l.grid.marks = make([]uint16, cells)
	if rayCells > 0 {
		l.grid.lastRays = make([]uint8, rayCells)
	}
	return nil
}

// markNew marks the unmarked cells that are one of moves away from a cell, and appends them to found.
func (l *layer) markNew(found []chess.Offset, from chess.Offset, moves []chess.Offset, mark uint16) []chess.Offset {
	for k, move := range moves {
		to := l.cell(from.Plus(move))
		i := l.grid.index(to)
		if i < 0 || l.grid.marks[i] != 0 {
			continue
		}
		l.grid.marks[i] = mark
		if mark == 1 { // only rays lead there
			l.grid.lastRays[i] = uint8(k)
		}
		found = append(found, to)
	}
	return found
}

// gridCorners returns a rectangle that holds the cell of every rest, with a
// margin for routes that stray from the straight line.
func (l *layer) gridCorners() (low, high chess.Offset) {
	for _, c := range l.cones {
		alongU, alongV := c.extent(0, 0)
		u, v := c.u.Times(alongU), c.v.Times(alongV)
		for _, corner := range []chess.Offset{u, v, u.Plus(v)} {
			low = chess.Offset{Rows: min(low.Rows, corner.Rows), Columns: min(low.Columns, corner.Columns)}
			high = chess.Offset{Rows: max(high.Rows, corner.Rows), Columns: max(high.Columns, corner.Columns)}
		}
	}
	var reach int64
	for _, move := range slices.Concat(l.leaps, l.rays) {
		reach = max(reach, move.Reach())
	}
	margin := chess.Offset{Rows: 3 * reach, Columns: 3 * reach}
	low, high = low.Minus(margin), high.Plus(margin)

	radius := max(low.Reach(), high.Reach())
	if l.symmetric {
		return chess.Offset{}, chess.Offset{Rows: radius, Columns: radius}
	}
	if slant := l.span.slant; slant.Rows != 0 {
		shear := (radius/slant.Rows + 1) * chess.Abs(slant.Columns)
		low = chess.Offset{Columns: low.Columns - shear}
		high = chess.Offset{Rows: slant.Rows - 1, Columns: high.Columns + shear}
	}
	if l.span.period != 0 {
		low.Columns, high.Columns = 0, l.span.period-1
	}
	return low, high
}
