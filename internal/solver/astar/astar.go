// Package astar answers one query of a leaper, on a board that can be searched whole, by A*.
//
// A square that is g moves from the start has the key g + h, where h estimates the moves that are left. No
// move lowers the key, so squares are taken in order of key from a few stacks, with no heap. A stack also breaks
// ties depth first, so that across open ground the search goes straight to the target. Its marks are never cleared,
// so a query pays only for the squares that it looks at.
package astar

import (
	"errors"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
	"github.com/knightly/knightly/internal/solver/search"
)

// mostLeaps is the most moves that a piece may have, since a word has a bit for each.
const mostLeaps = 64

// Serves reports whether each of a piece's moves is a single leap, and they are not too many.
func Serves(piece *chess.Piece) bool {
	isRide := func(m chess.Move) bool { return m.Range > 1 }
	return len(piece.Moves()) <= mostLeaps && !slices.ContainsFunc(piece.Moves(), isRide)
}

// A Finder is a piece and a board, prepared for A*. It never changes once made.
type Finder struct {
	columns int
	blocked []byte // is a bitmap, as for Board.Block
	leaps   []leap

	stride int   // is how far apart the marks of two rows are
	steps  []int // has how far apart the marks of each leap's two ends are
}

type leap struct {
	rows, columns int32
	move          *chess.Move

	// These go from the origin, in terms of Board.Index, to the end and to each square that a lame leap passes.
	end  int
	path []int
}

// NewFinder returns the finder for a piece that it serves, and a searchable board with no men.
func NewFinder(piece *chess.Piece, board chess.Board) *Finder {
	f := &Finder{columns: int(board.Columns()), blocked: board.Bitmap(), stride: scratch.Stride(int(board.Columns()))}
	if f.blocked == nil {
		f.blocked = make([]byte, (board.Area()+7)/8)
		for square := range board.BlockedSquares() {
			f.blocked[board.Index(square)/8] |= 1 << (board.Index(square) % 8)
		}
	}
	stepOf := func(d chess.Offset) int { return int(d.Rows)*f.columns + int(d.Columns) }
	for i := range piece.Moves() {
		m := &piece.Moves()[i]
		l := leap{rows: int32(m.Leap.Rows), columns: int32(m.Leap.Columns), move: m, end: stepOf(m.Leap)}
		for passed := range m.Path.Offsets(m.Leap) {
			l.path = append(l.path, stepOf(passed))
		}
		f.leaps = append(f.leaps, l)
		f.steps = append(f.steps, int(l.rows)*f.stride+int(l.columns))
	}
	return f
}

// FinderBytes returns about the memory of a finder, without its board.
func FinderBytes(piece *chess.Piece, board chess.Board) int64 {
	bytes := 64 * piece.Probes()
	if board.Bitmap() == nil {
		bytes += int64(board.Area()) / 8
	}
	return bytes
}

// Bytes returns the memory that Find needs besides what it counts on its meter.
func Bytes(board chess.Board) int64 {
	return 4 * board.Rows() * int64(scratch.Stride(int(board.Columns())))
}

// markIndex returns where a square's mark is.
func (f *Finder) markIndex(s chess.Square) int { return int(s.Row-1)*f.stride + int(s.Column-1) }

func (f *Finder) isBlocked(index int) bool { return f.blocked[uint(index)/8]>>(uint(index)%8)&1 != 0 }

// Find answers a query of f's piece among f's walls. There may be men, but
// not on the start. It gives up if the work does not fit the meter's budget.
func (f *Finder) Find(
	q *chess.Question, estimate search.Estimate, withRoute bool, meter *budget.Meter,
) (found search.Found, err error) {
	least := estimate(q.From.To(q.To))
	if least > chess.MaxSearchSquares {
		return search.Found{Distance: chess.NoRoute}, nil
	}
	s := f.start(q, estimate, int32(least))
	defer s.release()

	before := meter.Used().Probes
	isFound, err := s.run(chess.MaxSearchSquares*2, meter)
	if err != nil || !isFound {
		return search.Found{Distance: chess.NoRoute}, err
	}
	found.Distance = chess.Distance(s.key)
	if withRoute {
		found.Runs, err = s.trace(q, meter.Used().Probes-before, meter)
	}
	return found, err
}

// trace returns the route, once the target has been found with the given work.
//
// The search has stopped among the squares whose key is the distance, so some of those may be dead
// ends. Across open ground there are few, and very many such squares. But a dead end costs far more than a
// search's step, so if they prove many, the search goes on until it knows them all.
func (s *searcher) trace(q *chess.Question, searchProbes int64, meter *budget.Meter) (runs []chess.Run, err error) {
	distance := s.key
	err = meter.Try(2*int64(distance)*q.Piece.Probes()+searchProbes/32, func() (err error) {
		runs, err = search.Trace(q, int64(distance), s.boundBelow(distance, q), meter)
		return err
	})
	if !errors.Is(err, budget.ErrExceeded) && !errors.Is(err, chess.ErrRouteTooLong) {
		return runs, err
	}
	if _, err := s.run(distance, meter); err != nil {
		return nil, err
	}
	return search.Trace(q, int64(distance), s.boundBelow(distance+1, q), meter)
}

// boundBelow returns a bound for a search that has taken every square whose true key is below
// the given one. Such a square has its true mark. Any other is at least as far as that key makes it.
func (s *searcher) boundBelow(key int32, q *chess.Question) search.Bound {
	return func(x chess.Square) chess.Distance {
		byKey := chess.Distance(key) - min(chess.Distance(key), s.estimate(x.To(q.To)))
		moves := chess.Distance(s.top - s.marks[s.markIndex(x)])
		if isMarked := moves <= chess.Distance(len(s.marks)); isMarked && moves < byKey {
			return moves
		}
		return max(byKey, s.estimate(q.From.To(x)))
	}
}
