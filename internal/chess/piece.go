package chess

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// Unlimited is the Range of a move that rides as far as the board allows.
const Unlimited = math.MaxInt64

// A Move is one direction in which a piece goes: up to Range times Leap in one
// turn, over squares that are open.
type Move struct {
	Leap  Offset
	Range int64
	Name  string // what a route calls it
}

// Leaps returns how many of m's leaps make up d, or 0 if m cannot cover d.
func (m Move) Leaps(d Offset) int64 {
	part, whole := m.Leap.Rows, d.Rows
	if part == 0 {
		part, whole = m.Leap.Columns, d.Columns
	}
	n := whole / part
	end, fits := Square{}.Advance(m.Leap, n)
	if !fits || n < 1 || n > m.Range || end != (Square{d.Rows, d.Columns}) {
		return 0
	}
	return n
}

// A Piece is a union of moves. It never changes once made.
type Piece struct {
	moves []Move
	terms []Move
	key   string
	set   Set
}

// NewPiece returns the piece that has the given moves. Where several share a
// leap, the longest is kept. The order of the moves does not matter, so pieces
// that move alike get the same routes.
func NewPiece(moves []Move) *Piece {
	terms := slices.Clone(moves)
	moves = slices.Clone(moves)
	slices.SortStableFunc(moves, func(a, b Move) int {
		return cmp.Or(
			cmp.Compare(b.Leap.Rows, a.Leap.Rows),
			cmp.Compare(b.Leap.Columns, a.Leap.Columns),
			cmp.Compare(b.Range, a.Range))
	})
	moves = slices.CompactFunc(moves, func(a, b Move) bool { return a.Leap == b.Leap })

	var key []byte
	for _, m := range moves {
		key = binary.AppendVarint(key, m.Leap.Rows)
		key = binary.AppendVarint(key, m.Leap.Columns)
		key = binary.AppendVarint(key, m.Range)
	}
	return &Piece{moves: moves, terms: terms, key: string(key), set: setWithMoves(moves)}
}

// Moves returns the piece's moves, which the caller must not change.
func (p *Piece) Moves() []Move { return p.moves }

// Terms returns the moves as they were given, even those that a longer one covers.
// The caller must not change them.
func (p *Piece) Terms() []Move { return p.terms }

// Key is the same for pieces that have the same moves.
func (p *Piece) Key() string { return p.key }

// Set returns orthodox pieces that together move as p does, or 0 if none do.
func (p *Piece) Set() Set { return p.set }

// step returns the step by which p covers d, named after the move that has the
// given leap. If leap is zero, it is named after the first move that covers d.
func (p *Piece) step(d, leap Offset) Step {
	for _, m := range p.moves {
		if m.Leap == leap || leap == (Offset{}) && m.Leaps(d) > 0 {
			return Step{m.Name, d}
		}
	}
	return Step{Offset: d}
}
