package wave

import (
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// Goals are the squares of a list that a wave looks for. The different ones are numbered from 0.
type Goals struct {
	// Numbers has the number of each square of the list.
	Numbers []int32
	// Count is how many different squares there are.
	Count int

	tiles []goalTile
}

type goalTile struct {
	squares uint64
	before  int32 // counts the goals of all earlier tiles
}

// NewGoals returns the goals for a list of g's open squares.
func NewGoals(g *Grid, squares []chess.Square) *Goals {
	goals := &Goals{Numbers: make([]int32, len(squares)), tiles: make([]goalTile, g.count)}
	for _, square := range squares {
		cell := g.Cell(square)
		goals.tiles[cell.Tile()].squares |= cell.Bit()
	}
	for i, tile := range goals.tiles {
		goals.tiles[i].before = int32(goals.Count)
		goals.Count += bits.OnesCount64(tile.squares)
	}
	for i, square := range squares {
		goals.Numbers[i] = goals.numberOf(g.Cell(square))
	}
	return goals
}

// GoalsBytes returns the memory of the goals for a list of the given length, and of two int32 for each.
func GoalsBytes(g *Grid, length int) int64 { return 16*int64(g.count) + 12*int64(length) }

func (goals *Goals) numberOf(c Cell) int32 {
	tile := goals.tiles[c.Tile()]
	return tile.before + int32(bits.OnesCount64(tile.squares&(c.Bit()-1)))
}

// in returns the goals among some squares.
func (goals *Goals) in(p Patch) Patch { return Patch{p.Tile, p.Squares & goals.tiles[p.Tile].squares} }

// Seek searches from a square for at most the given moves, and calls found for each goal that it reaches,
// nearest first. It stops after the level at which it has found the wanted number of them.
func (goals *Goals) Seek(
	g *Grid, start chess.Square, wanted int, maxMoves chess.Distance, meter *budget.Meter, found func(goal, moves int32),
) error {
	w := Borrow(g)
	defer w.Release()
	w.Start(g, g.Cell(start))
	for moves := int32(0); len(w.Front) > 0; moves++ {
		for _, patch := range w.Front {
			for cell := range goals.in(patch).Cells {
				found(goals.numberOf(cell), moves)
				wanted--
			}
		}
		if wanted <= 0 || chess.Distance(moves) == maxMoves {
			break
		}
		if err := w.Step(meter); err != nil {
			return err
		}
	}
	return nil
}
