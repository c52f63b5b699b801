package chess

import (
	"cmp"
	"fmt"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A Survey asks about one piece from each of several starts: how far the targets are, or what it can reach.
type Survey struct {
	Piece           *Piece
	Board           Board
	Starts, Targets []Square
	// MaxMoves is the furthest that counts as reachable. It is TooFar if there is no such limit.
	MaxMoves Distance
}

// Check says why a piece cannot stand on one of v's squares.
func (v *Survey) Check() *fault.Error {
	return cmp.Or(v.Board.checkSquares("starts", v.Starts), v.Board.checkSquares("targets", v.Targets))
}

// Query returns the question of one of v's pairs.
func (v *Survey) Query(start, target Square) Question {
	return Question{Kind: Query, Piece: v.Piece, Board: v.Board, From: start, To: target}
}

// A Nearest is the answer for the target that is nearest to one start of a survey.
type Nearest struct {
	Target int // is its index, if the outcome is Reachable
	Result
}

// A Tour asks for the fewest moves that stand on every stop, and then end on the target if there is one.
type Tour struct {
	Piece   *Piece
	Board   Board
	Start   Square
	Stops   []Square
	Target  *Square
	InOrder bool // The stops count only in the order of their list.
}

// Check says why the piece cannot stand on one of t's squares.
func (t *Tour) Check() *fault.Error {
	if err := cmp.Or(t.Board.CheckSquare("start", t.Start), t.Board.checkSquares("stops", t.Stops)); err != nil {
		return err
	}
	for i, stop := range t.Stops {
		if stop != t.Start && t.Board.IsOccupied(stop) {
			return fault.New(fault.SquareBlocked, ElementField("stops", i),
				"%v is occupied, and only a tour's last move, to its target, can land on a man", stop)
		}
	}
	if t.Target == nil {
		return nil
	}
	return t.Board.CheckSquare("target", *t.Target)
}

// A TourResult is the answer to a Tour.
type TourResult struct {
	Result
	Order []int // has each stop's index, in the order of the visits, if the outcome is Reachable
}

// ElementField returns the API's name for an element of a list.
func ElementField(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

func (b Board) checkSquares(list string, squares []Square) *fault.Error {
	for i, s := range squares {
		if !b.holds(s) || b.IsWall(s) {
			return b.CheckSquare(ElementField(list, i), s)
		}
	}
	return nil
}
