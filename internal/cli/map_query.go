package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/position"
	"github.com/knightly/knightly/internal/cli/records"
)

func (m *mapFlags) query() (query client.MapQuery, err error) {
	given, err := m.Read()
	given = m.WithMarkedEnds(given)
	switch {
	case err != nil:
		return query, err
	case given.Piece == client.Piece{}:
		return query, errors.New("a map needs --piece")
	case given.From == nil:
		return query, errors.New("a map needs --start (or --from), or else --pawn")
	}
	if err := m.CheckOrigin(given.Board); err != nil {
		return query, err
	}
	var rows, columns int64
	if given.Board != nil {
		rows, columns = given.Board.Size()
	}
	m.style = notation.Style{Algebraic: given.From.Form == notation.Name, Numbering: m.Numbering()}.On(rows, columns)
	query = client.MapQuery{Piece: given.Piece, Start: m.style.ToAPI(*given.From, rows)}
	query.Board = given.Men.On(given.Board, query.Start)
	m.WarnOfInfiniteBoard(query.Board, m.style.Algebraic)
	query.Window, err = m.readWindow(query.Start, rows, columns)
	return query, err
}

// readWindow takes the board's size, which is 0 by 0 if it is infinite.
func (m *mapFlags) readWindow(start client.Square, rows, columns int64) (w client.Window, err error) {
	const defaultSide = 17
	low := client.Square{Row: -chess.MaxCoordinate, Column: -chess.MaxCoordinate}
	high := client.Square{Row: chess.MaxCoordinate, Column: chess.MaxCoordinate}
	w.Rows, w.Columns = defaultSide, defaultSide
	if rows > 0 {
		low, high = client.Square{Row: 1, Column: 1}, client.Square{Row: rows, Column: columns}
		if rows <= chess.MaxSearchSquares/columns {
			w.Rows, w.Columns = rows, columns
		}
	}
	if m.window != "" {
		w.Rows, w.Columns, err = notation.Size(m.window)
		if err != nil {
			return w, fmt.Errorf("--window: %w", err)
		}
	}
	// Around the start, but slid back from an edge.
	w.Corner.Row = max(low.Row, min(start.Row-w.Rows/2, high.Row-w.Rows+1))
	w.Corner.Column = max(low.Column, min(start.Column-w.Columns/2, high.Column-w.Columns+1))

	corner, err := m.SquareOf(&m.corner)
	if corner != nil {
		w.Corner = m.style.ToAPI(*corner, rows)
	}
	if corner != nil && m.style.FromTop {
		if m.window == "" {
			w.Rows = max(1, min(w.Rows, w.Corner.Row))
		}
		w.Corner.Row -= w.Rows - 1
	} else if m.window == "" {
		w.Rows = max(1, min(w.Rows, high.Row-w.Corner.Row+1))
	}
	if m.window == "" {
		w.Columns = max(1, min(w.Columns, high.Column-w.Corner.Column+1))
	}
	return w, err
}

// reword puts a server's error about the start or the window in the user's own numbers or names.
func (m *mapFlags) reword(err *client.Error, query client.MapQuery) *client.Error {
	if !strings.HasPrefix(err.Field, "window") || err.Reason != client.ReasonSquareOffBoard {
		return position.Reword(err, m.Kind, &records.Question{From: query.Start, Board: query.Board}, m.style)
	}
	rows, columns := query.Board.Size()
	return m.windowOffBoard(query.Window, rows, columns)
}

// windowOffBoard describes a window that does not lie on the board, in the user's own numbers or names.
func (m *mapFlags) windowOffBoard(w client.Window, rows, columns int64) *client.Error {
	first, last := w.Corner, client.Square{Row: w.Corner.Row + w.Rows - 1, Column: w.Corner.Column + w.Columns - 1}
	if m.style.FromTop {
		first.Row, last.Row = last.Row, first.Row
	}
	field := "window"
	if m.corner.String() != "" {
		field = "window.corner"
	}
	message := fmt.Sprintf("the window from %s to %s does not lie on the %dx%d board",
		m.style.Square(first), m.style.Square(last), rows, columns)
	return &client.Error{Reason: client.ReasonSquareOffBoard, Field: field, Message: message}
}
