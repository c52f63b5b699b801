package wave

import "github.com/knightly/knightly/internal/chess"

// A kingKind says whether a piece is one of the two usual ones among walls, which have a quick step of their own.
type kingKind uint8

const (
	noKing kingKind = iota
	plainKing
	walker
)

// kingProbes is the work of moving one patch of either.
const kingProbes = 32

func (t *tiling) kingKindOf(piece *chess.Piece) kingKind {
	var steps, carefulSteps int
	for _, m := range piece.Moves() {
		if m.Range > 1 || m.Leap.Reach() > 1 {
			return noKing
		}
		steps++
		if m.Path == chess.BothSides {
			carefulSteps++
		}
	}
	switch {
	case steps != 8 || t.width() != t.height():
		return noKing
	case carefulSteps == 0:
		return plainKing
	case carefulSteps == 4:
		return walker
	default:
		return noKing
	}
}

// These are the first and the last column of a tile of 8×8.
const (
	leftColumn  = 0x0101010101010101
	rightColumn = leftColumn << 7
)

// stepAsKing is move for a kind of king. Its step is a step along the row or
// none, and then one along the column or none. That takes far fewer shifts than leap does.
func (w *Wave) stepAsKing(patches []Patch) {
	g := w.grid
	open, across, next := g.open, int32(g.across), w.next
	tiles := w.tiles[:len(open)]
	land := func(tile int32, squares uint64) {
		if squares == 0 || uint(tile) >= uint(len(open)) {
			return
		}
		state := &tiles[tile]
		squares &= open[tile] &^ state.seen
		if state.next == 0 && squares != 0 {
			next = append(next, Patch{Tile: tile})
		}
		state.next |= squares
	}
	stepAlongColumns := func(tile int32, rising, level, falling uint64) {
		land(tile, rising<<8|level|falling>>8)
		land(tile-across, falling<<56)
		land(tile+across, rising>>56)
	}
	for _, from := range patches {
		// These are the squares from which a diagonal step may go each way.
		all := from.Squares
		up, down, left, right := all, all, all, all
		level := stepAlongRows(all, all)
		rising, falling := all|level, all|level
		if g.king == walker {
			up, down, left, right = g.withPassableNeighbours(from)
			rising, falling = all|stepAlongRows(up&left, up&right), all|stepAlongRows(down&left, down&right)
		}
		stepAlongColumns(from.Tile, rising, level, falling)
		if all&leftColumn != 0 {
			left &= leftColumn
			stepAlongColumns(from.Tile-1, up&left<<7, all&leftColumn<<7, down&left<<7)
		}
		if all&rightColumn != 0 {
			right &= rightColumn
			stepAlongColumns(from.Tile+1, up&right>>7, all&rightColumn>>7, down&right>>7)
		}
	}
	w.next = next
}

// stepAlongRows returns where some squares that step left, and some that step right, land within their tile of 8×8.
func stepAlongRows(left, right uint64) uint64 { return left&^leftColumn>>1 | right&^rightColumn<<1 }

// withPassableNeighbours returns those of a patch's squares that have a passable square on each side, in tiles of 8×8.
func (g *Grid) withPassableNeighbours(p Patch) (up, down, left, right uint64) {
	passableIn := func(tile int32) uint64 {
		if uint(tile) >= uint(len(g.passable)) {
			return 0
		}
		return g.passable[tile]
	}
	own, across := g.passable[p.Tile], int32(g.across)
	up = own>>8 | passableIn(p.Tile+across)<<56
	down = own<<8 | passableIn(p.Tile-across)>>56
	left = own&^rightColumn<<1 | passableIn(p.Tile-1)&rightColumn>>7
	right = own&^leftColumn>>1 | passableIn(p.Tile+1)&leftColumn<<7
	return up & p.Squares, down & p.Squares, left & p.Squares, right & p.Squares
}
