package sparse

import "github.com/knightly/knightly/internal/chess"

// A RouteBox is the part of a board that holds all of a leaper's routes of some length.
type RouteBox struct {
	// IsEmpty says that no edge, wall or man is within those routes' reach, so they are as on the infinite empty board.
	IsEmpty bool

	q      *chess.Question
	window chess.Window
}

// BoxOfRoutes returns the box of a leaper's query, for routes of the given moves.
func BoxOfRoutes(q *chess.Question, moves int64) RouteBox {
	const farthest = 2 * chess.MaxCoordinate
	if moves > farthest/q.Piece.Reach() {
		return RouteBox{IsEmpty: q.Board == chess.Board{}}
	}
	reach := moves * q.Piece.Reach()
	low := chess.Square{Row: max(q.From.Row, q.To.Row) - reach, Column: max(q.From.Column, q.To.Column) - reach}
	high := chess.Square{Row: min(q.From.Row, q.To.Row) + reach, Column: min(q.From.Column, q.To.Column) + reach}
	box := RouteBox{IsEmpty: q.Board.Contains(low) && q.Board.Contains(high), q: q}
	if q.Board.Bounded() {
		low = chess.Square{Row: max(1, low.Row), Column: max(1, low.Column)}
		high = chess.Square{Row: min(q.Board.Rows(), high.Row), Column: min(q.Board.Columns(), high.Column)}
	}
	box.window = include(chess.Window{Corner: low, Rows: 1, Columns: 1}, high)
	for x := range q.Board.BlockedSquares() {
		box.IsEmpty = box.IsEmpty && !box.window.Contains(x)
	}
	return box
}

// Query returns the query on a board that is just the box, or nil if that cannot be searched whole.
func (b RouteBox) Query() *chess.Question {
	if b.q == nil || b.window.Rows > chess.MaxSearchSquares/b.window.Columns {
		return nil
	}
	// A man on the target stays a man. Any other is as good as a wall.
	c, _ := cropOf(b.window, b.q.Board.Vacated(b.q.To).BlockedSquares())
	q := &chess.Question{Kind: chess.Query, Piece: b.q.Piece, Board: c.board}
	q.From, q.To = b.q.From.Plus(c.shift), b.q.To.Plus(c.shift)
	if b.q.Board.IsOccupied(b.q.To) {
		q.Board, _ = q.Board.Occupy([]chess.Square{q.To})
	}
	return q
}
