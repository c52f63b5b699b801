package search

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// IsSmallWindow reports whether a search may save much by stopping once it has covered a window.
func IsSmallWindow(window chess.Window, board chess.Board) bool {
	return window.Rows*window.Columns <= int64(board.Area())/16
}

// Cover searches on until it has reached each square of a window that can be reached.
// It does not look for the squares for which mayBeReached is false.
//
// A square that is walled in would make it search the whole board. So each time that its work has
// doubled, it searches back for a while from the squares that are missing, to see if all are cut off.
func (s *Search) Cover(window chess.Window, mayBeReached func(chess.Square) bool, meter *budget.Meter) error {
	const firstProbes, probesForEachBackwards = 4096, 4
	if s.Complete() {
		return nil
	}
	missing, err := s.wantedIn(window, mayBeReached, meter)
	hasAll := func() bool {
		for len(missing) > 0 && missing[0].Squares&^s.wave.SeenIn(missing[0].Tile) == 0 {
			missing = missing[1:]
		}
		return len(missing) == 0
	}
	for probes := int64(firstProbes); err == nil; probes *= 2 {
		end := meter.Used().Probes + probes
		err = s.ExtendUntil(func(*Search) bool { return hasAll() || meter.Used().Probes >= end }, meter)
		if err != nil || s.Complete() || hasAll() {
			break
		}
		var isCutOff bool
		isCutOff, err = s.isCutOff(missing, probes/probesForEachBackwards, meter)
		if isCutOff {
			break
		}
	}
	return err
}

func (s *Search) wantedIn(
	window chess.Window, mayBeReached func(chess.Square) bool, meter *budget.Meter,
) ([]wave.Patch, error) {
	const patchProbes = 4 * wave.TileSquares
	wanted := s.grid.OpenPatches(window)
	for i, patch := range wanted {
		for cell := range patch.Cells {
			if !mayBeReached(s.grid.Square(cell)) {
				wanted[i].Squares &^= cell.Bit()
			}
		}
		if err := meter.Spend(patchProbes); err != nil {
			return nil, err
		}
	}
	return wanted, nil
}

// isCutOff reports whether it can show, within the given work, that no unreached square of some patches can be reached.
func (s *Search) isCutOff(patches []wave.Patch, probes int64, meter *budget.Meter) (bool, error) {
	backwards := wave.Borrow(s.grid.Reversed())
	defer backwards.Release()
	for _, patch := range patches {
		patch.Squares &^= s.wave.SeenIn(patch.Tile)
		backwards.Add(patch)
	}
	for end := meter.Used().Probes + probes; len(backwards.Front) > 0; {
		if meter.Used().Probes >= end || backwards.Meets(s.wave) {
			return false, nil
		}
		if err := backwards.Step(meter); err != nil {
			return false, err
		}
	}
	return true, nil
}

// Row fills moves with a map's values for first and the squares to the
// right of it. A square that the search has not reached counts as unreachable.
func (s *Search) Row(first chess.Square, moves []int64) {
	width, cell := int(s.grid.TileSize().Columns), s.grid.Cell(first)
	for tile, bit := cell.Tile(), int(cell&63); len(moves) > 0; tile++ {
		count := min(len(moves), width-bit&(width-1))
		s.pages.of(tile).fill(moves[:count], bit, s.grid.OpenIn(tile)>>(bit&63))
		moves, bit = moves[count:], bit&^(width-1)
	}
}
