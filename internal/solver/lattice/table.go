// Package lattice gives exact distances for any piece on the infinite board,
// in constant time, from a table that it proves right as it builds it.
//
// Moves commute, so a route is only a count for each leap and a length for each
// line or ray that is ridden, and none is worth riding twice. For each set of
// those a layer counts the leaps that are needed when they are free, and the
// distance is the least sum of rides and leaps. docs/correctness.md outlines the
// argument, and prove.go has the whole of it.
package lattice

import (
	"cmp"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A Table gives one piece's distances. It is safe for concurrent use.
type Table struct {
	piece  *chess.Piece
	layers []*layer // by the number of rides
	bytes  int64
}

// layerBytes is a generous size for a layer without its grid.
const layerBytes = 1024

// Compile builds and proves the table of a piece. It fails if meter does, or with
// budget.ErrUnproved if the piece has more rays than a grid can number.
func Compile(piece *chess.Piece, meter *budget.Meter) (*Table, error) {
	leaps, lines, rays := sortMoves(piece)
	if len(rays) > math.MaxUint8 {
		return nil, budget.ErrUnproved
	}
	heldBefore := meter.Used().Bytes

	// Breadth first over what is free, so that each lattice is met with the fewest lines.
	layers := []*layer{{leaps: leaps, symmetric: symmetric(leaps)}}
	seen := map[span]bool{{}: true}
	for i := 0; i < len(layers); i++ {
		l := layers[i]
		if err := l.build(meter); err != nil {
			return nil, err
		}
		wider := append(l.withEachLine(lines, seen), l.withEachRay(rays)...)
		layers = append(layers, wider...)
		if err := cmp.Or(meter.Hold(layerBytes*int64(len(wider))), meter.Spend(int64(len(lines)+len(rays)))); err != nil {
			return nil, err
		}
	}
	bytes := meter.Used().Bytes - heldBefore + layerBytes + 16*int64(len(leaps)) + piece.Bytes()
	return &Table{piece, layers, bytes}, nil
}

// withEachLine returns the unseen layers that ride one more line than l. Lines come before any ray.
func (l *layer) withEachLine(lines []chess.Offset, seen map[span]bool) (wider []*layer) {
	if len(l.rays) > 0 {
		return nil
	}
	for _, line := range lines {
		if s := l.span.with(line); !seen[s] {
			seen[s] = true
			wider = append(wider, &layer{leaps: l.leaps, span: s, rides: l.rides + 1, parent: l, line: line})
		}
	}
	return wider
}

// withEachRay returns the layers that ride one more ray than l, later in the list than any of its own.
// A ray that l covers for nothing would add a ride and save no leap.
func (l *layer) withEachRay(rays []chess.Offset) (wider []*layer) {
	if len(l.rays) > 0 {
		rays = rays[slices.Index(rays, l.rays[len(l.rays)-1])+1:]
	}
	for _, ray := range rays {
		if l.cost(ray) > 0 {
			wider = append(wider, &layer{
				leaps: l.leaps, span: l.span, rays: append(slices.Clip(l.rays), ray),
				rides: l.rides + 1, parent: l.parent, line: l.line,
			})
		}
	}
	return wider
}

// sortMoves returns a piece's leaps, the lines that it rides both ways, and the
// rays that it rides one way. On an empty board, a limited rider is a union of leaps.
func sortMoves(piece *chess.Piece) (leaps, lines, rays []chess.Offset) {
	for _, m := range piece.Moves() {
		back := m.Leap.Times(-1)
		switch {
		case m.Range != chess.Unlimited, slices.Contains(lines, back):
		case slices.ContainsFunc(piece.Moves(), func(o chess.Move) bool { return o.Leap == back && o.Range == chess.Unlimited }):
			lines = append(lines, m.Leap)
		default:
			rays = append(rays, m.Leap)
		}
	}
	// A route rides the first lines that span its lattice. Short ones go first,
	// because their slides stray least from the straight way.
	slices.SortStableFunc(lines, func(a, b chess.Offset) int { return cmp.Compare(a.Reach(), b.Reach()) })
	return piece.Leaps(), lines, rays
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

// Distance returns the fewest moves that cover d.
func (t *Table) Distance(d chess.Offset) chess.Distance { return chess.Distance(t.fewestMoves(d)) }

// fewestMoves returns the least sum of rides and leaps, or noRoute.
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

// Axes returns the two leaps that make most of a far route in the direction of
// d, which must be in reach of a piece that rides nothing. No leap goes beyond
// the line through them, and u.Cross(v) is positive. If all the leaps lie on one
// line, u is a stand-in from outside it.
func (t *Table) Axes(d chess.Offset) (u, v chess.Offset) {
	l := t.layers[0]
	c, _ := l.split(d)
	if !l.symmetric {
		return c.u, c.v
	}
	u, v = d.Unfold(c.u), d.Unfold(c.v)
	if u.Cross(v) < 0 {
		return v, u
	}
	return u, v
}
