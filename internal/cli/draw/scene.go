// Package draw pictures routes and distance maps, for a terminal and as SVG.
package draw

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
)

// ErrTooLarge is the error of something that would not be legible.
var ErrTooLarge = errors.New("too large to draw")

// A Scene is an answered game or query.
type Scene struct {
	Caption string
	Style   notation.Style
	Board   *client.Board // nil for the infinite board
	IsGame  bool
	From    client.Square // the pursuer or the start
	To      client.Square // the pawn or the target
	Result  client.Result
}

// A layout is a scene laid out.
type layout struct {
	Scene
	frame
	path     []client.Square // the piece, from its start
	pawnPath []client.Square // the pawn, from its start
	blocked  map[client.Square]bool
}

// A limit says how much a medium can show.
type limit struct{ rows, columns, moves int64 }

func (s Scene) layOut(most limit) (*layout, error) {
	if s.Result.Moves > most.moves {
		return nil, ErrTooLarge
	}
	l := &layout{Scene: s, path: []client.Square{s.From}, blocked: map[client.Square]bool{}}
	for _, square := range s.Result.Route.Walk() {
		l.path = append(l.path, square)
	}
	if s.IsGame {
		lastRow := s.To.Row + s.Result.Moves
		if s.Result.Outcome == client.Loss {
			lastRow, _ = s.Board.Size()
		}
		for row := s.To.Row; row <= lastRow; row++ {
			l.pawnPath = append(l.pawnPath, client.Square{Row: row, Column: s.To.Column})
		}
	}

	squares := slices.Concat(l.path, l.pawnPath, []client.Square{s.To})
	var rows, columns int64
	if s.Board != nil {
		rows, columns = s.Board.Size()
	}
	var fitsRows, fitsColumns bool
	l.style = s.Style
	l.Corner.Row, l.Rows, fitsRows = span(squares, func(s client.Square) int64 { return s.Row }, rows, most.rows)
	l.Corner.Column, l.Columns, fitsColumns = span(squares, func(s client.Square) int64 { return s.Column }, columns, most.columns)
	if !fitsRows || !fitsColumns {
		return nil, ErrTooLarge
	}
	if s.Board != nil {
		for _, square := range s.Board.Blocked() {
			if l.shows(square) {
				l.blocked[square] = true
			}
		}
	}
	return l, nil
}

// span returns the stretch of one axis to show: all of a short side, or else the squares and a margin.
func span(squares []client.Square, axis func(client.Square) int64, side, most int64) (first, length int64, fits bool) {
	const shortSide = 20
	if side > 0 && side <= shortSide {
		return 1, side, true
	}
	low, high := axis(squares[0]), axis(squares[0])
	for _, square := range squares {
		low, high = min(low, axis(square)), max(high, axis(square))
	}
	if uint64(high-low) >= uint64(most) {
		return 0, 0, false
	}
	low, high = low-1, high+1
	if side > 0 {
		low, high = max(low, 1), min(high, side)
	}
	return low, high - low + 1, true
}

// visits returns the numbers of the moves after which the piece stands on a square, as "0,2".
func (l *layout) visits(square client.Square) string {
	var numbers []string
	for move, at := range l.path {
		if at == square {
			numbers = append(numbers, strconv.Itoa(move))
		}
	}
	if len(numbers) > 2 {
		return numbers[0] + ".." + numbers[len(numbers)-1]
	}
	return strings.Join(numbers, ",")
}

// A frame is the rectangle of squares that a picture shows.
type frame struct {
	client.Window
	style notation.Style
}

// at returns the square that is y from the top and x from the left.
func (f frame) at(y, x int64) client.Square {
	return client.Square{Row: f.Corner.Row + f.Rows - 1 - y, Column: f.Corner.Column + x}
}

// place is the inverse of at.
func (f frame) place(s client.Square) (y, x int64) {
	return f.Corner.Row + f.Rows - 1 - s.Row, s.Column - f.Corner.Column
}

func (f frame) shows(s client.Square) bool {
	y, x := f.place(s)
	return y >= 0 && y < f.Rows && x >= 0 && x < f.Columns
}

func (f frame) rowLabel(y int64) string { return strconv.FormatInt(f.at(y, 0).Row, 10) }

func (f frame) rowLabelWidth() int { return max(len(f.rowLabel(0)), len(f.rowLabel(f.Rows-1))) }

// columnLabel gives a long number's last digits. columnNote then gives the rest.
func (f frame) columnLabel(x int64) string {
	column := f.at(0, x).Column
	if f.columnNote() != "" {
		return fmt.Sprintf("%02d", chess.Abs(column)%100)
	}
	return f.style.Column(column)
}

func (f frame) columnNote() string {
	first, last := f.Corner.Column, f.Corner.Column+f.Columns-1
	if first > -100 && last < 1000 {
		return ""
	}
	return fmt.Sprintf("columns %d to %d", first, last)
}

func isDark(s client.Square) bool { return (s.Row+s.Column)&1 == 0 }
