// Package orthodox gives the distance for any set of orthodox pieces on the
// infinite board, by formula.
package orthodox

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/knight"
)

// Distance returns the fewest moves in which a piece that may move as any
// member of set covers d, and whether there is a way. The set must not be empty.
//
// The parts of d are within ±2·10^18, and no sum here has more than two of them.
func Distance(set chess.Set, d chess.Offset) (moves int64, reachable bool) {
	folded := d.Fold()
	x, y := folded.Rows, folded.Columns
	if x == 0 {
		return 0, true
	}
	if (y == 0 || y == x || x == 2) && set&inOneMove(d) != 0 {
		return 1, true
	}
	switch {
	case set&(chess.Queen|chess.Rook) != 0:
		return 2, true // along the row, then along the column
	case set&chess.Bishop != 0:
		return withBishop(set, d, x-y)
	case set&(chess.Knight|chess.King) == chess.Knight|chess.King:
		return knightAndKing(folded), true
	case set&chess.King != 0:
		return x, true // the pawn's move is one of the king's
	case set == chess.Knight|chess.Pawn:
		// Two knight moves can stand in for two pawn moves, so one pawn move is enough.
		return min(knight.Distance(d), 1+knight.Distance(d.Minus(pawnMove))), true
	case set == chess.Knight:
		return knight.Distance(d), true
	default:
		return d.Rows, d.Rows > 0 && d.Columns == 0
	}
}

var pawnMove = chess.Offset{Rows: 1}

// inOneMove returns the pieces that cover d, which is not zero, in one move.
func inOneMove(d chess.Offset) chess.Set {
	var set chess.Set
	folded := d.Fold()
	switch {
	case folded.Columns == 0:
		set = chess.Queen | chess.Rook
	case folded.Columns == folded.Rows:
		set = chess.Queen | chess.Bishop
	case folded.Rows == 2:
		set = chess.Knight
	}
	if folded.Rows == 1 {
		set |= chess.King
	}
	if d == pawnMove {
		set |= chess.Pawn
	}
	return set
}

// withBishop answers for a set with a bishop and no rook, when one move is not
// enough. gap is how many squares d lies off the nearer diagonal.
//
// Two slides reach any square of the same colour. The other colour takes a move
// that changes colour and then those two slides, or just one if that move lands
// on a diagonal of the target. (A second move that keeps the colour is always
// diagonal.) A knight move shifts both diagonals by 1 or 3, a king move by 1.
func withBishop(set chess.Set, d chess.Offset, gap int64) (moves int64, reachable bool) {
	switch {
	case gap > 3:
		// One expression serves both colours, because a branch on colour would be
		// mispredicted half the time.
		return 2 + gap&1, gap&1 == 0 || set != chess.Bishop
	case gap&1 == 0,
		set&chess.Knight != 0,
		set&chess.King != 0 && gap == 1,
		set&chess.Pawn != 0 && chess.Abs(d.Rows-1) == chess.Abs(d.Columns):
		return 2, true
	default:
		return 3, set != chess.Bishop
	}
}

// knightAndKing answers for a folded offset (x, y).
//
// No king move beats the knight's lower bound n, and king moves free the route
// from the knight's parity, so n is met with one exception. If x = 2n, every
// move must be a knight's (2, ±1), and then y must have the parity of n.
func knightAndKing(d chess.Offset) int64 {
	n := knight.LowerBound(d)
	if d.Rows == 2*n {
		return n + (n^d.Columns)&1
	}
	return n
}
