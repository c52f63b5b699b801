package count

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A term is a kind of move, with how many times each such move is to be counted.
//
// Two of a piece's moves may allow the same slide, as the rook's and the dabbaba rider's do. What they have in
// common is again a term. So by inclusion and exclusion, some terms' weights add up to 1 for each legal move.
type term struct {
	leap   chess.Offset
	times  int64          // is the most leaps in one move
	passes []chess.Offset // has the squares that must be open for each leap, from its origin, in order
	weight int
}

// termsOf returns the terms of a piece on a searchable board.
func termsOf(piece *chess.Piece, board chess.Board, meter *budget.Meter) (terms []term, err error) {
	side := max(board.Rows(), board.Columns())
	for _, m := range piece.Moves() {
		own := term{m.Leap, min(m.Range, side/m.Leap.Reach()), slices.Collect(m.Path.Offsets(m.Leap)), 1}
		if own.times == 0 {
			continue
		}
		added := []term{own}
		for _, earlier := range terms {
			both, overlaps := overlapOf(earlier, own)
			if !overlaps {
				continue
			}
			const termBytes, passBytes = 64, 16
			bytes := int64(termBytes + passBytes*cap(both.passes))
			if err := cmp.Or(meter.Spend(bytes+int64(len(terms))), meter.Hold(bytes)); err != nil {
				return nil, err
			}
			added = append(added, both)
		}
		for _, t := range added {
			terms = addTerm(terms, t)
		}
	}
	return terms, nil
}

// addTerm joins a term with any that is like it. Most of those that many rides along one line make then cancel.
func addTerm(terms []term, t term) []term {
	i := slices.IndexFunc(terms, func(other term) bool {
		return other.leap == t.leap && other.times == t.times && slices.Equal(other.passes, t.passes)
	})
	if i < 0 {
		return append(terms, t)
	}
	terms[i].weight += t.weight
	if terms[i].weight == 0 {
		return slices.Delete(terms, i, i+1)
	}
	return terms
}

// overlapOf returns the term that takes away what a counts of the moves that b allows too, if there are any.
func overlapOf(a, b term) (both term, overlaps bool) {
	unitsA, unitsB := chess.GCD(a.leap.Rows, a.leap.Columns), chess.GCD(b.leap.Rows, b.leap.Columns)
	if a.leap.Times(unitsB) != b.leap.Times(unitsA) {
		return term{}, false
	}
	units := chess.LCM(unitsA, unitsB)
	both = term{leap: a.leap.Times(units / unitsA), times: min(a.times*unitsA, b.times*unitsB) / units, weight: -a.weight}
	if both.times == 0 {
		return term{}, false
	}
	both.passes = b.appendPasses(a.appendPasses(nil, units/unitsA), units/unitsB)
	slices.SortFunc(both.passes, func(d, e chess.Offset) int {
		return cmp.Or(cmp.Compare(d.Rows, e.Rows), cmp.Compare(d.Columns, e.Columns))
	})
	both.passes = slices.Compact(both.passes)
	return both, true
}

// appendPasses appends the squares that must be open for a move of the given leaps, but for the one where it ends.
func (t term) appendPasses(passes []chess.Offset, leaps int64) []chess.Offset {
	for i := range leaps {
		origin := t.leap.Times(i)
		if i > 0 {
			passes = append(passes, origin)
		}
		for _, d := range t.passes {
			passes = append(passes, origin.Plus(d))
		}
	}
	return passes
}
