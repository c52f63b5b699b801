package index

import (
	"cmp"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// A tileOrdering chooses a leaper's hubs. Any order gives exact answers, but a good one gives far smaller labels.
//
// It scores each square by its traffic in a few sample trees of shortest routes. It then takes the busiest square of
// each block of the board, for ever smaller blocks. Once blocks are as small as tiles, it takes only gates:
// the squares that have a move to or from an earlier tile. So in the end each move between tiles has a hub.
type tileOrdering struct {
	piece *chess.Piece
	grid  *wave.Grid
	rng   *rand.Rand

	scores []float32 // by cell, and above 0 for the squares that may yet be taken

	trees          int
	sampledSquares int64

	blockShift int // The next blocks have sides of 1<<blockShift.
	order      []int32
}

const (
	// sampleTrees is how many trees a square is in, on average. A board of many regions needs more trees for that.
	sampleTrees, mostTrees = 8, 64

	treeProbesPerSquare = 16
	gatesBlockShift     = 3
)

func newTileOrdering(piece *chess.Piece, grid *wave.Grid) *tileOrdering {
	longerSide := max(grid.Board().Rows(), grid.Board().Columns())
	blockShift := max(gatesBlockShift, bits.Len64(uint64(longerSide-1)))
	return &tileOrdering{piece: piece, grid: grid, rng: rand.New(rand.NewPCG(1, 1)), blockShift: blockShift}
}

// bytes allows for the scores, and for an order of every open square.
func (o *tileOrdering) bytes() int64 {
	return 4*wave.TileSquares*int64(o.grid.Tiles()) + 4*openSquares(o.grid.Board())
}

// treeBytes returns the working memory for one sample tree.
func treeBytes(grid *wave.Grid) int64 {
	return 2*4*wave.TileSquares*int64(grid.Tiles()) + 4*openSquares(grid.Board()) + wave.Bytes(grid.Tiles())
}

func (o *tileOrdering) step(meter *budget.Meter) (order []int32, isDone bool, err error) {
	switch {
	case o.scores == nil:
		return nil, false, o.scoreAtRandom(meter)
	case o.trees < mostTrees && o.sampledSquares < (2*sampleTrees-1)*openSquares(o.grid.Board())/2:
		return nil, false, o.sampleTree(meter)
	}
	if o.blockShift == gatesBlockShift {
		if err := o.keepOnlyGates(meter); err != nil {
			return nil, false, err
		}
	}
	if err := o.takeFromBlocks(meter); err != nil || o.blockShift >= 0 {
		return nil, false, err
	}
	return slices.Clone(o.order), true, nil // The copy has no spare room.
}

// scoreAtRandom gives each open square a small score, which breaks ties.
func (o *tileOrdering) scoreAtRandom(meter *budget.Meter) error {
	scores := make([]float32, o.grid.Tiles()*wave.TileSquares)
	for tile := range int32(o.grid.Tiles()) {
		for cell := range (wave.Patch{Tile: tile, Squares: o.grid.OpenIn(tile)}).Cells {
			scores[cell] = 1 - o.rng.Float32()
		}
		if err := meter.Spend(2 * wave.TileSquares); err != nil {
			return err
		}
	}
	o.scores = scores
	return nil
}

func (o *tileOrdering) randomOpenCell() wave.Cell {
	tile := int32(o.rng.IntN(o.grid.Tiles()))
	for o.grid.OpenIn(tile) == 0 {
		tile = (tile + 1) % int32(o.grid.Tiles())
	}
	turn := o.rng.IntN(wave.TileSquares)
	bit := turn + bits.TrailingZeros64(bits.RotateLeft64(o.grid.OpenIn(tile), -turn))
	return wave.Cell(int(tile)*wave.TileSquares + bit%wave.TileSquares)
}

// sampleTree adds to each square's score how many squares lie beyond it, in a tree from a random root.
func (o *tileOrdering) sampleTree(meter *budget.Meter) error {
	levels, reached, err := o.searchFrom(o.randomOpenCell(), meter)
	if err != nil {
		return err
	}
	beyond, all := make([]float32, len(levels)), float32(len(reached))
	for _, cell := range slices.Backward(reached) {
		beyond[cell]++
		// The squares near the root owe their traffic to the root, and not to the board.
		level := float32(levels[cell])
		o.scores[cell] += min(beyond[cell], all-beyond[cell], level*level)
		parent, probes := o.parentOf(cell, levels)
		beyond[parent] += beyond[cell]
		if err := meter.Spend(treeProbesPerSquare/2 + probes); err != nil {
			return err
		}
	}
	o.trees++
	o.sampledSquares += int64(len(reached))
	return nil
}

// searchFrom returns each cell's distance plus one, or 0 for none, and the cells that it reached, nearest first.
func (o *tileOrdering) searchFrom(
	root wave.Cell, meter *budget.Meter,
) (levels []int32, reached []wave.Cell, err error) {
	w := wave.Borrow(o.grid)
	defer w.Release()
	w.Start(o.grid, root)
	levels, reached = make([]int32, len(o.scores)), make([]wave.Cell, 0, openSquares(o.grid.Board()))
	for level := int32(1); len(w.Front) > 0 && err == nil; level++ {
		for _, patch := range w.Front {
			for cell := range patch.Cells {
				levels[cell] = level
				reached = append(reached, cell)
			}
		}
		err = w.Step(meter)
	}
	return levels, reached, err
}

// parentOf returns a square of the level before that is a leap from cell, or cell if it is the root.
// It does not check that the leap is legal, since a wrong parent can only spoil the scores a little.
func (o *tileOrdering) parentOf(cell wave.Cell, levels []int32) (parent wave.Cell, probes int64) {
	square, board := o.grid.Square(cell), o.grid.Board()
	for _, leap := range o.piece.Leaps() {
		probes += 2
		if from := square.Plus(leap.Times(-1)); board.Contains(from) && levels[o.grid.Cell(from)] == levels[cell]-1 {
			return o.grid.Cell(from), probes
		}
	}
	return cell, probes
}

// keepOnlyGates clears the score of each square that is not a gate.
func (o *tileOrdering) keepOnlyGates(meter *budget.Meter) error {
	exits := o.exitsToEarlierTiles()
	for cell := range wave.Cell(len(o.scores)) {
		if o.scores[cell] == 0 {
			continue
		}
		square, leaps := o.grid.Square(cell), exits[cell%wave.TileSquares]
		if !slices.ContainsFunc(leaps, func(leap chess.Offset) bool { return o.grid.Board().Open(square.Plus(leap)) }) {
			o.scores[cell] = 0
		}
		if err := meter.Spend(4 + int64(len(leaps))); err != nil {
			return err
		}
	}
	return nil
}

// exitsToEarlierTiles returns, for each square of a tile, the leaps forwards or backwards that land in an earlier tile.
func (o *tileOrdering) exitsToEarlierTiles() (exits [wave.TileSquares][]chess.Offset) {
	leaps, size := o.piece.Leaps(), o.grid.TileSize()
	if backwards := o.piece.Reversed(); backwards != o.piece {
		leaps = slices.Concat(leaps, backwards.Leaps())
	}
	for bit := range int64(wave.TileSquares) {
		for _, leap := range leaps {
			row, column := bit/size.Columns+leap.Rows, bit%size.Columns+leap.Columns
			if row < 0 || row < size.Rows && column < 0 {
				exits[bit] = append(exits[bit], leap)
			}
		}
	}
	return exits
}

// takeFromBlocks takes the busiest square of each block, and halves the blocks. It goes
// through the board a district at a time, so that one hub's search finds the last one's labels in the cache.
func (o *tileOrdering) takeFromBlocks(meter *budget.Meter) error {
	const districtBlocks = 16
	board, block := o.grid.Board().Whole(), int64(1)<<o.blockShift
	var busiest []wave.Cell
	for district := range squaresOfSide(board, districtBlocks*block) {
		busiest = busiest[:0]
		for window := range squaresOfSide(district, block) {
			cell, err := o.busiestIn(window, meter)
			if err != nil {
				return err
			}
			if o.scores[cell] > 0 {
				busiest = append(busiest, cell)
			}
		}
		slices.SortFunc(busiest, func(a, b wave.Cell) int { return cmp.Compare(o.scores[b], o.scores[a]) })
		for _, cell := range busiest {
			o.scores[cell] = 0
			o.order = append(o.order, int32(cell))
		}
	}
	o.blockShift--
	return nil
}

func (o *tileOrdering) busiestIn(window chess.Window, meter *budget.Meter) (wave.Cell, error) {
	busiest := o.grid.Cell(window.Corner)
	for row := range window.Rows {
		for column := range window.Columns {
			cell := o.grid.Cell(window.Corner.Plus(chess.Offset{Rows: row, Columns: column}))
			if o.scores[cell] > o.scores[busiest] {
				busiest = cell
			}
		}
		if err := meter.Spend(window.Columns); err != nil {
			return 0, err
		}
	}
	return busiest, nil
}

// squaresOfSide cuts a window into square ones, which are cut short at its top and its right.
func squaresOfSide(whole chess.Window, side int64) iter.Seq[chess.Window] {
	return func(yield func(chess.Window) bool) {
		for row := int64(0); row < whole.Rows; row += side {
			for column := int64(0); column < whole.Columns; column += side {
				corner := whole.Corner.Plus(chess.Offset{Rows: row, Columns: column})
				rows, columns := min(side, whole.Rows-row), min(side, whole.Columns-column)
				if !yield(chess.Window{Corner: corner, Rows: rows, Columns: columns}) {
					return
				}
			}
		}
	}
}
