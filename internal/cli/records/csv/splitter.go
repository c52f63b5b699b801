// Package csv cuts CSV rows into cells, and keeps a spreadsheet from running a cell as a formula. It knows nothing of
// what the cells mean, and so serves both the reader and the writer of tables.
package csv

import (
	"bytes"

	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/text"
)

// The limits on a row.
const (
	MaxFieldBytes = 1 << 20 // in a cell
	MaxColumns    = 16384   // as many as a spreadsheet has
)

// A Splitter cuts CSV rows into cells. encoding/csv would not do: it has no
// limits, knows no CR line ends, and lets one stray quote swallow the rows after it.
type Splitter struct {
	Encoding  *text.Encoding // Encoding is the file's, for Text.
	Separator string         // Separator is one character.
	literal   bool           // literal makes quotes text like any other.

	text  []byte // text holds the cells end to end, without their quotes.
	ends  []int
	state cellState
}

type cellState int

const (
	atStart    cellState = iota // only spaces so far
	unquoted                    // quotes mean nothing here
	quoted                      // separators and line ends mean nothing here
	afterQuote                  // it closes the cell, unless another follows
	closed                      // only spaces may follow
)

// A RowState says how splitting a line ended.
type RowState int

// The states of a row.
const (
	RowComplete RowState = iota
	RowInQuotes          // The row goes on in the next line.
	rowBadQuotes
	RowTooLarge
)

// Split starts a row.
func (s *Splitter) Split(line []byte) RowState {
	if s.text == nil {
		s.text = []byte{} // an empty cell is not an absent one
	}
	s.text, s.ends = s.text[:0], s.ends[:0]
	s.state = atStart
	return s.Resume(line)
}

// SplitLiterally is split for a line whose quotes are not CSV's, such as ditto marks.
func (s *Splitter) SplitLiterally(line []byte) RowState {
	s.literal = true
	defer func() { s.literal = false }()
	return s.Split(line)
}

// Resume goes on with a row that was in quotes. more includes the line end.
func (s *Splitter) Resume(more []byte) RowState {
	start := s.start(len(s.ends))
	for i := 0; i < len(more); i++ {
		switch b := more[i]; {
		case s.state == quoted && b == '"':
			s.state = afterQuote
		case s.state == quoted, s.state == afterQuote && b == '"':
			s.text = append(s.text, b)
			s.state = quoted
		case b == s.Separator[0] && bytes.HasPrefix(more[i:], []byte(s.Separator)):
			i += len(s.Separator) - 1
			s.ends = append(s.ends, len(s.text))
			s.state = atStart
			start = len(s.text)
		case s.state >= afterQuote:
			s.state = closed
			if b > ' ' {
				return rowBadQuotes
			}
		case s.state == atStart && b == '"' && !s.literal:
			s.text = s.text[:start] // drop the spaces before the quote
			s.state = quoted
		default:
			s.text = append(s.text, b)
			if b != ' ' {
				s.state = unquoted
			}
		}
		if len(s.text)-start > MaxFieldBytes || len(s.ends) == MaxColumns {
			return RowTooLarge
		}
	}
	if s.state == quoted {
		return RowInQuotes
	}
	s.ends = append(s.ends, len(s.text))
	return RowComplete
}

// Len returns the number of cells.
func (s *Splitter) Len() int { return len(s.ends) }

func (s *Splitter) start(i int) int {
	if i == 0 {
		return 0
	}
	return s.ends[i-1]
}

// Cell returns cell i without its quotes, in the bytes that the file has.
func (s *Splitter) Cell(i int) []byte { return s.text[s.start(i):s.ends[i]] }

// Text returns cell i as UTF-8.
func (s *Splitter) Text(i int) []byte { return s.Encoding.Decode(s.Cell(i)) }

// IsBlank reports whether all cells are empty or white space.
func (s *Splitter) IsBlank() bool { return len(notation.Trim(s.text)) == 0 }
