package search

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// A Source is a square whose distance is given.
type Source struct {
	Square chess.Square
	Moves  int32
}

// Spread returns the complete search that starts from each open source at its own distance. It sorts sources.
func Spread(piece *chess.Piece, board chess.Board, sources []Source, meter *budget.Meter) (*Search, error) {
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Moves, b.Moves) })
	s := newUnstarted(wave.NewGrid(piece, board))
	for len(sources)+len(s.wave.Front) > 0 {
		if len(s.wave.Front) == 0 {
			s.level = sources[0].Moves
		}
		for ; len(sources) > 0 && sources[0].Moves == s.level; sources = sources[1:] {
			if board.Open(sources[0].Square) {
				s.start(sources[0].Square)
			}
		}
		if err := s.step(meter); err != nil {
			return nil, err
		}
	}
	s.wave = nil
	return s, nil
}
