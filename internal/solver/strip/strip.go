// Package strip gives distances and routes on a narrow board of any length, from a search of a short copy of it.
//
// A rank is a line of squares across the board. The start and the blocked squares cut the board into stretches of
// empty ranks. In a long one the distances soon repeat, each period the same number of moves further than the last.
// The copy leaves out whole periods, once its own search has shown that. docs/correctness.md has the argument.
//
// That argument needs a bound on how far a move goes along the board, and a ride along it has none. So a period must
// also be a multiple of the ride's leap. If the distances do not rise, the new periods add to each ride only values
// that it had. If they rise, the ride leads towards the start, since one the other way would cross two of the checked
// periods in one move. Each of its squares in the stretch is then lower than the one a period further out, so nothing
// from beyond matters.
package strip

import (
	"cmp"
	"slices"
	"sort"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Strip has the distances from one square. It spends from the meter that it was made with.
type Strip struct {
	piece *chess.Piece
	board chess.Board
	start chess.Square
	meter *budget.Meter

	along, across chess.Offset // are one square each way
	reach         int64        // is the most ranks that a move covers, or one leap of a ride along the board
	rideMultiple  int64        // is a multiple of each such leap

	// sides has the long stretches before the start and after it, each side's nearest first.
	sides [2][]stretch

	short      *search.Search
	shortStart chess.Square
}

const firstKeptReaches = 8

// New returns the strip of a start on a bounded board, whose men count as blocked squares.
// It fails with budget.ErrUnproved if no copy that can be searched shows a period in each stretch.
func New(piece *chess.Piece, board chess.Board, start chess.Square, meter *budget.Meter) (*Strip, error) {
	s := &Strip{piece: piece, board: board, start: start, meter: meter}
	s.along, s.across = axesOf(board)
	if board.Width() > chess.MaxSearchSquares {
		return nil, budget.ErrUnproved
	}
	s.measureMoves()
	keep := max(firstKeptReaches*s.reach, 4*s.rideMultiple)
	if !board.Empty() {
		// Most pieces need about the board's width to settle after a blocked square. Starting
		// there spares the shorter searches, and leaves a wide board to the other methods at once.
		if board.Width() > chess.MaxSearchSquares/board.Width() {
			return nil, budget.ErrUnproved
		}
		keep = max(keep, board.Width())
	}
	if err := s.findStretches(keep); err != nil {
		return nil, err
	}
	for {
		bytes, err := s.searchCopy(keep)
		if err != nil {
			return nil, err
		}
		switch repeats, fits, err := s.findPeriods(keep); {
		case err != nil:
			return nil, err
		case !repeats:
			keep *= 2
		case fits:
			s.addUpRises()
			return s, nil
		}
		meter.Release(bytes)
	}
}

func axesOf(board chess.Board) (along, across chess.Offset) {
	if board.Columns() > board.Rows() {
		return chess.Offset{Columns: 1}, chess.Offset{Rows: 1}
	}
	return chess.Offset{Rows: 1}, chess.Offset{Columns: 1}
}

func dot(d, e chess.Offset) int64 { return d.Rows*e.Rows + d.Columns*e.Columns }

// RidesAlong reports whether a piece can ride the whole length of a bounded board in one move.
func RidesAlong(piece *chess.Piece, board chess.Board) bool {
	_, across := axesOf(board)
	return slices.ContainsFunc(piece.Moves(), func(m chess.Move) bool { return isEndless(m, across) })
}

func isEndless(m chess.Move, across chess.Offset) bool {
	return m.Range == chess.Unlimited && dot(m.Leap, across) == 0
}

func (s *Strip) measureMoves() {
	s.reach, s.rideMultiple = 1, 1
	for _, m := range s.piece.Moves() {
		leaps, ranks := m.Range, chess.Abs(dot(m.Leap, s.along))
		if files := chess.Abs(dot(m.Leap, s.across)); files > 0 {
			leaps = min(leaps, (s.board.Width()-1)/files)
		} else if isEndless(m, s.across) {
			leaps = 1
			// No copy could hold a longer period, so the limit only keeps the number from overflowing.
			s.rideMultiple = min(chess.LCM(s.rideMultiple, ranks), chess.MaxSearchSquares)
		}
		s.reach = max(s.reach, leaps*ranks)
	}
}

// outward returns one square's way from the start towards the end of a side.
func (s *Strip) outward(side int) chess.Offset { return s.along.Times(int64(2*side - 1)) }

// placeOf returns a square's side, and how many ranks it is from the start.
func (s *Strip) placeOf(x chess.Square) (side int, ranks int64) {
	ranks = dot(s.start.To(x), s.along)
	if ranks > 0 {
		return 1, ranks
	}
	return 0, -ranks
}

// findStretches finds those that are long enough to be shortened to the given ranks.
func (s *Strip) findStretches(keep int64) error {
	const blockedBytes = 160 // This covers a blocked square's stretch, and its place on the copy.
	count := s.board.BlockedCount()
	if err := cmp.Or(s.meter.Spend(count), s.meter.Hold(blockedBytes*count)); err != nil {
		return err
	}
	var cuts [2][]int64
	for x := range s.board.BlockedSquares() {
		side, ranks := s.placeOf(x)
		cuts[side] = append(cuts[side], ranks)
	}
	for side := range s.sides {
		slices.Sort(cuts[side])
		var after int64
		for _, cut := range append(cuts[side], s.board.Room(s.start, s.outward(side))+1) {
			if ranks := cut - after - 1; ranks > 2*keep {
				s.sides[side] = append(s.sides[side], stretch{after: after, ranks: ranks, multiple: usualPeriods})
			}
			after = cut
		}
	}
	return nil
}

// stretchBefore returns the last stretch that begins no further out than a square, or nil, and the square's rank in it.
func (s *Strip) stretchBefore(x chess.Square) (_ *stretch, side int, rank int64) {
	side, ranks := s.placeOf(x)
	stretches := s.sides[side]
	begun := sort.Search(len(stretches), func(i int) bool { return stretches[i].after >= ranks })
	if begun == 0 {
		return nil, side, 0
	}
	return &stretches[begun-1], side, ranks - stretches[begun-1].after
}

// searchCopy searches a copy that has about keep ranks of each stretch, and returns the bytes that it holds.
func (s *Strip) searchCopy(keep int64) (bytes int64, err error) {
	const blockedProbes = 32
	var leftOut [2]int64
	for side, stretches := range s.sides {
		for i := range stretches {
			leftOut[side] += stretches[i].shorten(keep, leftOut[side])
		}
	}
	size := chess.Offset{Rows: s.board.Rows(), Columns: s.board.Columns()}.Minus(s.along.Times(leftOut[0] + leftOut[1]))
	board, _ := chess.NewBoard(size.Rows, size.Columns)
	if !board.Searchable() {
		return 0, budget.ErrUnproved
	}
	bytes = search.Bytes(s.piece, board)
	probes := search.Probes(s.piece, board) + blockedProbes*s.board.BlockedCount()
	if err := cmp.Or(s.meter.Spend(probes), s.meter.Hold(bytes)); err != nil {
		return 0, err
	}

	s.shortStart = s.start.Plus(s.along.Times(-leftOut[0]))
	blocked := make([]chess.Square, 0, s.board.BlockedCount())
	for x := range s.board.BlockedSquares() {
		var skipped int64
		before, side, _ := s.stretchBefore(x)
		if before != nil {
			skipped = before.leftOutBefore + before.leftOut
		}
		blocked = append(blocked, s.onCopy(x, side, skipped))
	}
	board, _ = board.Block(blocked, nil)
	s.short = search.New(s.piece, board, s.shortStart)
	return bytes, s.short.ExtendUntil((*search.Search).Complete, budget.Unlimited(s.meter.Checkpoint))
}

// onCopy returns the copy's square for one of the board, with the given ranks left out between it and the start.
func (s *Strip) onCopy(x chess.Square, side int, skipped int64) chess.Square {
	return s.shortStart.Plus(s.start.To(x).Minus(s.outward(side).Times(skipped)))
}

// To returns the distance to an open square of the board.
func (s *Strip) To(target chess.Square) (chess.Distance, error) {
	return s.distance(target), s.meter.Spend(1)
}

func (s *Strip) distance(x chess.Square) chess.Distance {
	before, side, rank := s.stretchBefore(x)
	if before == nil {
		return s.short.Distance(s.onCopy(x, side, 0))
	}
	periods := min(before.leftOut, max(rank-before.fold, 0)) / before.period
	near := s.short.Distance(s.onCopy(x, side, before.leftOutBefore+periods*before.period))
	return near.Then(before.movesWith(periods))
}
