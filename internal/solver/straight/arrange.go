package straight

import (
	"cmp"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A Count is a move, and how many times a route plays it.
type Count struct {
	Offset chess.Offset
	Times  int64
}

// Arrange returns a route with as many moves as counts, and the same sum d, for
// a board with nothing in the way. It has at most longestPattern more steps than
// counts has entries. It changes counts.
func Arrange(piece *chess.Piece, d chess.Offset, counts []Count) []chess.Run {
	counts = tradeForMidpoints(piece, counts)
	tradeSlides(piece, d, counts)

	runs := make([]chess.Run, 0, len(counts)+1)
	var at chess.Offset
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(b.Times, a.Times) })
	if len(counts) > 1 && counts[1].Times > 1 {
		runs = append(runs, interleave(&counts[0], &counts[1]))
		at = runs[0].Shift().Times(runs[0].Times)
	}
	counts = slices.DeleteFunc(counts, func(c Count) bool { return c.Times == 0 })
	for len(counts) > 0 {
		end := func(c Count) chess.Offset { return at.Plus(c.Offset.Times(c.Times)) }
		next := slices.MinFunc(counts, func(a, b Count) int { return cmp.Compare(Stray(d, end(a)), Stray(d, end(b))) })
		runs, at = append(runs, chess.Repeat(next.Times, next.Offset)), end(next)
		i := slices.Index(counts, next)
		counts = slices.Delete(counts, i, i+1)
	}
	return runs
}

// tradeForMidpoints replaces two moves by twice the move midway between them, as
// long as the piece has one. Each trade uses up an entry, so their number never grows.
func tradeForMidpoints(piece *chess.Piece, counts []Count) []Count {
	counts = slices.DeleteFunc(counts, func(c Count) bool { return c.Times == 0 })
	for i := range counts {
		for j := range i {
			a, b := &counts[i], &counts[j]
			sum := a.Offset.Plus(b.Offset)
			middle := chess.Offset{Rows: sum.Rows / 2, Columns: sum.Columns / 2}
			if a.Offset == b.Offset || middle.Times(2) != sum || max(a.Offset.Reach(), b.Offset.Reach()) > chess.MaxCoordinate || !piece.Covers(middle) {
				continue
			}
			times := min(a.Times, b.Times)
			a.Times -= times
			b.Times -= times
			return tradeForMidpoints(piece, add(counts, middle, 2*times))
		}
	}
	return counts
}

func add(counts []Count, move chess.Offset, times int64) []Count {
	i := slices.IndexFunc(counts, func(c Count) bool { return c.Offset == move })
	if i < 0 {
		return append(counts, Count{move, times})
	}
	counts[i].Times += times
	return counts
}

// tradeSlides replaces a route of two moves by two slides that stray less.
func tradeSlides(piece *chess.Piece, d chess.Offset, counts []Count) {
	if len(counts) != 2 || counts[0].Times+counts[1].Times != 2 {
		return
	}
	if slides, found := TwoSlides(piece, d); found && Stray(d, slides[0].Offset) < Stray(d, counts[0].Offset) {
		counts[0].Offset, counts[1].Offset = slides[0].Offset, slides[1].Offset
	}
}

// longestPattern bounds the steps of a leg that mixes two moves.
const longestPattern = 8

// interleave takes from two counts, of which often is the larger, the repeated pattern that leaves least of them.
func interleave(often, seldom *Count) chess.Run {
	var p, q, times int64
	left := int64(math.MaxInt64)
	for length := int64(2); length <= longestPattern && left > 0; length++ {
		for few := int64(1); few <= length/2; few++ {
			n := min(often.Times/(length-few), seldom.Times/few)
			if rest := often.Times + seldom.Times - n*length; rest < left {
				p, q, times, left = length-few, few, n, rest
			}
		}
	}
	often.Times -= p * times
	seldom.Times -= q * times

	// The seldom move falls where its share, rounded to the nearest, goes up.
	pattern := slices.Repeat([]chess.Offset{often.Offset}, int(p+q))
	for k := range q {
		pattern[(2*k+1)*(p+q)/(2*q)] = seldom.Offset
	}
	return chess.Repeat(times, pattern...)
}
