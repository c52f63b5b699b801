// Package draw pictures routes and maps, for a terminal and as SVG. Its colours and signs are those of package look.
package draw

import (
	"errors"
	"maps"
	"slices"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
)

// ErrTooLarge is the error of something that would not be legible.
var ErrTooLarge = errors.New("too large to draw")

// A Scene is an answered game, query or tour.
type Scene struct {
	Piece  client.Piece
	Style  notation.Style
	Board  *client.Board // nil for the infinite board
	IsGame bool
	From   client.Square // the pursuer or the start
	To     client.Square // the pawn or the target
	Result client.Result
	// Needs may have, for a loss, the pursuer's distance to each square from the pawn's up.
	Needs []int64

	Stops []client.Square // Stops are those of a tour.
	// OtherTargets would have served as well as To. The picture does not grow to show them.
	OtherTargets []client.Square
	// LacksTo says that To means nothing, as for a tour that may end on any stop.
	LacksTo bool
}

// MostMoves is the most moves that any picture shows.
const MostMoves = 250

// A layout is a scene laid out.
type layout struct {
	Scene
	frame
	path     []client.Square // the piece, from its start
	movers   []string        // movers[i] names the move from path[i], or is empty for a pass
	pawnPath []client.Square // the pawn, from its start

	// These sets have only the squares that the frame shows. The men do not include the piece itself.
	blocked, men, stops, targets map[client.Square]bool
}

// A limit says how much a medium can show.
type limit struct{ rows, columns, moves int64 }

func (s Scene) layOut(most limit) (*layout, error) {
	if s.Result.Moves > most.moves {
		return nil, ErrTooLarge
	}
	l := &layout{Scene: s, path: []client.Square{s.From}}
	for step, square := range s.Result.Route.Walk() {
		l.path, l.movers = append(l.path, square), append(l.movers, step.Piece)
	}
	var rows, columns int64
	if s.Board != nil {
		rows, columns = s.Board.Size()
	}
	if s.IsGame {
		lastRow := s.To.Row + s.Result.Moves
		if s.Result.Outcome == client.Loss {
			lastRow = rows
		}
		for row := s.To.Row; row <= lastRow; row++ {
			l.pawnPath = append(l.pawnPath, client.Square{Row: row, Column: s.To.Column})
		}
	}

	var ends []client.Square
	if !s.LacksTo {
		ends = []client.Square{s.To}
	}
	squares := slices.Concat(l.path, l.pawnPath, s.Stops, ends)
	var w client.Window
	var fitsRows, fitsColumns bool
	rowOf := func(s client.Square) int64 { return s.Row }
	columnOf := func(s client.Square) int64 { return s.Column }
	w.Corner.Row, w.Rows, fitsRows = span(squares, rowOf, rows, most.rows)
	w.Corner.Column, w.Columns, fitsColumns = span(squares, columnOf, columns, most.columns)
	if !fitsRows || !fitsColumns {
		return nil, ErrTooLarge
	}
	l.frame = newFrame(w, s.Style)
	l.blocked = l.shownOf(s.Board.Blocked())
	l.men = l.shownOf(s.Board.Occupied())
	maps.DeleteFunc(l.men, func(square client.Square, _ bool) bool { return square == s.From || l.blocked[square] })
	l.stops = l.shownOf(s.Stops)
	if !s.IsGame {
		l.targets = l.shownOf(slices.Concat(ends, s.OtherTargets))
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
