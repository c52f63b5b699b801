package chess

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// Unlimited is the Range of a move that rides as far as the board allows.
const Unlimited = math.MaxInt64

// A Move is one direction in which a piece goes: up to Range times Leap in one
// turn, over squares that are open.
type Move struct {
	Leap  Offset
	Range int64
	Name  string // what a route calls it
	Path  Path
}

func (m Move) reach() int64 {
	if m.Range == Unlimited {
		return Unlimited
	}
	return m.Leap.Reach() * m.Range
}

// Leaps returns how many of m's leaps make up d, or 0 if m cannot cover d.
func (m Move) Leaps(d Offset) int64 {
	if m.Leap.Cross(d) != 0 { // which spares most callers a division
		return 0
	}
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
	moves     []Move
	terms     []Move
	key       string
	set       Set
	includes  Set
	reach     int64
	probes    int64
	mindsEnds bool
	unitNames [3][3]string // of the moves whose leaps go to the next square, by the leap plus (1,1)
	reversed  func() *Piece
	leaps     func() []Offset
}

// NewPiece returns the piece that has the given moves. Where several share a
// leap, the longest is kept, or else the one that is not lame. The order of the moves does not matter, so pieces
// that move alike get the same routes.
func NewPiece(moves []Move) *Piece {
	terms := slices.Clone(moves)
	moves = slices.Clone(moves)
	slices.SortStableFunc(moves, func(a, b Move) int {
		return cmp.Or(
			cmp.Compare(b.Leap.Rows, a.Leap.Rows),
			cmp.Compare(b.Leap.Columns, a.Leap.Columns),
			cmp.Compare(b.Range, a.Range),
			cmp.Compare(a.Path, b.Path))
	})
	moves = slices.CompactFunc(moves, func(a, b Move) bool { return a.Leap == b.Leap })

	p := &Piece{moves: moves, terms: terms}
	p.includes, p.set = setsWithin(moves)
	p.reversed, p.leaps = sync.OnceValue(p.reverse), sync.OnceValue(p.listLeaps)

	var key []byte
	for _, m := range moves {
		p.reach = max(p.reach, m.reach())
		p.probes += 1 + m.Path.Length(m.Leap)
		if m.Leap.Reach() == 1 {
			p.unitNames[m.Leap.Rows+1][m.Leap.Columns+1] = m.Name
		}
		key = binary.AppendVarint(key, m.Leap.Rows)
		key = binary.AppendVarint(key, m.Leap.Columns)
		key = binary.AppendVarint(key, m.Range)
		key = append(key, byte(m.Path))
	}
	p.key = string(key)
	p.mindsEnds = slices.ContainsFunc(moves, p.passesOutOfTheWay)
	return p
}

// passesOutOfTheWay reports whether a move passes a square that p cannot leap
// to from the move's origin, or from which it cannot leap to the move's end.
func (p *Piece) passesOutOfTheWay(m Move) bool {
	hasPlainLeap := func(d Offset) bool {
		return slices.ContainsFunc(p.moves, func(m Move) bool { return m.Leap == d && m.Path == NoPath })
	}
	for passed := range m.Path.Offsets(m.Leap) {
		if !hasPlainLeap(passed) || !hasPlainLeap(m.Leap.Minus(passed)) {
			return true
		}
	}
	return false
}

// MindsItsEnds reports whether a shortest route of p may pass over its own start or target, so that it matters
// whether a man stands there. A slide never does, since it could stop there, or have started there. Nor does the walker.
// A lame leap is harmless if the piece can leap plainly to each square of its path, and from there to the leap's end.
func (p *Piece) MindsItsEnds() bool { return p.mindsEnds }

func (p *Piece) reverse() *Piece {
	moves := slices.Clone(p.moves)
	for i := range moves {
		moves[i] = moves[i].Reversed()
	}
	if reversed := NewPiece(moves); reversed.key != p.key {
		return reversed
	}
	return p
}

// Reversed returns the piece whose moves undo those of p. It is p itself if that can undo each of its own.
func (p *Piece) Reversed() *Piece { return p.reversed() }

// Bytes returns about the most memory that p holds, with its list of leaps and its reversed piece.
func (p *Piece) Bytes() int64 {
	const fixedBytes, moveBytes, leapBytes = 640, 48, 32 // A list of leaps has room to grow.
	bytes := int64(fixedBytes + moveBytes*(cap(p.moves)+cap(p.terms)) + len(p.key))
	for _, m := range p.moves {
		if m.Range != Unlimited {
			bytes += leapBytes * m.Range
		}
	}
	return 2 * bytes
}

// Reach returns the most rows or columns that one move covers, or Unlimited.
func (p *Piece) Reach() int64 { return p.reach }

// Probes returns the work of trying each leap from one square: one for it, and one for each square of its path.
func (p *Piece) Probes() int64 { return p.probes }

// Rides reports whether p has a move with no limit. A piece that has none is a leaper.
func (p *Piece) Rides() bool { return p.reach == Unlimited }

// Covers reports whether one move covers d on an empty board.
func (p *Piece) Covers(d Offset) bool {
	return slices.ContainsFunc(p.moves, func(m Move) bool { return m.Leaps(d) > 0 })
}

// Leaps returns each offset that a move with a limit covers, once. The caller must not change them.
func (p *Piece) Leaps() []Offset { return p.leaps() }

func (p *Piece) listLeaps() []Offset {
	var leaps []Offset
	seen := map[Offset]bool{}
	for _, m := range p.moves {
		for n := int64(1); n <= m.Range && m.Range != Unlimited; n++ {
			if leap := m.Leap.Times(n); !seen[leap] {
				seen[leap] = true
				leaps = append(leaps, leap)
			}
		}
	}
	return leaps
}

// Includes reports whether p, on an empty board, has every move of the orthodox pieces in set.
func (p *Piece) Includes(set Set) bool { return p.includes&set == set }

// Moves returns the piece's moves, which the caller must not change.
func (p *Piece) Moves() []Move { return p.moves }

// Terms returns the moves as they were given, even those that a longer one covers.
// The caller must not change them.
func (p *Piece) Terms() []Move { return p.terms }

// Key is the same for pieces that have the same moves.
func (p *Piece) Key() string { return p.key }

// Set returns orthodox pieces that together move as p does on an empty board, or 0 if none do.
func (p *Piece) Set() Set { return p.set }

// NameTowards returns the name of the move whose leap is one square in the direction of d, which is straight or diagonal.
func (p *Piece) NameTowards(d Offset) string {
	sign := func(n int64) int64 { return n>>63 - -n>>63 }
	return p.unitNames[sign(d.Rows)+1][sign(d.Columns)+1]
}

// MoveFor returns the move by which p covers d: the one that has the given leap,
// or if that is zero the first that will do. It returns the zero Move for a pass.
func (p *Piece) MoveFor(d, leap Offset) Move {
	for i := range p.moves {
		if m := &p.moves[i]; m.Leap == leap || leap == (Offset{}) && m.Leap.Cross(d) == 0 && m.Leaps(d) > 0 {
			return *m
		}
	}
	return Move{}
}
