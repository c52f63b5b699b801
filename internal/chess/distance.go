package chess

import (
	"math"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A Distance is the fewest moves between two squares. The two values beyond
// int64 compare as they should, so the better of two ways is their minimum.
type Distance uint64

// The distances that are not a number of moves.
const (
	TooFar  Distance = 1 << 63 // or more: there is a way, but int64 cannot count its moves
	NoRoute Distance = math.MaxUint64
)

// ErrOverflow is the error of a distance that does not fit int64.
var ErrOverflow = fault.New(fault.Overflow, "target", "it can be reached, but in more moves than int64 holds")

// DistanceOf returns the distance that a formula's two results stand for.
func DistanceOf(moves int64, reachable bool) Distance {
	if !reachable {
		return NoRoute
	}
	return Distance(moves)
}

// Plus returns d with more moves, which must not be negative.
func (d Distance) Plus(moves int64) Distance {
	if d >= TooFar {
		return d
	}
	return min(d+Distance(moves), TooFar)
}

// Then returns the distance of d followed by another.
func (d Distance) Then(other Distance) Distance {
	if other >= TooFar {
		return max(d, other)
	}
	return d.Plus(int64(other))
}

// Answer returns the answer to a query whose squares are d apart.
func (d Distance) Answer() (Answer, *fault.Error) {
	switch {
	case d < TooFar:
		return Answer{Reachable, int64(d)}, nil
	case d == NoRoute:
		return Answer{Outcome: Unreachable}, nil
	default:
		return Answer{}, ErrOverflow
	}
}
