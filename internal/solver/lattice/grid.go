package lattice

import (
	"math"

	"github.com/knightly/knightly/internal/chess"
)

// A grid holds the lengths of real routes to the cells of a rectangle. They are
// the shortest that stay inside it; whether that is short enough is for prove to say.
type grid struct {
	low, size chess.Offset
	marks     []uint16 // 0 where there is no route, else its length plus one
}

func (g *grid) bytes() int64 { return 2 * g.size.Rows * g.size.Columns }

func (g *grid) mark(cell chess.Offset) *uint16 {
	d := cell.Minus(g.low)
	if uint64(d.Rows) >= uint64(g.size.Rows) || uint64(d.Columns) >= uint64(g.size.Columns) {
		return nil
	}
	return &g.marks[d.Rows*g.size.Columns+d.Columns]
}

// at returns the length of the route to cell, or noRoute.
func (g *grid) at(cell chess.Offset) uint64 {
	if mark := g.mark(cell); mark != nil {
		return uint64(*mark) - 1
	}
	return noRoute
}

// fillGrid searches breadth first over every value that a split's rest can have,
// unless the grid covers them already.
func (l *layer) fillGrid(tracker *budgetTracker) error {
	low, high := l.gridCorners()
	if l.grid.mark(low) != nil && l.grid.mark(high) != nil {
		return nil
	}
	l.grid = grid{low: low, size: high.Minus(low).Plus(chess.Offset{Rows: 1, Columns: 1})}
	if l.grid.bytes() > tracker.left.Bytes {
		return ErrOverBudget
	}
	// A cell costs a probe even if it is never reached, so that sparse grids are not free.
	if err := tracker.spend(l.grid.bytes() / 2); err != nil {
		return err
	}
	l.grid.marks = make([]uint16, l.grid.bytes()/2)

	*l.grid.mark(chess.Offset{}) = 1
	frontier, next := []chess.Offset{{}}, []chess.Offset(nil)
	for length := uint16(2); len(frontier) > 0 && length < math.MaxUint16; length++ {
		for _, from := range frontier {
			if err := tracker.spend(int64(len(l.leaps))); err != nil {
				return err
			}
			for _, leap := range l.leaps {
				to := l.cell(from.Plus(leap))
				if mark := l.grid.mark(to); mark != nil && *mark == 0 {
					*mark = length
					next = append(next, to)
				}
			}
		}
		frontier, next = next, frontier[:0]
	}
	return nil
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
	for _, leap := range l.leaps {
		reach = max(reach, leap.Reach())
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
