// Package strip gives distances on a narrow board of any length, from a search of a short copy of it.
package strip

import (
	"cmp"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Strip gives the distances on a narrow board from a search of a short copy of it.
// On each side of the start, whole periods are left out where the distances are seen to repeat.
type Strip struct {
	piece *chess.Piece
	board chess.Board
	start chess.Square
	meter *budget.Meter

	along, across chess.Offset // one square each way
	reach         int64        // of a move, along the board
	sides         [2]side

	short      *search.Search
	shortStart chess.Square
}

// A side is the ranks, which run across the board, before the start or after it.
type side struct {
	outward     chess.Offset
	ranks, kept int64 // on the board, and on its copy
	multiple    int64 // of which the ranks left out are one

	// From the rank fold on, a square that is period ranks further is rise moves further.
	fold, period, rise int64
}

const (
	firstKeptReaches = 8
	// usualPeriods is a multiple of most pieces' periods, which spares them a second search.
	usualPeriods = 12
)

// New returns the strip of a start on an empty bounded board.
func New(piece *chess.Piece, board chess.Board, start chess.Square, meter *budget.Meter) (*Strip, error) {
	s := &Strip{piece: piece, board: board, start: start, meter: meter, along: chess.Offset{Rows: 1}, across: chess.Offset{Columns: 1}}
	if board.Columns() > board.Rows() {
		s.along, s.across = s.across, s.along
	}
	s.reach = s.reachAlong()
	if s.reach > chess.MaxSearchSquares {
		return nil, budget.ErrUnproved
	}
	for i, outward := range []chess.Offset{s.along.Times(-1), s.along} {
		s.sides[i] = side{outward: outward, ranks: board.Room(start, outward), multiple: usualPeriods}
	}

	for keep := firstKeptReaches * s.reach; ; {
		bytes, err := s.searchCopy(keep)
		if err != nil {
			return nil, err
		}
		switch {
		case !s.findPeriod(&s.sides[0], keep) || !s.findPeriod(&s.sides[1], keep):
			keep *= 2
		case s.sides[0].fitsPeriod() && s.sides[1].fitsPeriod():
			return s, nil
		default:
			s.sides[0].allowPeriod()
			s.sides[1].allowPeriod()
		}
		meter.Release(bytes)
	}
}

func dot(d, e chess.Offset) int64 { return d.Rows*e.Rows + d.Columns*e.Columns }

// reachAlong returns the most ranks that one move covers, or more than a copy can have.
func (s *Strip) reachAlong() int64 {
	reach := int64(1)
	for _, m := range s.piece.Moves() {
		leaps := min(m.Range, chess.MaxSearchSquares+1)
		if across := chess.Abs(dot(m.Leap, s.across)); across > 0 {
			leaps = min(leaps, (s.board.Width()-1)/across)
		}
		reach = max(reach, leaps*chess.Abs(dot(m.Leap, s.along)))
	}
	return reach
}

// searchCopy searches a copy that has about keep ranks on each side, and returns the bytes that it holds.
func (s *Strip) searchCopy(keep int64) (bytes int64, err error) {
	for i := range s.sides {
		side := &s.sides[i]
		side.kept = side.ranks
		if side.ranks > 2*keep {
			side.kept = keep + (side.ranks-keep)%side.multiple
		}
	}
	size := s.along.Times(s.sides[0].kept + 1 + s.sides[1].kept).Plus(s.across.Times(s.board.Width()))
	board, _ := chess.NewBoard(size.Rows, size.Columns)
	if !board.Searchable() {
		return 0, budget.ErrUnproved
	}
	bytes = search.Bytes(s.piece, board)
	if err := cmp.Or(s.meter.Spend(search.Probes(s.piece, board)), s.meter.Hold(bytes)); err != nil {
		return 0, err
	}
	s.shortStart = s.start.Plus(s.along.Times(s.sides[0].kept - s.sides[0].ranks))
	s.short = search.New(s.piece, board, s.shortStart)
	return bytes, s.short.ExtendUntil((*search.Search).Complete, budget.Unlimited(s.meter.Checkpoint))
}

// findPeriod reports whether a side that has been shortened repeats from its middle.
func (s *Strip) findPeriod(side *side, keep int64) bool {
	side.fold, side.period, side.rise = keep/2, 1, 0
	if side.kept == side.ranks {
		return true
	}
	for ; side.fold+2*side.period+s.reach <= side.kept; side.period++ {
		if s.repeats(side) {
			return true
		}
	}
	return false
}

// repeats sets a side's rise, and reports whether it holds for one period and a move
// beyond each end. Then a period can be put in, and every square has the neighbours of one on the copy.
func (s *Strip) repeats(side *side) bool {
	side.rise = 0
	edge := s.shortStart.Plus(s.across.Times(-s.board.Room(s.start, s.across.Times(-1))))
	for rank := side.fold - s.reach; rank < side.fold+side.period+s.reach; rank++ {
		for file := range s.board.Width() {
			x := edge.Plus(side.outward.Times(rank)).Plus(s.across.Times(file))
			near, far := s.short.Distance(x), s.short.Distance(x.Plus(side.outward.Times(side.period)))
			if side.rise == 0 && near < far && far != chess.NoRoute {
				side.rise = int64(far - near)
			}
			if far != near.Plus(side.rise) || near != chess.NoRoute && side.rise == 0 {
				return false
			}
		}
	}
	return true
}

func (s *side) fitsPeriod() bool { return (s.ranks-s.kept)%s.period == 0 }

// allowPeriod makes the next copy leave out whole periods.
func (s *side) allowPeriod() {
	for step := s.multiple; s.multiple%s.period != 0; {
		s.multiple += step
	}
}

// To returns the distance to a square of the board.
func (s *Strip) To(target chess.Square) (chess.Distance, error) {
	d := s.start.To(target)
	side := &s.sides[0]
	if dot(d, s.along) > 0 {
		side = &s.sides[1]
	}
	periods := min(side.ranks-side.kept, max(dot(d, side.outward)-side.fold, 0)) / side.period
	near := s.short.Distance(s.shortStart.Plus(d.Minus(side.outward.Times(periods * side.period))))
	if high, low := chess.Multiply(periods, side.rise); high != 0 || int64(low) < 0 {
		return max(near, chess.TooFar), nil
	}
	return near.Plus(periods * side.rise), s.meter.Spend(1)
}
