package notation

import "github.com/knightly/knightly/client"

// A Numbering says how a user counts the rows and columns of a bounded board. The
// zero Numbering is the API's: from 1, and from the bottom left. Up stays up in any.
//
// The methods take the board's rows, or 0 for the infinite board, which has only one numbering.
type Numbering struct{ FromTop, FromZero bool }

// A Form is a way of giving a square.
type Form uint8

// The forms.
const (
	Numbers Form = iota // ROW,COLUMN
	Name                // e3, whose row counts from 1 in any numbering
	Mark                // a place in a picture, which needs no numbering
)

// A Given is a square as a user gave it.
type Given struct {
	client.Square
	Form Form
}

// ToAPI returns the API's numbers for a square.
func (n Numbering) ToAPI(s Given, rows int64) client.Square {
	if rows == 0 || s.Form == Mark {
		return s.Square
	}
	if n.FromZero && s.Form == Numbers {
		s.Row++
		s.Column++
	}
	if n.FromTop {
		s.Row = rows + 1 - s.Row
	}
	return s.Square
}

// AllToAPI is ToAPI for each of some squares.
func (n Numbering) AllToAPI(given []Given, rows int64) []client.Square {
	squares := make([]client.Square, len(given))
	for i, s := range given {
		squares[i] = n.ToAPI(s, rows)
	}
	return squares
}

// FromAPI returns the user's numbers for a square. It undoes ToAPI even where that wraps round int64.
func (n Numbering) FromAPI(s client.Square, rows int64) client.Square {
	if rows == 0 {
		return s
	}
	if n.FromTop {
		s.Row = rows + 1 - s.Row
	}
	if n.FromZero {
		s.Row--
		s.Column--
	}
	return s
}

// RowDelta returns what a step adds to the user's number for the row. The step goes up by the given number of rows.
func (n Numbering) RowDelta(up int64) int64 {
	if n.FromTop {
		return -up
	}
	return up
}

// First returns the number of the first row and the first column.
func (n Numbering) First() int64 {
	if n.FromZero {
		return 0
	}
	return 1
}
