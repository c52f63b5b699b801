package astar

import (
	"math"
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
	"github.com/knightly/knightly/internal/solver/search"
)

// A searcher is the working memory of Find, and the query in hand.
type searcher struct {
	// A square that this query has reached in g moves has the mark top - g. A blocked one that it has met has
	// top, so that it is not tried again. Each query raises top by more than the area, which outdates all the marks.
	marks []uint32
	top   uint32

	// stacks[i] has the nodes to look at when the key has risen by i.
	stacks [3][]node
	key    int32

	Finder
	amongMen     *chess.Question // is the query if it has men, and otherwise nil
	estimate     search.Estimate
	targetIndex  int   // is as for Board.Index
	targetMark   int   // is the index of its mark
	targetColumn int32 // counts from 0
}

// A node is a square that has been reached, as its offset to the target.
type node struct{ rows, columns, moves, key int32 }

const nodeBytes = 16

var spareSearchers scratch.Pool[searcher]

// start returns a searcher that has only q's start, whose key is given. release must follow.
func (f *Finder) start(q *chess.Question, estimate search.Estimate, key int32) *searcher {
	area := int(q.Board.Rows()) * f.stride
	s := spareSearchers.Get(area)
	s.marks = scratch.Fit(s.marks, area)
	if s.top >= math.MaxUint32-uint32(area) {
		clear(s.marks[:cap(s.marks)])
		s.top = 0
	}
	s.top += uint32(area) + 1
	s.Finder, s.estimate, s.key = *f, estimate, key
	s.targetIndex, s.targetMark, s.targetColumn = q.Board.Index(q.To), f.markIndex(q.To), int32(q.To.Column-1)

	if q.Board.HasMen() {
		s.amongMen = q
	}
	d := q.From.To(q.To)
	s.marks[f.markIndex(q.From)] = s.top
	s.push(node{int32(d.Rows), int32(d.Columns), 0, key})
	return s
}

// release puts s back in its pool, where it must keep no board or piece alive.
func (s *searcher) release() {
	s.Finder, s.estimate, s.amongMen = Finder{}, nil, nil
	for i := range s.stacks {
		s.stacks[i] = s.stacks[i][:0]
	}
	spareSearchers.Put(len(s.marks), s)
}

func (s *searcher) waiting() int {
	return len(s.stacks[0]) + len(s.stacks[1]) + len(s.stacks[2])
}

// run goes on until it takes the target, or has taken every square whose key is at most the given one.
func (s *searcher) run(lastKey int32, meter *budget.Meter) (isFound bool, err error) {
	const nodeProbes = 8
	var heldBytes int64
	defer func() { meter.Release(heldBytes) }()
	for !isFound && s.key <= lastKey && s.waiting() > 0 {
		if bytes := nodeBytes * int64(s.waiting()); bytes > heldBytes {
			if err := meter.Hold(bytes); err != nil {
				return false, err
			}
			heldBytes += bytes // It doubles, as a stack does when it grows.
		}
		var nodes int64
		nodes, isFound = s.takeNodes()
		if err := meter.Spend(nodes * (nodeProbes + int64(len(s.steps)))); err != nil {
			return false, err
		}
	}
	return isFound, nil
}

// takeNodes moves on from the next few nodes of the key, and returns how
// many. It stops at the target, and goes on to the next key if it runs out.
func (s *searcher) takeNodes() (nodes int64, isFound bool) {
	const nodesBetweenChecks = 256
	stack := &s.stacks[0]
	for ; nodes < nodesBetweenChecks; nodes++ {
		top := len(*stack) - 1
		if top < 0 {
			s.stacks[0], s.stacks[1], s.stacks[2] = s.stacks[1], s.stacks[2], s.stacks[0]
			s.key++
			break
		}
		n := (*stack)[top]
		*stack = (*stack)[:top]
		index := s.targetMark - int(n.rows)*s.stride - int(n.columns)
		switch {
		case s.marks[index] != s.top-uint32(n.moves): // A shorter way to it has been found since.
		case n.key > s.key:
			s.push(n)
		case index == s.targetMark:
			return nodes, true
		default:
			s.moveFrom(n, index)
			if len(*stack) > top+1 {
				preferNearest((*stack)[top:])
			}
		}
	}
	return nodes, false
}

// push puts a node on its key's stack. One whose key is beyond the last stack is pushed again when that is taken.
func (s *searcher) push(n node) {
	// Branches are quicker here than an index, for which later loads would have to wait.
	switch n.key - s.key {
	case 0:
		s.stacks[0] = append(s.stacks[0], n)
	case 1:
		s.stacks[1] = append(s.stacks[1], n)
	default:
		s.stacks[2] = append(s.stacks[2], n)
	}
}

// moveFrom marks and pushes each square to which a move from a node is the shortest way so far.
func (s *searcher) moveFrom(from node, index int) {
	marks, mark := s.marks, s.top-uint32(from.moves)-1
	origin := s.targetIndex - int(from.rows)*s.columns - int(from.columns)
	for shorter := improvingLeaps(marks, s.steps, index, mark); shorter != 0; shorter &= shorter - 1 {
		i := bits.TrailingZeros64(shorter)
		l, to := &s.leaps[i], index+s.steps[i]
		rows, columns := from.rows-l.rows, from.columns-l.columns
		switch isOffBoard := uint(s.targetColumn-columns) >= uint(s.columns); {
		case isOffBoard:
		case s.isBlocked(origin + l.end):
			marks[to] = s.top
		case l.path != nil && !s.isPathOpen(origin, l.path):
		case s.amongMen == nil || !s.isManInTheWay(from, l):
			marks[to] = mark
			left := s.estimate(chess.Offset{Rows: int64(rows), Columns: int64(columns)})
			if left <= chess.MaxSearchSquares {
				s.push(node{rows, columns, from.moves + 1, from.moves + 1 + int32(left)})
			}
		}
	}
}

// improvingLeaps has a bit for each step that leads from an index to a lower mark than the given one.
// It compares by subtraction, since no processor could predict a branch here.
func improvingLeaps(marks []uint32, steps []int, index int, mark uint32) (leaps uint64) {
	for _, step := range slices.Backward(steps) {
		leaps <<= 1
		if to := index + step; uint(to) < uint(len(marks)) {
			leaps |= (uint64(marks[to]) - uint64(mark)) >> 63
		}
	}
	return leaps
}

func (s *searcher) isPathOpen(origin int, path []int) bool {
	for _, step := range path {
		if s.isBlocked(origin + step) {
			return false
		}
	}
	return true
}

// isManInTheWay reports whether a leap from a node passes a man, or lands on one who is not on the target.
func (s *searcher) isManInTheWay(from node, l *leap) bool {
	q := s.amongMen
	origin := q.To.Plus(chess.Offset{Rows: -int64(from.rows), Columns: -int64(from.columns)})
	if to := origin.Plus(l.move.Leap); to != q.To && q.Board.IsOccupied(to) {
		return true
	}
	return l.path != nil && q.Board.BlocksPath(origin, *l.move)
}

// preferNearest moves to the top the node that is nearest the target as the crow flies.
func preferNearest(nodes []node) {
	nearest, least := 0, int64(math.MaxInt64)
	for i, n := range nodes {
		rows, columns := int64(n.rows), int64(n.columns)
		if squared := rows*rows + columns*columns; squared < least {
			nearest, least = i, squared
		}
	}
	top := len(nodes) - 1
	nodes[nearest], nodes[top] = nodes[top], nodes[nearest]
}
