package search

import "github.com/knightly/knightly/internal/chess"

// tiles holds the marks of both ends of a race, for squares anywhere on the board.
// They are kept in tiles of 8×8, so that a crowd of squares costs little memory and few hash look-ups.
type tiles struct {
	byCorner map[chess.Square]*tile
	list     []*tile
	recent   [64]*tile // by the low bits of the corner
	bytes    int64
}

type tile struct {
	corner chess.Square
	first  cell
	marks  [2]*[tileSquares]mark // by end; nil until that end marks one of the squares
}

// A mark is the moves in which an end has reached a square, plus one, or 0 if it has not.
type mark int32

// A cell names a square of some tile.
type cell uint32

const (
	tileSide    = 8
	tileSquares = tileSide * tileSide

	tileBytes  = 112 // with its entries in the map and the list
	marksBytes = 4 * tileSquares
)

// find returns the tile of a square, which it makes if need be, and the square's place in it.
func (t *tiles) find(s chess.Square) (_ *tile, place cell) {
	corner := chess.Square{Row: s.Row &^ (tileSide - 1), Column: s.Column &^ (tileSide - 1)}
	recent := &t.recent[corner.Row&56|corner.Column>>3&7]
	if *recent == nil || (*recent).corner != corner {
		*recent = t.at(corner)
	}
	return *recent, cell((s.Row-corner.Row)*tileSide + s.Column - corner.Column)
}

func (t *tiles) at(corner chess.Square) *tile {
	found := t.byCorner[corner]
	if found == nil {
		found = &tile{corner: corner, first: cell(len(t.list) * tileSquares)}
		t.byCorner[corner] = found
		t.list = append(t.list, found)
		t.bytes += tileBytes
	}
	return found
}

// mark returns an end's mark of one of the tile's squares.
func (t *tile) mark(end int, place cell) mark {
	if t.marks[end] == nil {
		return 0
	}
	return t.marks[end][place%tileSquares]
}

func (t *tiles) setMark(end int, c cell, m mark) {
	marks := &t.list[c/tileSquares].marks[end]
	if *marks == nil {
		*marks = new([tileSquares]mark)
		t.bytes += marksBytes
	}
	(*marks)[c%tileSquares] = m
}

func (t *tiles) mark(end int, c cell) mark { return t.list[c/tileSquares].mark(end, c) }

func (t *tiles) square(c cell) chess.Square {
	return t.list[c/tileSquares].corner.Plus(chess.Offset{Rows: int64(c / tileSide % tileSide), Columns: int64(c % tileSide)})
}
