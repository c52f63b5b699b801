package pursuit

import (
	"math/big"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A bitboard moves a whole set of squares at once. A set is a number with a bit
// for each square, so that a leap is a shift. Rows are padded, so that a leap
// over the side of the board lands on no square.
type bitboard struct {
	board  chess.Board
	moves  []chess.Move
	stride int

	squares, stuck big.Int // all squares, and those with no legal move
	next, riders   big.Int // scratch
}

func newBitboard(piece *chess.Piece, board chess.Board) *bitboard {
	b := &bitboard{board: board}
	var padding int64
	for _, m := range piece.Moves() {
		if chess.Abs(m.Leap.Rows) < board.Rows() && chess.Abs(m.Leap.Columns) < board.Columns() {
			b.moves = append(b.moves, m)
			padding = max(padding, chess.Abs(m.Leap.Columns))
		}
	}
	b.stride = int(board.Columns() + padding)

	one := big.NewInt(1)
	row := new(big.Int).Lsh(one, uint(board.Columns()))
	row.Sub(row, one)
	b.squares.Set(row)
	for rows := int64(1); rows < board.Rows(); rows *= 2 {
		more := min(rows, board.Rows()-rows)
		b.squares.Or(&b.squares, row.Lsh(&b.squares, uint(b.stride)*uint(more)))
	}
	b.stuck.Set(&b.squares)
	for _, m := range b.moves {
		b.stuck.AndNot(&b.stuck, b.shift(b.next.Set(&b.squares), m.Leap.Times(-1)))
	}
	return b
}

// wordsOf returns the work of moving a set of a board's squares by one leap.
func wordsOf(board chess.Board) int64 { return int64(board.Area()/64 + 1) }

// has reports whether a set has a square, which may be off the board.
func (b *bitboard) has(set *big.Int, s chess.Square) bool {
	return b.board.Contains(s) && set.Bit(b.bit(s)) == 1
}

func (b *bitboard) bit(s chess.Square) int { return int(s.Row-1)*b.stride + int(s.Column-1) }

// shift moves every square of set by leap, and drops those that leave the board.
func (b *bitboard) shift(set *big.Int, leap chess.Offset) *big.Int {
	if by := int(leap.Rows)*b.stride + int(leap.Columns); by > 0 {
		set.Lsh(set, uint(by))
	} else {
		set.Rsh(set, uint(-by))
	}
	return set.And(set, &b.squares)
}

// move replaces places by the squares that are one turn on.
func (b *bitboard) move(places *big.Int, meter *budget.Meter) error {
	b.next.And(places, &b.stuck)
	for _, m := range b.moves {
		b.riders.Set(places)
		for range m.Range {
			if err := meter.Spend(wordsOf(b.board)); err != nil {
				return err
			}
			b.next.Or(&b.next, b.shift(&b.riders, m.Leap))
			// Drop the rides that reach a square of places: that square's own ride
			// covers the rest.
			if b.riders.AndNot(&b.riders, places).Sign() == 0 {
				break
			}
		}
	}
	places.Set(&b.next)
	return nil
}

// origin returns the square of before that strays least, of those from which the pursuer gets to s in one turn.
func (b *bitboard) origin(s chess.Square, before *big.Int, stray func(chess.Square) float64) chess.Square {
	best := s // unless it moved, it passed
	for _, m := range b.moves {
		back := m.Leap.Times(-1)
		for leaps := range min(m.Range, b.board.Room(s, back)) {
			if from := s.Plus(back.Times(leaps + 1)); before.Bit(b.bit(from)) == 1 && (best == s || stray(from) < stray(best)) {
				best = from
			}
		}
	}
	return best
}
