// Package sparse answers queries on a board that is too large to search whole, the
// infinite one included, wherever one of its methods proves the answer.
package sparse

import (
	"cmp"
	"errors"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Solver answers for one piece, within one budget.
type Solver struct {
	// Table has the piece's distances on the infinite board, and Free gives them. Both are nil if they are not known.
	Table *lattice.Table
	Free  search.Estimate
	Meter *budget.Meter
}

// nearProbes is enough for a search to step round a few blocked squares.
const nearProbes = 2000

// Solve answers q, or gives up. The error is then that of the last method to exceed
// the budget, or budget.ErrUnproved if a larger budget would help none of them.
func (s Solver) Solve(q *chess.Question, withRoute bool) (search.Found, error) {
	q = q.WithEndsVacated()
	if q.Board.IsOccupied(q.To) {
		return s.ontoMan(q, withRoute)
	}
	return s.amongBlocked(q, withRoute)
}

// amongBlocked is Solve for a query that has no man on either end, so that men are as good as walls.
func (s Solver) amongBlocked(q *chess.Question, withRoute bool) (found search.Found, err error) {
	left := s.Meter.Left()
	failure := budget.ErrUnproved
	methods := []struct {
		solve  func(q *chess.Question, withRoute bool) (search.Found, error)
		probes int64
	}{
		{s.byShortCopy, left / 4},
		{s.byEmptyBoard, left / 2},
		{s.byEmptyBoardBackwards, left / 4},
		{s.byInfiniteBoard, left / 2},
		{s.byShortRace, nearProbes},
		{s.byShrinking, left * 3 / 4},
		{s.byRace, left},
	}
	if q.Board.Empty() {
		methods[0], methods[1] = methods[1], methods[0] // The second then needs no search, or makes the same one.
	}
	for _, method := range methods {
		err = s.Meter.Try(method.probes, func() error {
			found, err = method.solve(q, withRoute)
			return err
		})
		if !budget.GaveUp(err) {
			return found, err
		}
		if errors.Is(err, budget.ErrExceeded) {
			failure = err
		}
	}
	return search.Found{}, failure
}

// byEmptyBoard answers if it finds an open route that is as short as on the same board with nothing blocked.
func (s Solver) byEmptyBoard(q *chess.Question, withRoute bool) (search.Found, error) {
	if !q.Board.Bounded() {
		return search.Found{}, budget.ErrUnproved
	}
	field, err := empty.New(q.Piece, q.Board, q.From, s.Free, s.Meter)
	if err != nil {
		return search.Found{}, err
	}
	found, err := field.Find(q.To, withRoute || !q.Board.Empty())
	if !q.Board.Empty() && (errors.Is(err, chess.ErrRouteTooLong) || found.Distance == chess.TooFar) {
		return search.Found{}, budget.ErrUnproved
	}
	return found, err
}

// byEmptyBoardBackwards has its choices at the start, where byEmptyBoard has used them up.
func (s Solver) byEmptyBoardBackwards(q *chess.Question, withRoute bool) (search.Found, error) {
	// Of several moves that cover a step, the one that was found open must be the one that a route names.
	if q.Board.Empty() || q.Piece.Reversed() != q.Piece || q.Piece.Set() == 0 {
		return search.Found{}, budget.ErrUnproved
	}
	backwards := *q
	backwards.From, backwards.To = q.To, q.From
	found, err := s.byEmptyBoard(&backwards, withRoute)
	slices.Reverse(found.Runs)
	for _, run := range found.Runs {
		slices.Reverse(run.Offsets)
		for i, step := range run.Offsets {
			run.Offsets[i] = step.Times(-1)
		}
	}
	return found, err
}

// byInfiniteBoard answers if a shortest route on the infinite empty board is open.
func (s Solver) byInfiniteBoard(q *chess.Question, _ bool) (search.Found, error) {
	if s.Table == nil {
		return search.Found{}, budget.ErrUnproved
	}
	distance := s.Free(q.From.To(q.To))
	switch distance {
	case 0, chess.NoRoute:
		return search.Found{Distance: distance}, nil
	case chess.TooFar:
		return search.Found{}, budget.ErrUnproved
	}
	for runs := range s.Table.Routes(q.From.To(q.To)) {
		if err := s.checkOpen(q, runs); !errors.Is(err, budget.ErrUnproved) {
			return search.Found{Distance: distance, Runs: runs}, err
		}
		if !q.Piece.Rides() {
			break // the other routes stray, and shrinking finds one that does not
		}
	}
	return search.Found{}, budget.ErrUnproved
}

// byShortRace is byRace with the few probes that no larger budget adds to. Running out of them says
// nothing of what the query needs, since the same race is run again at the end, with all that is left.
func (s Solver) byShortRace(q *chess.Question, withRoute bool) (search.Found, error) {
	found, err := s.byRace(q, withRoute)
	if errors.Is(err, budget.ErrOutOfProbes) {
		return search.Found{}, budget.ErrUnproved
	}
	return found, err
}

func (s Solver) byRace(q *chess.Question, withRoute bool) (search.Found, error) {
	return search.Race{Estimate: s.Estimate(q.Piece), WithRoute: withRoute}.Run(q, s.Meter)
}

// Estimate returns the best estimate that s has for its piece.
func (s Solver) Estimate(piece *chess.Piece) search.Estimate {
	if s.Free == nil {
		return search.Rough(piece)
	}
	return s.Free
}

// checkOpen fails with budget.ErrUnproved if anything is in a route's way.
func (s Solver) checkOpen(q *chess.Question, runs []chess.Run) error {
	squares, err := s.obstacles(q, runs)
	if len(squares) > 0 {
		return cmp.Or(err, budget.ErrUnproved)
	}
	return err
}

// obstacles returns the blocked squares in a route's way, and where each of its steps first leaves the board.
func (s Solver) obstacles(q *chess.Question, runs []chess.Run) (squares []chess.Square, err error) {
	at := q.From
	for _, run := range runs {
		if run.Times == 0 {
			continue
		}
		end, fits := run.End(at)
		if !fits {
			return nil, budget.ErrUnproved
		}
		for _, step := range run.Offsets {
			at = at.Plus(step)
			m := q.Piece.MoveFor(step, run.Leap)
			sweep := chess.Sweep{Landing: at, Shift: run.Shift(), Times: run.Times, Leap: m.Leap, Leaps: m.Leaps(step), Path: m.Path}
			if err := s.Meter.Spend(int64(len(q.Piece.Moves())) + q.Board.SweepProbes(sweep)); err != nil {
				return nil, err
			}
			squares = appendObstacles(squares, q.Board, sweep)
		}
		at = end
	}
	return squares, nil
}

func appendObstacles(squares []chess.Square, board chess.Board, sweep chess.Sweep) []chess.Square {
	if !board.Contains(sweep.Landing) {
		return append(squares, sweep.Landing)
	}
	if room := board.Room(sweep.Landing, sweep.Shift); room < sweep.Times-1 {
		return append(squares, sweep.Landing.Plus(sweep.Shift.Times(room+1)))
	}
	for x := range board.BlockedIn(sweep) {
		squares = append(squares, x)
	}
	return squares
}
