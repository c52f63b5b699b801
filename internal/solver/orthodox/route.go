package orthodox

import "github.com/knightly/knightly/internal/chess"

// AppendRoute appends the moves of a shortest route for a set that slides, if there is a way and d
// is far from the lines through the start. That is most routes, and they need no table.
// Of the pairs of slides that cover d, it takes one that is nearest the straight line.
func AppendRoute(moves []chess.Offset, set chess.Set, d chess.Offset) []chess.Offset {
	const near = 8
	folded := d.Fold()
	x, y := folded.Rows, folded.Columns
	var first chess.Offset
	switch {
	case y <= near || x-y <= near, set&(chess.Queen|chess.Rook|chess.Bishop) == 0:
		return moves
	case set&chess.Queen != 0:
		first = d.Unfold(chess.Offset{Rows: y, Columns: y})
	case set&chess.Rook != 0:
		first = d.Unfold(chess.Offset{Rows: x})
	case (x+y)&1 == 0:
		first = d.Unfold(chess.Offset{Rows: (x + y) / 2, Columns: (x + y) / 2})
	default:
		return appendColourChange(moves, set, d)
	}
	return append(moves, first, d.Minus(first))
}

// appendColourChange appends a move that changes colour and then a bishop's two slides, if the set has such a move.
func appendColourChange(moves []chess.Offset, set chess.Set, d chess.Offset) []chess.Offset {
	var first chess.Offset
	switch {
	case set&chess.King != 0:
		first = d.Unfold(chess.Offset{Rows: 1})
	case set&chess.Knight != 0:
		first = d.Unfold(chess.Offset{Rows: 2, Columns: 1})
	case set&chess.Pawn != 0:
		first = pawnMove
	default:
		return moves
	}
	d = d.Minus(first)
	rising := (d.Rows + d.Columns) / 2
	slide := chess.Offset{Rows: rising, Columns: rising}
	return append(moves, first, slide, d.Minus(slide))
}
