package index

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
	"github.com/knightly/knightly/internal/solver/wave"
)

// tileLabels is the labelling for a leaper. Its hubs are squares, and the squares of a tile share a label.
// An entry gives a count of moves for the tile, and a shape with the further moves of each square.
//
// When it is complete, each move between two tiles has a hub at one end. So only
// a query within one tile still needs a search, which the hubs keep from going far.
type tileLabels struct {
	piece *chess.Piece
	grid  *wave.Grid

	// sides has the labels of the moves from the hubs, and then those of the moves to
	// them. It has only the first if the piece can undo each move, since they are the same.
	sides      []side
	shapes     shapeTable
	entryBytes int64

	ordering *tileOrdering // is nil once the labels are ready
	hubCount int
}

// A side is the labels that searches in one direction make.
type side struct {
	grid   *wave.Grid
	labels []label // by tile
}

func newTileLabels(piece *chess.Piece, grid *wave.Grid) *tileLabels {
	t := &tileLabels{piece: piece, grid: grid, sides: []side{{grid: grid}}, ordering: newTileOrdering(piece, grid)}
	if grid.Reversed() != grid {
		t.sides = append(t.sides, side{grid: grid.Reversed()})
	}
	return t
}

func (t *tileLabels) fromHubs() *side { return &t.sides[0] }
func (t *tileLabels) toHubs() *side   { return &t.sides[len(t.sides)-1] }

func (t *tileLabels) prepare(meter *budget.Meter) (order []int32, isDone bool, err error) {
	order, isDone, err = t.ordering.step(meter)
	if isDone {
		t.ordering, t.hubCount = nil, len(order)
		for i := range t.sides {
			t.sides[i].labels = make([]label, t.grid.Tiles())
		}
	}
	return order, isDone, err
}

func (t *tileLabels) bytes() int64 {
	bytes := labelBytes*int64(len(t.sides)*t.grid.Tiles()) + t.entryBytes + t.shapes.bytes()
	if t.ordering != nil {
		bytes += t.ordering.bytes()
	}
	return bytes
}

func (t *tileLabels) finish() { t.shapes.slots = nil }

// draftsPerTile bounds the entries of one hub. Mazes come nearest, since each corridor of a tile has its own.
const draftsPerTile = 12

func (t *tileLabels) preparation() (bytes, probes int64) {
	return treeBytes(t.grid), sampleTrees * treeProbesPerSquare * openSquares(t.grid.Board())
}

func (t *tileLabels) workerBytes() (reading, drafting int64) {
	const hubBytes = 8 // A worker has each hub's moves and its position.
	tiles := int64(t.grid.Tiles())
	return wave.Bytes(t.grid.Tiles()) + visitBytes*tiles + hubBytes*int64(t.hubCount), draftsPerTile * draftBytes * tiles
}

func openSquares(board chess.Board) int64 { return int64(board.Area()) - board.BlockedCount() }

// A tileWorker is the worker of tileLabels.
type tileWorker struct {
	*tileLabels
	shapePages shapePages

	// positions has, by hub, where its entries start in the label of a
	// query's start. A stale one points at another hub's.
	positions []int32

	tileSearch
}

var spareTileWorkers scratch.Pool[tileWorker]

func (t *tileLabels) newWorker() worker {
	w := spareTileWorkers.Get(t.grid.Tiles())
	w.tileLabels = t
	w.positions, w.rootMoves = scratch.Fit(w.positions, t.hubCount), scratch.Fit(w.rootMoves, t.hubCount)
	w.visits = scratch.Fit(w.visits, t.grid.Tiles())
	return w
}

func (w *tileWorker) release() {
	w.wave.Reset(nil)
	if cap(w.drafts) > len(w.visits) {
		w.drafts = nil // Only the first few hubs need so many, and a reader is not charged for them.
	}
	w.tileLabels, w.shapePages = nil, nil
	spareTileWorkers.Put(len(w.visits), w)
}

func (w *tileWorker) distance(
	from, to chess.Square, hubs int32, isComplete bool, meter *budget.Meter,
) (chess.Distance, error) {
	w.shapePages = w.shapes.snapshot()
	start, target := w.grid.Cell(from), w.grid.Cell(to)
	startLabel := w.toHubs().labels[start.Tile()].entriesBefore(hubs)
	targetLabel := w.fromHubs().labels[target.Tile()].entriesBefore(hubs)
	moves := w.leastByHubs(start, target, startLabel, targetLabel)
	err := meter.Spend(int64(len(startLabel) + len(targetLabel)))
	if err == nil && (!isComplete || start.Tile() == target.Tile()) {
		moves, err = w.searchPastHubs(start, target, startLabel, moves, meter)
	}
	return chess.DistanceOf(int64(moves), moves < far), err
}

// leastByHubs returns the fewest moves by way of a hub that both labels have, or far.
func (w *tileWorker) leastByHubs(start, target wave.Cell, startLabel, targetLabel []entry) int32 {
	positions, least := w.positions, int32(far)
	for i, toHub := range slices.Backward(startLabel) {
		positions[toHub.hub()] = int32(i)
	}
	for _, fromHub := range targetLabel {
		for i := int(positions[fromHub.hub()]); i < len(startLabel) && startLabel[i].hub() == fromHub.hub(); i++ {
			moves := startLabel[i].moves() + fromHub.moves()
			if moves >= least {
				continue
			}
			before, after := w.shapePages.of(startLabel[i]).at(start), w.shapePages.of(fromHub).at(target)
			if before != absent && after != absent {
				least = min(least, moves+before+after)
			}
		}
	}
	return least
}

func (w *tileWorker) draftBytes() (bytes int64, fits bool) {
	for i := range w.drafts {
		bytes += w.drafts[i].label.growthBytes()
	}
	return bytes + w.shapes.growthBytes(len(w.drafts)), int(w.shapes.count)+len(w.drafts) <= maxShape
}

func (w *tileWorker) commit(hub int32) {
	for i := range w.drafts {
		d := &w.drafts[i]
		w.entryBytes += d.label.add(newEntry(hub, d.moves, w.shapes.numberOf(&d.shape)))
	}
	w.forgetDrafts()
}
