// Package search finds distances and routes among blocked squares. A Search has the distances
// from one square to all. A Race is aimed from one square to another, on a board of any size.
// Trace turns what any search has found into a route.
package search

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// A Search holds the distances from one square. It goes only as far as it has been asked to, and can
// go on later. It keeps distances only for the tiles that it has reached. It is not safe for concurrent use.
type Search struct {
	grid  *wave.Grid
	wave  *wave.Wave // is nil once the search is complete
	level int32      // is the distance of the wave's front
	pages pages
}

// Probes returns the work of trying each leap from each square, which is more than a search takes.
func Probes(piece *chess.Piece, board chess.Board) int64 {
	return int64(board.Area()) * piece.Probes()
}

// Bytes returns about the most memory that a search takes.
func Bytes(piece *chess.Piece, board chess.Board) int64 {
	tiles := wave.Tiles(piece, board)
	pages := min(tiles, board.Area()/wave.TileSquares*8/7+1) // The rim has none.
	bytes := wave.GridBytes(piece, tiles) + wave.Bytes(tiles) + int64(8*tiles+(pageBytes+highBytes)*pages)
	if board.HasMen() {
		bytes += 8 * int64(tiles)
	}
	return bytes
}

// DistanceBytes returns about the part of Bytes that is the distances themselves, if all of them are long.
func DistanceBytes(board chess.Board) int64 {
	const squareBytes = 4
	return squareBytes * int64(board.Area())
}

// New starts a search of a searchable board from an open square.
func New(piece *chess.Piece, board chess.Board, start chess.Square) *Search {
	return NewOn(wave.NewGrid(piece, board), start)
}

// NewOn is New for a board that has been prepared.
func NewOn(grid *wave.Grid, start chess.Square) *Search {
	s := newUnstarted(grid)
	s.start(start)
	return s
}

func newUnstarted(grid *wave.Grid) *Search {
	s := &Search{grid: grid, wave: new(wave.Wave), pages: newPages(grid.Tiles())}
	s.wave.Reset(grid)
	return s
}

// start adds an open square to the front, unless it has been reached.
func (s *Search) start(square chess.Square) {
	cell := s.grid.Cell(square)
	s.pages.record(s.wave.Add(wave.Patch{Tile: cell.Tile(), Squares: cell.Bit()}), s.level)
}

// Bytes returns the memory that s holds now, its grid and its board included.
func (s *Search) Bytes() int64 {
	const fixedBytes = 384
	bytes := fixedBytes + s.pages.bytes + s.grid.Bytes() + s.grid.Board().Bytes()
	if s.wave != nil {
		bytes += s.wave.HeldBytes()
	}
	return bytes
}

// Complete reports whether every distance is known.
func (s *Search) Complete() bool { return s.wave == nil }

// Knows reports whether the distance to an open square is known.
func (s *Search) Knows(target chess.Square) bool {
	return s.Complete() || s.wave.HasSeen(s.grid.Cell(target))
}

// Distance returns the distance to target, or NoRoute if the search has not reached it.
func (s *Search) Distance(target chess.Square) chess.Distance {
	cell := s.grid.Cell(target)
	return s.pages.of(cell.Tile()).distance(int(cell & 63))
}

// LowerBound returns the distance to an open square if that is known, and otherwise the least that it can be.
func (s *Search) LowerBound(target chess.Square) chess.Distance {
	if distance := s.Distance(target); distance != chess.NoRoute || s.Complete() {
		return distance
	}
	return chess.Distance(s.level + 1)
}

// ExtendUntil searches on until enough reports true, or the search is complete.
// If the meter stops it, a later call goes on from there.
func (s *Search) ExtendUntil(enough func(*Search) bool, meter *budget.Meter) error {
	for !s.Complete() && !enough(s) {
		if err := s.step(meter); err != nil {
			return err
		}
		if len(s.wave.Front) == 0 {
			s.wave = nil
		}
	}
	return nil
}

// step finds the next level.
func (s *Search) step(meter *budget.Meter) error {
	if err := s.wave.Step(meter); err != nil {
		return err
	}
	s.level++
	for _, patch := range s.wave.Front {
		s.pages.record(patch, s.level)
	}
	return nil
}
