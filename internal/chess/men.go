package chess

import (
	"crypto/sha256"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
)

// men is the occupied squares of a board, none of which is a wall.
//
// A man blocks a square as a wall does, and a Board's methods count him so unless they say otherwise.
// There are two exceptions, which are for the caller to make: a route may start on a man, who is then
// the piece that moves, and its last move may land on one.
type men struct {
	placed *squareSet
	gone   []Square // has the few of those that have been vacated
	digest [sha256.Size]byte
}

func (m *men) has(b Board, s Square) bool {
	return m != nil && m.placed.has(b, s) && !slices.Contains(m.gone, s)
}

func (m *men) count() int64 {
	if m == nil {
		return 0
	}
	return int64(m.placed.count - len(m.gone))
}

// Occupy returns b, which must have no men, with men on the given squares. One that is a wall stays a wall.
func (b Board) Occupy(squares []Square) (Board, *fault.Error) {
	if err := b.checkListed("board.occupied", squares); err != nil {
		return Board{}, err
	}
	if placed := b.setOf(slices.DeleteFunc(slices.Clone(squares), b.IsWall), nil); placed != nil {
		walls := b.Key().blocked
		b.men = &men{placed: placed, digest: sha256.Sum256(append(walls[:], placed.digest[:]...))}
	}
	return b, nil
}

// HasMen reports whether any square of b is occupied.
func (b Board) HasMen() bool { return b.men != nil }

// IsOccupied reports whether a man is on s, which must lie on b.
func (b Board) IsOccupied(s Square) bool { return b.men.has(b, s) }

// Men yields the occupied squares, row by row from the bottom left.
func (b Board) Men(yield func(Square) bool) {
	if b.men == nil {
		return
	}
	for s := range b.men.placed.squares(b) {
		if !slices.Contains(b.men.gone, s) && !yield(s) {
			return
		}
	}
}

// Walls returns b without its men.
func (b Board) Walls() Board {
	b.men = nil
	return b
}

// Vacated returns b with no man on s, which must lie on it. That takes constant time.
func (b Board) Vacated(s Square) Board {
	switch {
	case !b.IsOccupied(s):
		return b
	case b.men.count() == 1:
		return b.Walls()
	}
	b.men = &men{
		placed: b.men.placed,
		gone:   append(slices.Clip(b.men.gone), s),
		digest: sha256.Sum256(appendSquare(b.men.digest[:], s)),
	}
	return b
}

// WithEndsVacated returns a query that has the same shortest routes as q, and no man on its
// start. It has a man on its target only if he may stand in the way of the piece's lame leaps.
func (q *Question) WithEndsVacated() *Question {
	if !q.Board.HasMen() {
		return q
	}
	vacated := *q
	vacated.Board = q.Board.Vacated(q.From)
	if !q.Piece.MindsItsEnds() {
		vacated.Board = vacated.Board.Vacated(q.To)
	}
	return &vacated
}
