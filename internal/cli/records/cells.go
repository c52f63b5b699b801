package records

import (
	"errors"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/picture"
)

// cells are the texts of an item's fields. One that is absent is nil.
type cells [fieldCount][]byte

// hasBoard reports whether there is a cell for any part of a board, even an empty one.
func (c *cells) hasBoard() bool {
	return c[BoardRows] != nil || c[BoardColumns] != nil || c[BoardField] != nil || c[BlockedField] != nil
}

// item gives cells their meaning.
func (m *recordMaker) item(c *cells) (item, *fault.Error) {
	it, err := m.squaresAndPiece(c)
	if err == nil {
		err = m.board(&it, c)
	}
	return it, err
}

func (m *recordMaker) squaresAndPiece(c *cells) (it item, err *fault.Error) {
	for end := range ends {
		square, err := m.square(c, end)
		if err != nil {
			return it, err
		}
		it.setSquare(end, square)
	}
	it.Piece, err = m.piece(notation.Trim(c[PiecesField]), notation.Trim(c[BetzaField]))
	return it, err
}

func (m *recordMaker) square(c *cells, end int) (s notation.Given, err *fault.Error) {
	ids, fields := ends[end], m.file.Schema.fields
	isEmpty := func(id FieldID) bool { return len(notation.Trim(c[id])) == 0 }
	switch given := m.file.Defaults.square(end); {
	case given != nil && isEmpty(ids.whole) && isEmpty(ids.row) && isEmpty(ids.column):
		return *given, nil
	case c[ids.whole] != nil && isEmpty(ids.whole):
		return s, fault.New(fault.MissingField, fields[ids.whole].path, "%v", notation.ErrEmpty)
	case c[ids.whole] != nil:
		s, bad := notation.Square(string(notation.Trim(c[ids.whole])))
		if bad != nil {
			return s, fault.New(invalidNumber, fields[ids.whole].path, "%v", bad)
		}
		return s, nil
	}
	s.Row, err = integer(fields[ids.row].path, c[ids.row])
	if err == nil {
		s.Column, err = integer(fields[ids.column].path, c[ids.column])
	}
	return s, err
}

func integer(path string, text []byte) (int64, *fault.Error) {
	switch n, err := notation.Integer(text); {
	case err == nil:
		return n, nil
	case text == nil:
		return 0, fault.Missing(path)
	case errors.Is(err, notation.ErrEmpty):
		return 0, fault.New(fault.MissingField, path, "%v", err)
	default:
		return 0, fault.New(invalidNumber, path, "%v", err)
	}
}

func (m *recordMaker) piece(letters, betza []byte) (client.Piece, *fault.Error) {
	switch {
	case len(letters) > 0 && len(betza) > 0:
		return client.Piece{}, piecename.Conflict(piecename.Name{Pieces: string(letters), Betza: string(betza)})
	case len(letters) > 0:
		piece, _ := notation.Piece(letters)
		return piece, nil
	case len(betza) > 0:
		return client.Betza(string(betza)), nil
	}
	return m.file.Defaults.Piece, nil
}

func (m *recordMaker) board(q *item, c *cells) *fault.Error {
	size, blocked := notation.Trim(c[BoardField]), notation.Trim(c[BlockedField])
	hasSides := len(notation.Trim(c[BoardRows]))+len(notation.Trim(c[BoardColumns])) > 0
	base := ownSize
	switch {
	case hasSides && len(size) > 0:
		return fault.New(fault.ConflictingFields, "board", "%s cannot be given together with rows and columns",
			fault.Quote(string(size)))
	case len(size) > 0:
		var err error
		q.Rows, q.Columns, err = notation.Size(string(size))
		switch {
		case err != nil && m.file.Schema.Kind == chess.Game:
			return fault.New(fault.InvalidBoard, "board", "%v; a game takes only a size", err)
		case err != nil && picture.IsFEN(string(size)):
			return m.boardOfFEN(q, string(size), blocked)
		case err != nil:
			return fault.New(fault.InvalidBoard, "board", "%v, nor a FEN", err)
		}
	case !hasSides && len(blocked) == 0 && (m.file.Defaults.Board != nil || m.file.Schema.Kind == chess.Query):
		m.useDefaultBoard(q)
		return nil
	case !hasSides && m.file.Defaults.Board != nil:
		m.useDefaultBoard(q)
		base = defaultBoard
	case !hasSides && m.file.Schema.Kind == chess.Query:
		base = infiniteBoard
	default:
		if err := m.sides(q, c[BoardRows], c[BoardColumns]); err != nil {
			return err
		}
	}
	return m.addBlockedSquares(q, blocked, base, func() ([]client.Square, *fault.Error) {
		return m.blockedSquares(blocked, q.Rows)
	})
}

// blockedSquares reads a list of squares of a board that has the given number of rows.
func (m *recordMaker) blockedSquares(list []byte, rows int64) ([]client.Square, *fault.Error) {
	squares, err := notation.Squares(string(list))
	if err != nil {
		return nil, fault.New(fault.InvalidBoard, "board.blocked", "%v", err)
	}
	return m.file.Numbering.AllToAPI(squares, rows), nil
}

func (m *recordMaker) sides(q *item, rows, columns []byte) (err *fault.Error) {
	q.Rows, err = integer(m.file.Schema.fields[BoardRows].path, rows)
	if err == nil {
		q.Columns, err = integer(m.file.Schema.fields[BoardColumns].path, columns)
	}
	return err
}

func (m *recordMaker) useDefaultBoard(q *item) {
	q.setBoard(m.file.Defaults.Board, m.file.Defaults.Men)
}
