package empty

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/orthodox"
)

// leastBishopWidth is the width from which two slides get further than two other moves.
const leastBishopWidth = 4

// withBishop answers for an orthodox set that has a bishop and no rook. The same
// colour needs only slides. The other needs one other move, which can come first or last.
//
// Any other move adds at most 3 to the length that the slides cover, so two of them never beat two slides, which add
// at least 6. The one other move adds most where it can step away from the wall that a slide is bound for, which is
// why it is tried first and last. This is an exchange argument and not a check at run time, so the tests compare every
// pair of squares on boards 4 to 8 wide.
func withBishop(piece *chess.Piece, board chess.Board, from, to chess.Square) chess.Distance {
	best := bySlides(board, from, to)
	if best != chess.NoRoute || piece.Set() == chess.Bishop {
		return best
	}
	least := chess.DistanceOf(orthodox.Distance(piece.Set(), from.To(to)))
	for _, leap := range piece.Leaps() {
		if second := from.Plus(leap); board.Contains(second) {
			best = min(best, bySlides(board, second, to).Plus(1))
		}
		if last := to.Plus(leap.Times(-1)); board.Contains(last) {
			best = min(best, bySlides(board, from, last).Plus(1))
		}
		if best == least {
			break
		}
	}
	if best == chess.NoRoute {
		return fromTopToBottom(piece, board, from, to)
	}
	return best
}

// fromTopToBottom answers for the bishop and pawn, whose pawn move can come neither first nor last.
// A slide leads to the target from a higher row, where it can.
func fromTopToBottom(piece *chess.Piece, board chess.Board, from, to chess.Square) chess.Distance {
	f := Field{piece: piece, board: board, start: from, listed: listedByFormula}
	best := chess.NoRoute
	for origin := range f.Origins(to, 3) {
		best = min(best, withBishop(piece, board, from, origin).Plus(1))
	}
	return best
}

// bySlides returns the bishop's distance.
func bySlides(board chess.Board, from, to chess.Square) chess.Distance {
	d := from.To(to)
	switch rows, columns := chess.Abs(d.Rows), chess.Abs(d.Columns); {
	case (rows+columns)&1 != 0:
		return chess.NoRoute
	case rows == columns:
		return chess.Distance(min(rows, 1))
	case rows > columns:
		return zigzag(board.Columns(), from.Column, to.Column, rows)
	default:
		return zigzag(board.Rows(), from.Row, to.Row, columns)
	}
}

// zigzag returns the fewest slides, two or more, that cover a length between the places
// a and b across a width. A slide gains as much length as it crosses width, so slides from wall to wall
// get furthest. Turning short of a wall gives every smaller length.
//
// No number here passes 4·10^18.
func zigzag(width, a, b, length int64) chess.Distance {
	byTwo, byThree, byPair := max(a+b-2, 2*width-a-b), 2*(width-1)+chess.Abs(a-b), 2*(width-1)
	if length <= byTwo {
		return 2
	}
	pairs := func(covered int64) int64 { return (max(length-covered, 0) + byPair - 1) / byPair }
	return chess.Distance(min(2+2*pairs(byTwo), 3+2*pairs(byThree)))
}
