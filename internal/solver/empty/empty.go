// Package empty gives distances and routes on an empty bounded board, in time that
// does not depend on its size. docs/correctness.md outlines the argument for each method.
package empty

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/knight"
	"github.com/knightly/knightly/internal/solver/orthodox"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/strip"
)

// HasFormula reports whether Formula gives all of a piece's distances on a board.
func HasFormula(piece *chess.Piece, board chess.Board) bool {
	set := piece.Set()
	return piece.Includes(chess.Rook) || set == chess.Knight || set&chess.Bishop != 0 && board.Width() >= leastBishopWidth
}

// IsClear reports whether two squares are as far apart on a board as on the infinite one, by being clear of the corners.
func IsClear(piece *chess.Piece, board chess.Board, from, to chess.Square) bool {
	return IsWide(piece, board) && isClear(piece, board, from) && isClear(piece, board, to)
}

// Formula returns a distance for which HasFormula holds, or IsClear with a set of orthodox pieces.
func Formula(piece *chess.Piece, board chess.Board, from, to chess.Square) chess.Distance {
	switch set := piece.Set(); {
	case set == chess.Knight:
		return chess.DistanceOf(knight.DistanceOn(board, from, to))
	case set&(chess.Bishop|chess.Rook) == chess.Bishop:
		return withBishop(piece, board, from, to)
	case set != 0:
		return chess.DistanceOf(orthodox.Distance(set, from.To(to)))
	default:
		return min(2, search.Rough(piece)(from.To(to))) // along the row, then along the column
	}
}

// A Field gives the distances from one square. It spends from the meter that it was made with.
type Field struct {
	piece *chess.Piece
	board chess.Board
	start chess.Square
	meter *budget.Meter
	// obstacles is the board with the blocked squares that routes must avoid.
	obstacles chess.Board

	to func(chess.Square) (chess.Distance, error)
	// listed is the longest ride that Origins lists whole.
	listed int64
}

// New returns the field of a start on a bounded board, as if that were empty. free gives
// the piece's distances on the infinite board, or is nil if they are not known. New fails with
// budget.ErrUnproved for a rider that has no formula and can ride the length of the board.
func New(piece *chess.Piece, board chess.Board, start chess.Square, free search.Estimate, meter *budget.Meter) (*Field, error) {
	f := &Field{piece: piece, board: board.Cleared(), obstacles: board, start: start, meter: meter, listed: chess.Unlimited}
	var err error
	switch {
	case HasFormula(piece, board):
		f.to, f.listed = f.byFormula, listedByFormula
	case free != nil && IsWide(piece, board):
		f.to, err = f.byCorners(free)
	case strip.RidesAlong(piece, board):
		err = budget.ErrUnproved // Origins could not list such a ride.
	default:
		var narrow *strip.Strip
		narrow, err = strip.New(piece, f.board, start, meter)
		f.to = narrow.To
	}
	return f, err
}

func (f *Field) byFormula(target chess.Square) (chess.Distance, error) {
	return Formula(f.piece, f.board, f.start, target), f.meter.Spend(1)
}

// To returns the distance to a square of the board.
func (f *Field) To(target chess.Square) (chess.Distance, error) { return f.to(target) }

// Find returns the distance to target, with its route if there is one and it is wanted.
// The route avoids any blocked squares. Find fails with budget.ErrUnproved if it comes upon no such route.
func (f *Field) Find(target chess.Square, withRoute bool) (found search.Found, err error) {
	found.Distance, err = f.To(target)
	if err == nil && withRoute && found.Distance < chess.TooFar {
		found.Runs, err = f.runs(target, int64(found.Distance))
	}
	return found, err
}
