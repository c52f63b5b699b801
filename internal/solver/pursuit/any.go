package pursuit

import (
	"math/big"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/straight"
)

// Any solves a game with any pursuer, and with withRoute also gives the route
// behind a win or a stalemate. It calls checkpoint once a turn, and fails only if that does.
//
// It keeps the set of squares on which the pursuer can stand after each turn.
// The square above the pawn leaves the set, because the game ends there. The
// pawn never blocks a slide that matters: a slide that reaches it could stop
// and win, and the first win ends the search.
func Any(game *chess.Question, withRoute bool, checkpoint func() error) (chess.Answer, []chess.Run, error) {
	bits := newBitboard(game.Piece, game.Board)
	answer := loss(game)
	places := new(big.Int).SetBit(new(big.Int), bits.bit(game.From), 1)
	var history []*big.Int
	for turn := int64(0); turn <= lastTurn(game) && places.Sign() != 0; turn++ {
		if err := checkpoint(); err != nil {
			return chess.Answer{}, nil, err
		}
		if turn > 0 {
			if withRoute {
				history = append(history, new(big.Int).Set(places))
			}
			bits.move(places)
		}
		pawn := bits.bit(game.To.Plus(chess.Offset{Rows: turn}))
		if places.Bit(pawn) == 1 {
			answer = chess.Answer{Outcome: chess.Win, Moves: turn}
			break
		}
		if above := pawn + bits.stride; places.Bit(above) == 1 {
			places.SetBit(places, above, 0)
			if answer.Outcome == chess.Loss {
				answer = chess.Answer{Outcome: chess.Stalemate, Moves: turn}
			}
		}
	}
	if !withRoute || answer.Outcome == chess.Loss {
		return answer, nil, nil
	}

	var runs []chess.Run
	at := LastSquare(game, answer)
	line := game.From.To(at)
	stray := func(s chess.Square) float64 { return straight.Stray(line, game.From.To(s)) }
	for _, before := range slices.Backward(history[:answer.Moves]) {
		from := bits.origin(at, before, stray)
		runs = chess.Extend(runs, from.To(at))
		at = from
	}
	slices.Reverse(runs)
	return answer, runs, nil
}

// AnyProbes bounds the work that Any does. A turn handles 64 squares at a time.
func AnyProbes(game *chess.Question) int64 {
	return game.Board.Rows() * int64(game.Board.Area()/64+1) * int64(len(game.Piece.Moves()))
}

// AnyBytes bounds the memory that Any needs.
func AnyBytes(game *chess.Question, withRoute bool) int64 {
	sets := int64(8)
	if withRoute {
		sets += game.Board.Rows()
	}
	return sets * game.Board.Rows() * game.Board.Columns() / 4 // padding at most doubles a row
}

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
	for range board.Rows() {
		b.squares.Or(b.squares.Lsh(&b.squares, uint(b.stride)), row)
	}
	b.stuck.Set(&b.squares)
	for _, m := range b.moves {
		b.stuck.AndNot(&b.stuck, b.shift(b.next.Set(&b.squares), m.Leap.Times(-1)))
	}
	return b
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
func (b *bitboard) move(places *big.Int) {
	b.next.And(places, &b.stuck)
	for _, m := range b.moves {
		b.riders.Set(places)
		for range m.Range {
			b.next.Or(&b.next, b.shift(&b.riders, m.Leap))
			// Drop the rides that reach a square of places: that square's own ride
			// covers the rest.
			if b.riders.AndNot(&b.riders, places).Sign() == 0 {
				break
			}
		}
	}
	places.Set(&b.next)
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
