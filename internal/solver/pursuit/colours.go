package pursuit

import (
	"math"
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// steps is every move that a piece has room for on a board. It rules
// out walks of an exact length by the squares' colours.
type steps struct {
	offsets         []chess.Offset // nil if there are too many to list
	lowest, highest int64          // of their rows
	scale           int            // the power of two that divides them all
}

// colourings give a square the colour of its row, its column, or their sum.
var colourings = [...]chess.Offset{{Rows: 1}, {Columns: 1}, {Rows: 1, Columns: 1}}

func stepsOn(piece *chess.Piece, board chess.Board) steps {
	const longestRide = 128
	s := steps{lowest: math.MaxInt64, highest: math.MinInt64}
	var parts int64
	for _, m := range piece.Moves() {
		outward := chess.Offset{Rows: chess.Abs(m.Leap.Rows), Columns: chess.Abs(m.Leap.Columns)}
		leaps := min(m.Range, board.Room(chess.Square{Row: 1, Column: 1}, outward))
		if leaps > longestRide {
			return steps{}
		}
		for n := range leaps {
			d := m.Leap.Times(n + 1)
			s.offsets = append(s.offsets, d)
			s.lowest, s.highest = min(s.lowest, d.Rows), max(s.highest, d.Rows)
			parts |= d.Rows | d.Columns
		}
	}
	s.scale = bits.TrailingZeros64(uint64(parts))
	return s
}

// changes reports whether a walk that covers d ends on another colour.
func (s steps) changes(colouring, d chess.Offset) bool {
	return (colouring.Rows*d.Rows+colouring.Columns*d.Columns)>>s.scale&1 != 0
}

// allow reports whether a walk of exactly the given number of moves, none a pass, might cover d. If they would
// end on the wrong colour by all changing it, one must keep it, and the others must make up the rows.
func (s steps) allow(d chess.Offset, moves int64) bool {
	for _, colouring := range colourings {
		if s.offsets == nil || s.changes(colouring, d) == (moves%2 == 1) {
			continue
		}
		canKeep := slices.ContainsFunc(s.offsets, func(keeper chess.Offset) bool {
			rows := d.Rows - keeper.Rows
			return !s.changes(colouring, keeper) && product(moves-1, s.lowest) <= rows && rows <= product(moves-1, s.highest)
		})
		if !canKeep {
			return false
		}
	}
	return true
}

// product returns moves·rows, or the nearest int64.
func product(moves, rows int64) int64 {
	high, low := chess.Multiply(moves, rows)
	if high != int64(low)>>63 {
		return math.MaxInt64 ^ high>>63
	}
	return int64(low)
}

// neverMeet reports whether a square at d, which goes up one on each
// turn, is always of the wrong colour for a walk with no pass.
func (s steps) neverMeet(d chess.Offset) bool {
	return s.offsets != nil && s.scale == 0 && slices.ContainsFunc(colourings[:], func(colouring chess.Offset) bool {
		keeps := func(step chess.Offset) bool { return !s.changes(colouring, step) }
		return colouring.Rows == 1 && s.changes(colouring, d) && !slices.ContainsFunc(s.offsets, keeps)
	})
}
