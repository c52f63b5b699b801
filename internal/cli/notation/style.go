package notation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
)

// A Style is a way of writing squares. Its methods take them as the API numbers them.
type Style struct {
	// Algebraic writes e3 for 3,5. A square that has no such name keeps its numbers.
	Algebraic bool
	Numbering

	rows, columns int64 // of the board; 0 if it is infinite
}

// On returns the style for a board of the given size, which is 0 by 0 if it is infinite.
func (s Style) On(rows, columns int64) Style {
	s.rows, s.columns = rows, columns
	return s
}

// For returns a style that writes all of some squares alike: by name only if each has one.
func (s Style) For(squares ...client.Square) Style {
	hasNoName := func(square client.Square) bool { return !s.names(square) }
	s.Algebraic = s.Algebraic && !slices.ContainsFunc(squares, hasNoName)
	return s
}

// Numbers returns the user's numbers for a square.
func (s Style) Numbers(square client.Square) client.Square { return s.FromAPI(square, s.rows) }

// names reports whether s writes a square by its name. Names count from 1, so they would belie FromZero.
func (s Style) names(square client.Square) bool {
	square = s.Numbers(square)
	return s.Algebraic && !s.FromZero && square.Row >= 1 && square.Column >= 1 && square.Column <= 26
}

// Square writes a square.
func (s Style) Square(square client.Square) string { return string(s.AppendSquare(nil, square)) }

// AppendSquare appends what Square gives.
func (s Style) AppendSquare(b []byte, square client.Square) []byte {
	numbers := s.Numbers(square)
	if s.Algebraic && s.names(square) {
		return strconv.AppendInt(append(b, s.Column(square)...), numbers.Row, 10)
	}
	b = append(strconv.AppendInt(b, numbers.Row, 10), ',')
	return strconv.AppendInt(b, numbers.Column, 10)
}

// AppendSquares appends a list of squares, with spaces between.
func (s Style) AppendSquares(b []byte, squares []client.Square) []byte {
	for i, square := range squares {
		if i > 0 {
			b = append(b, ' ')
		}
		b = s.AppendSquare(b, square)
	}
	return b
}

// Column writes a square's column.
func (s Style) Column(square client.Square) string {
	if s.names(square) {
		return string(rune('a' + square.Column - 1))
	}
	return strconv.FormatInt(s.Numbers(square).Column, 10)
}

// Reword returns a server's error with the square that it is about in this style. Other errors are left as they are.
func (s Style) Reword(err *client.Error, square client.Square) *client.Error {
	reworded := *err
	switch numbers := s.Numbers(square); {
	case err.Reason == client.ReasonSquareBlocked:
		reworded.Message = strings.Replace(err.Message, square.String(), s.Square(square), 1) // It is a wall or a man.
	case err.Reason == client.ReasonSameSquare:
		reworded.Message = s.Square(square) + " is the pawn's square"
	case err.Reason != client.ReasonSquareOffBoard:
	case strings.HasSuffix(err.Field, ".row"):
		reworded.Message = s.offBoard("rows", numbers.Row, s.rows)
	case strings.HasSuffix(err.Field, ".column"):
		reworded.Message = s.offBoard("columns", numbers.Column, s.columns)
	default:
		reworded.Message = fmt.Sprintf("%s is off the %dx%d board", s.Square(square), s.rows, s.columns)
	}
	return &reworded
}

func (s Style) offBoard(axis string, number, side int64) string {
	message := fmt.Sprintf("%d is off the board, whose %s are %d to %d", number, axis, s.First(), s.First()+side-1)
	if number == 0 && !s.FromZero {
		return message + "; --zero-based numbers them from 0"
	}
	return message
}

// FirstOff returns the first of some squares that does not lie on a board.
func FirstOff(board *client.Board, squares []client.Square) client.Square {
	rows, columns := board.Size()
	for _, s := range squares {
		if s.Row < 1 || s.Row > rows || s.Column < 1 || s.Column > columns {
			return s
		}
	}
	return client.Square{}
}
