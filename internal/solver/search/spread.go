package search

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A Source is a square whose distance is given.
type Source struct {
	Square chess.Square
	Moves  int32
}

// Spread returns the complete search that starts from each source at its own distance. It sorts sources.
func Spread(piece *chess.Piece, board chess.Board, sources []Source, checkpoint func() error) (*Search, error) {
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Moves, b.Moves) })
	s := newUnstarted(piece, board)
	for moves := int32(0); len(sources)+len(s.frontier) > 0; moves++ {
		if len(s.frontier) == 0 {
			moves = sources[0].Moves
		}
		for ; len(sources) > 0 && sources[0].Moves == moves; sources = sources[1:] {
			s.start(sources[0].Square, moves+1)
		}
		for squares := range slices.Chunk(s.frontier, squaresBetweenChecks) {
			if err := checkpoint(); err != nil {
				return nil, err
			}
			s.moveFrom(squares)
		}
		s.frontier, s.next = s.next, s.frontier[:0]
	}
	s.frontier, s.next = nil, nil
	return s, nil
}
