package wave

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// Among returns the grid of a board that has g's walls, and perhaps men. It shares all else with g, which must
// have no men. A wave can land on a man, but goes on from him only if it started there.
func (g *Grid) Among(board chess.Board) *Grid {
	if !board.HasMen() {
		return g
	}
	among := *g
	among.board, among.passable, among.reversed = board, slices.Clone(g.open), &among
	for man := range board.Men {
		among.SetOccupied(man, true)
	}
	if g.reversed != g {
		reversed := among
		reversed.moves = g.reversed.moves
		among.reversed = &reversed
	}
	return &among
}

// AmongBytes returns the memory that Among takes.
func (g *Grid) AmongBytes(board chess.Board) int64 {
	if !board.HasMen() {
		return 0
	}
	return fixedBytes + 8*int64(g.count)
}

// SetOccupied puts a man on a square, or takes one off. It is only
// for a grid that Among has made for a board with men, while no wave is on it.
func (g *Grid) SetOccupied(s chess.Square, isOccupied bool) {
	cell := g.Cell(s)
	g.passable[cell.Tile()] |= cell.Bit()
	if isOccupied {
		g.passable[cell.Tile()] &^= cell.Bit()
	}
}

// dropMen takes out of the front the men that its last moves have landed on.
func (w *Wave) dropMen() {
	for i, p := range w.Front {
		w.Front[i].Squares &= w.grid.passable[p.Tile]
	}
	w.mayHaveTakenMen = false
}
