package reach

import (
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
)

const tileSide = 8

// tiles holds the marks of squares anywhere on a board. Its zero value has none.
type tiles struct {
	list     []tile
	byCorner map[chess.Square]int32
	recent   [64]int32 // has a guess at a tile's index, by the low bits of its corner
}

// A tile has a bit for each of its squares, row by row from its corner at the bottom left.
type tile struct {
	corner     chess.Square
	seen, next uint64
}

// find returns the index of a square's tile, which it makes if need be, and the square's bit.
func (t *tiles) find(s chess.Square) (index int32, bit uint64) {
	corner := chess.Square{Row: s.Row &^ (tileSide - 1), Column: s.Column &^ (tileSide - 1)}
	guess := &t.recent[corner.Row&56|corner.Column>>3&7]
	if int(*guess) >= len(t.list) || t.list[*guess].corner != corner {
		*guess = t.indexOf(corner)
	}
	return *guess, 1 << (s.Row&7*tileSide + s.Column&7)
}

func (t *tiles) indexOf(corner chess.Square) int32 {
	index, isKnown := t.byCorner[corner]
	if isKnown {
		return index
	}
	if t.byCorner == nil {
		t.byCorner = map[chess.Square]int32{}
	}
	t.byCorner[corner] = int32(len(t.list))
	t.list = append(t.list, tile{corner: corner})
	return int32(len(t.list) - 1)
}

// firstOf returns the first of some squares of a tile.
func (t *tiles) firstOf(index int32, squares uint64) chess.Square {
	bit := int64(bits.TrailingZeros64(squares))
	return t.list[index].corner.Plus(chess.Offset{Rows: bit / tileSide, Columns: bit % tileSide})
}

func (t *tiles) bytes() int64 {
	const tileBytes, entryBytes = 32, 44
	return int64(tileBytes*cap(t.list) + entryBytes*len(t.list))
}
