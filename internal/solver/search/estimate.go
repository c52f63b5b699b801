package search

import "github.com/knightly/knightly/internal/chess"

// An Estimate gives a lower bound on the moves that cover an offset on any board.
// Adding a move to an offset raises it by at most one, and it is below 2 only where that is exact
// on an empty board. The distance on the infinite board is the best there is.
type Estimate func(chess.Offset) chess.Distance

// Rough returns an estimate that needs no table.
func Rough(piece *chess.Piece) Estimate {
	return func(d chess.Offset) chess.Distance {
		switch {
		case d == chess.Offset{}:
			return 0
		case piece.Covers(d):
			return 1
		default:
			return chess.Distance(max(2, (d.Reach()-1)/piece.Reach()+1))
		}
	}
}

// Found is a distance, with the route behind it if that was asked for.
type Found struct {
	Distance chess.Distance
	Runs     []chess.Run
}
