package index

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// A tileSearch is a wave that stops where the hubs already give the distance from its root.
//
// To test that means reading a tile's label, so it is done only as the wave enters the tile. The wave
// then has a visit there, which lasts for as many levels as a shape can count. To prune less is always safe.
type tileSearch struct {
	wave      wave.Wave
	rootMoves hubMoves
	visits    []visit // by tile
	drafts    []draft

	// clock counts the levels of all searches, with a gap between searches that ends every visit.
	clock int64
}

type visit struct {
	end   int64 // is the clock's value at the first level that it does not cover
	draft int32 // is the index of its draft, if the search is a new hub's
	hint  int32 // is the index of the entry that last pruned squares of this tile, and so may again
}

// A draft is an entry that a new hub is to have.
type draft struct {
	label *label
	moves int32
	shape shape
}

const visitBytes, draftBytes = 16, 48

// startSearch readies the wave. The root's label is that of the other side from the one that is searched.
func (w *tileWorker) startSearch(searched *side, root wave.Cell, rootLabel []entry) {
	for _, e := range rootLabel {
		if further := w.shapePages.of(e).at(root); further != absent {
			w.rootMoves.lower(e.hub(), e.moves()+further)
		}
	}
	w.wave.Start(searched.grid, root)
	w.clock += absent
}

// uncovered returns those of some squares to which the hubs give no way of at most the given moves, and the work.
func (w *tileWorker) uncovered(patch wave.Patch, label []entry, moves int32) (squares uint64, probes int64) {
	const tileProbes, shapeProbes = 16, 8
	squares, probes = patch.Squares, tileProbes
	hint, rootMoves := &w.visits[patch.Tile].hint, w.rootMoves
	if int(*hint) < len(label) {
		e := label[*hint]
		if slack := moves - rootMoves.get(e.hub()) - e.moves(); slack >= 0 {
			squares &^= w.shapePages.of(e).within(slack)
		}
	}
	// Later hubs are nearer, and so are likelier to be on the way.
	i := len(label) - 1
	for ; i >= 0 && squares != 0; i-- {
		e := label[i]
		if slack := moves - rootMoves.get(e.hub()) - e.moves(); slack >= 0 {
			squares &^= w.shapePages.of(e).within(slack)
			*hint = int32(i)
			probes += shapeProbes
		}
	}
	return squares, probes + int64(len(label)-i)/2
}

// searchPastHubs returns the moves of a route that is shorter than the given limit, or else that limit.
// The limit must be the fewest moves by way of any hub.
func (w *tileWorker) searchPastHubs(
	start, target wave.Cell, startLabel []entry, limit int32, meter *budget.Meter,
) (int32, error) {
	bound := newCrowsBound(w.piece, w.grid, target)
	if bound.fromSquare(start) >= limit {
		return limit, nil
	}
	w.startSearch(w.fromHubs(), start, startLabel)
	defer w.rootMoves.forget(startLabel)

	for moves := int32(1); moves < limit && len(w.wave.Front) > 0; moves++ {
		if err := w.wave.Step(meter); err != nil {
			return 0, err
		}
		if w.wave.HasSeen(target) {
			return moves, nil
		}
		w.clock++
		kept := w.wave.Front[:0]
		for _, patch := range w.wave.Front {
			if visit := &w.visits[patch.Tile]; w.clock >= visit.end {
				if moves+bound.fromTile(patch.Tile) >= limit {
					continue
				}
				var probes int64
				patch.Squares, probes = w.uncovered(patch, w.fromHubs().labels[patch.Tile].entries(), moves)
				if err := meter.Spend(probes); err != nil {
					return 0, err
				}
				if patch.Squares == 0 {
					continue
				}
				visit.end = w.clock + absent
			}
			kept = append(kept, patch)
		}
		w.wave.Front = kept
	}
	return limit, nil
}

func (w *tileWorker) draft(place, hubs int32, meter *budget.Meter) error {
	w.forgetDrafts()
	w.shapePages = w.shapes.snapshot()
	root := wave.Cell(place)
	for i := range w.sides {
		rootLabel := w.sides[len(w.sides)-1-i].labels[root.Tile()].entriesBefore(hubs)
		if err := w.draftSide(&w.sides[i], root, rootLabel, meter); err != nil {
			w.forgetDrafts()
			return err
		}
	}
	return nil
}

// forgetDrafts also clears them, so that a spare worker keeps no index alive.
func (w *tileWorker) forgetDrafts() {
	clear(w.drafts)
	w.drafts = w.drafts[:0]
}

// draftSide drafts an entry for each visit of a new hub's search in one direction.
func (w *tileWorker) draftSide(searched *side, root wave.Cell, rootLabel []entry, meter *budget.Meter) error {
	w.startSearch(searched, root, rootLabel)
	defer w.rootMoves.forget(rootLabel)
	if err := meter.Spend(4 * int64(len(rootLabel))); err != nil {
		return err
	}
	for moves := int32(0); len(w.wave.Front) > 0; moves++ {
		if err := w.draftFront(searched, moves, meter); err != nil {
			return err
		}
		if len(w.drafts) > draftsPerTile*len(w.visits) {
			return ErrNoRoom
		}
		if err := w.wave.Step(meter); err != nil {
			return err
		}
		w.clock++
	}
	return nil
}

// draftFront prunes the wave's front, and puts what is left in the drafts.
func (w *tileWorker) draftFront(searched *side, moves int32, meter *budget.Meter) error {
	const commitProbes = 64
	kept := w.wave.Front[:0]
	for _, patch := range w.wave.Front {
		visit := &w.visits[patch.Tile]
		if w.clock >= visit.end {
			label := &searched.labels[patch.Tile]
			var probes int64
			patch.Squares, probes = w.uncovered(patch, label.entries(), moves)
			if patch.Squares != 0 {
				probes += commitProbes
			}
			if err := meter.Spend(probes); err != nil {
				return err
			}
			if patch.Squares == 0 {
				continue
			}
			visit.end, visit.draft = w.clock+absent, int32(len(w.drafts))
			w.drafts = append(w.drafts, draft{label, moves, allAbsent})
		}
		d := &w.drafts[visit.draft]
		d.shape.set(patch.Squares, moves-d.moves)
		kept = append(kept, patch)
	}
	w.wave.Front = kept
	return nil
}

// A crowsBound gives a lower bound on the moves to a target, from how far one move can go.
type crowsBound struct {
	grid   *wave.Grid
	target chess.Square

	// No move covers more rows or columns than straight, or more of both together than diagonal.
	straight, diagonal int32
}

func newCrowsBound(piece *chess.Piece, grid *wave.Grid, target wave.Cell) crowsBound {
	var diagonal int64
	for _, m := range piece.Moves() {
		diagonal = max(diagonal, m.Range*(chess.Abs(m.Leap.Rows)+chess.Abs(m.Leap.Columns)))
	}
	return crowsBound{grid, grid.Square(target), int32(max(1, piece.Reach())), int32(max(1, diagonal))}
}

func (b *crowsBound) fromSquare(cell wave.Cell) int32 {
	d := b.grid.Square(cell).To(b.target)
	return b.movesFor(chess.Abs(d.Rows), chess.Abs(d.Columns))
}

func (b *crowsBound) fromTile(tile int32) int32 {
	d, size := b.grid.Square(wave.Cell(tile*wave.TileSquares)).To(b.target), b.grid.TileSize()
	return b.movesFor(max(0, -d.Rows, d.Rows-size.Rows+1), max(0, -d.Columns, d.Columns-size.Columns+1))
}

func (b *crowsBound) movesFor(rows, columns int64) int32 {
	longer, both := int32(max(rows, columns)), int32(rows+columns)
	return max((longer+b.straight-1)/b.straight, (both+b.diagonal-1)/b.diagonal)
}
