// Package lattice gives exact distances for any piece on the infinite board,
// in constant time, from a table that it proves right as it builds it.
//
// Moves commute, so a route is only a count for each leap and a length for each
// line that is ridden, and no line is worth riding twice. For each set of lines
// a layer counts the leaps that are needed when those lines are free, and the
// distance is the least sum of lines and leaps. docs/correctness.md gives the
// whole argument.
package lattice

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A Table gives one piece's distances. It is safe for concurrent use.
type Table struct {
	layers []*layer // by the number of lines ridden
	bytes  int64
}

// A Budget bounds the work of Compile.
type Budget struct {
	Probes int64 // times that one leap is tried from one square
	Bytes  int64 // of the finished table
}

// Errors of Compile.
var (
	ErrOverBudget  = errors.New("the table cannot be proved within the budget")
	ErrOneWayRider = errors.New("a rider goes one way only")
)

// ErrOverflow is the error of a distance that does not fit int64.
var ErrOverflow = fault.New(fault.Overflow, "target", "it can be reached, but in more moves than int64 holds")

// Compile builds and proves the table of a piece. It calls checkpoint every so often, and stops with its error.
func Compile(piece *chess.Piece, budget Budget, checkpoint func() error) (*Table, error) {
	leaps, lines, err := leapsAndLines(piece)
	if err != nil {
		return nil, err
	}
	tracker := &budgetTracker{checkpoint: checkpoint, left: budget}

	// Breadth first over the lattices that lines span, so that each is met with the fewest.
	layers := []*layer{{leaps: leaps, symmetric: symmetric(leaps)}}
	seen := map[span]bool{{}: true}
	for i := 0; i < len(layers); i++ {
		parent := layers[i]
		if err := parent.build(tracker); err != nil {
			return nil, err
		}
		for _, line := range lines {
			if wider := parent.span.with(line); !seen[wider] {
				seen[wider] = true
				layers = append(layers, &layer{leaps: leaps, span: wider, rides: parent.rides + 1, parent: parent, line: line})
				tracker.left.Bytes -= layerBytes
			}
		}
		if err := tracker.spend(int64(len(lines))); err != nil {
			return nil, err
		}
	}
	return &Table{layers, budget.Bytes - tracker.left.Bytes + layerBytes + 16*int64(len(leaps))}, nil
}

// layerBytes is a generous size for a layer without its grid.
const layerBytes = 1024

// leapsAndLines sorts a piece's moves. On an empty board, a limited rider is a union of leaps.
func leapsAndLines(piece *chess.Piece) (leaps, lines []chess.Offset, err error) {
	seen := map[chess.Offset]bool{}
	for _, m := range piece.Moves() {
		if m.Range != chess.Unlimited {
			for n := range m.Range {
				if leap := m.Leap.Times(n + 1); !seen[leap] {
					seen[leap] = true
					leaps = append(leaps, leap)
				}
			}
			continue
		}
		back := m.Leap.Times(-1)
		if !slices.ContainsFunc(piece.Moves(), func(o chess.Move) bool { return o.Leap == back && o.Range == chess.Unlimited }) {
			return nil, nil, ErrOneWayRider
		}
		if !slices.Contains(lines, back) {
			lines = append(lines, m.Leap)
		}
	}
	// A route rides the first lines that span its lattice. Short ones go first,
	// because their slides stray least from the straight way.
	slices.SortStableFunc(lines, func(a, b chess.Offset) int { return cmp.Compare(a.Reach(), b.Reach()) })
	return leaps, lines, nil
}

// symmetric reports whether every reflection of a leap is a leap.
func symmetric(leaps []chess.Offset) bool {
	reflections := map[chess.Offset]bool{}
	for _, leap := range leaps {
		for _, d := range leap.Reflections() {
			reflections[d] = true
		}
	}
	return len(leaps) > 0 && len(reflections) == len(leaps)
}

// Bytes returns the memory that t holds.
func (t *Table) Bytes() int64 { return t.bytes }

// Distance answers the query whose offset is d.
func (t *Table) Distance(d chess.Offset) (chess.Answer, *fault.Error) {
	switch moves := t.fewestMoves(d); {
	case moves == noRoute:
		return chess.Answer{Outcome: chess.Unreachable}, nil
	case moves > math.MaxInt64:
		return chess.Answer{}, ErrOverflow
	default:
		return chess.Answer{Outcome: chess.Reachable, Moves: int64(moves)}, nil
	}
}

// fewestMoves returns the least sum of lines and leaps, or noRoute.
func (t *Table) fewestMoves(d chess.Offset) uint64 {
	moves := noRoute
	for _, l := range t.layers {
		if l.rides >= moves {
			break
		}
		if leaps := l.cost(d); leaps < moves-l.rides {
			moves = leaps + l.rides
		}
	}
	return moves
}

// A budgetTracker ends a compilation that is over budget, or no longer wanted.
type budgetTracker struct {
	checkpoint func() error
	left       Budget
}

func (m *budgetTracker) spend(probes int64) error {
	const checkShift = 16
	before := m.left.Probes
	m.left.Probes -= probes
	if m.left.Probes < 0 || m.left.Bytes < 0 {
		return ErrOverBudget
	}
	if before>>checkShift != m.left.Probes>>checkShift {
		return m.checkpoint()
	}
	return nil
}
