package records

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A Question is a game or a query. Its squares are numbered as in the API.
type Question struct {
	Piece    client.Piece
	From, To client.Square // the pursuer and the pawn, or the start and the target

	Rows, Columns int64         // 0 on the infinite board
	Board         *client.Board // a query's
}

// Game returns q as a game.
func (q *Question) Game() client.Game {
	return client.Game{Piece: q.Piece, Pursuer: q.From, Pawn: q.To, Rows: q.Rows, Columns: q.Columns}
}

// Query returns q as a query.
func (q *Question) Query() client.Query {
	return client.Query{Piece: q.Piece, Start: q.From, Target: q.To, Board: q.Board}
}

// Renumbered returns a copy whose From and To have the user's numbers.
func (q *Question) Renumbered(n notation.Numbering) *Question {
	copied := *q
	copied.From, copied.To = n.FromAPI(q.From, q.Rows), n.FromAPI(q.To, q.Rows)
	return &copied
}

// Defaults serve the items that lack a piece, a board or a square of their own.
type Defaults struct {
	Piece    client.Piece
	Board    *client.Board
	Men      Men
	From, To *notation.Given
}

func (d *Defaults) square(end int) *notation.Given { return [2]*notation.Given{d.From, d.To}[end] }

// squareCount returns how many of the two squares have a default.
func (d *Defaults) squareCount() (count int) {
	for end := range ends {
		if d.square(end) != nil {
			count++
		}
	}
	return count
}

// has reports whether a field of numbers has a default.
func (d *Defaults) has(id FieldID) bool {
	if id > toColumn {
		return d.Board != nil
	}
	return d.square(int(id/2)) != nil
}

// An item is a question whose From and To are still as the file gives them.
type item struct {
	Question
	forms [2]notation.Form
	men   Men // They are not yet on the board.
}

// setBoard takes a board that may be nil.
func (it *item) setBoard(board *client.Board, men Men) {
	it.Board, it.men = board, men
	it.Rows, it.Columns = board.Size()
}

func (it *item) setBoardOf(other *item) {
	it.Rows, it.Columns, it.Board, it.men = other.Rows, other.Columns, other.Board, other.men
}

func (it *item) square(end int) notation.Given {
	return notation.Given{Square: [2]client.Square{it.From, it.To}[end], Form: it.forms[end]}
}

func (it *item) setSquare(end int, s notation.Given) {
	*it.Number(ends[end].row), *it.Number(ends[end].column) = s.Row, s.Column
	it.forms[end] = s.Form
}

// question numbers an item's squares as the API does.
func (m *recordMaker) question(it *item) (Question, *fault.Error) {
	q := it.Question
	if m.file.Numbering.FromTop && m.file.Schema.Kind == chess.Query && q.Board.Infinite() {
		return Question{}, fault.New(fault.InvalidBoard, "board",
			"the infinite board has no top row from which --origin could count")
	}
	q.From, q.To = m.file.Numbering.ToAPI(it.square(0), q.Rows), m.file.Numbering.ToAPI(it.square(1), q.Rows)
	if it.men != nil {
		q.Board = m.amongMen(&q, it.men)
	}
	return q, nil
}
