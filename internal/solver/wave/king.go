package wave

// These are the first and the last column of a tile of 8×8.
const (
	leftColumn  = 0x0101010101010101
	rightColumn = leftColumn << 7
)

// stepAsKing is leap for the king, who is the usual piece among walls. A king's step is a
// step along the row or none, and then one along the column or none. That takes a quarter of leap's shifts.
func (w *Wave) stepAsKing(patches []Patch) {
	open, across, next := w.grid.open, int32(w.grid.across), w.next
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
	stepAlongColumns := func(tile int32, squares uint64) {
		land(tile, squares|squares<<8|squares>>8)
		land(tile-across, squares<<56)
		land(tile+across, squares>>56)
	}
	for _, from := range patches {
		squares := from.Squares
		stepAlongColumns(from.Tile, squares|squares&^rightColumn<<1|squares&^leftColumn>>1)
		if leaving := squares & leftColumn; leaving != 0 {
			stepAlongColumns(from.Tile-1, leaving<<7)
		}
		if leaving := squares & rightColumn; leaving != 0 {
			stepAlongColumns(from.Tile+1, leaving>>7)
		}
	}
	w.next = next
}
