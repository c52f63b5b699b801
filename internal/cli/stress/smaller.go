package stress

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/generate"
)

// muchSmaller returns items that have fewer pieces, or that are it moved to the origin,
// mirrored, with numbers at their least, or scaled down. The smallest is first.
func muchSmaller(scope generate.Scope, it generate.Item) []generate.Item {
	items := slices.Concat(withFewerPieces(it), moved(it), scaledDown(it))
	for _, weights := range weightsFor(it) {
		items = append(items, each(it, weights, func(_, _ int64) int64 { return 0 }))
	}
	return smallerThan(scope, it, items)
}

func withFewerPieces(it generate.Item) (items []generate.Item) {
	for pieces := range it.Pieces {
		if pieces&^it.Pieces == 0 {
			items = append(items, generate.Item{Pieces: pieces, Numbers: it.Numbers})
		}
	}
	return items
}

func scaledDown(it generate.Item) (items []generate.Item) {
	for divisor := int64(2); divisor <= largest(it); divisor *= 2 {
		items = append(items, each(it, [6]int64{1, 1, 1, 1, 1, 1}, func(n, _ int64) int64 { return n / divisor }))
	}
	return items
}

// aLittleSmaller returns items in which some numbers come closer to 0 by the same step,
// the smallest first. The steps are powers of two, which find any threshold by halving,
// and three times those, since the knight's distances repeat every six squares.
func aLittleSmaller(scope generate.Scope, it generate.Item) []generate.Item {
	var items []generate.Item
	for _, weights := range weightsFor(it) {
		for power := int64(1); power <= largest(it); power *= 2 {
			for _, step := range []int64{power, 3 * power} {
				items = append(items, each(it, weights, func(n, weight int64) int64 { return max(0, n-weight*step) }))
			}
		}
	}
	return smallerThan(scope, it, items)
}

// moved returns it mirrored, and a query also moved so that it starts or ends on 0,0.
func moved(it generate.Item) []generate.Item {
	from, to := it.Squares()
	if it.IsGame() {
		rows, columns := it.Board()
		from.Column = columns + 1 - from.Column
		to.Column = columns + 1 - to.Column
		return []generate.Item{generate.Game(rows, columns, to, from)}
	}
	var origin chess.Square
	items := []generate.Item{generate.Query(it.Pieces, origin.Plus(to.To(from)), origin)}
	for _, d := range from.To(to).Reflections() {
		items = append(items, generate.Query(it.Pieces, origin, origin.Plus(d)))
	}
	return items
}

// weightsFor returns the ways to choose numbers that change together:
// any of them alike, or a target along a knight's line.
func weightsFor(it generate.Item) [][6]int64 {
	all, numbers := [][6]int64{{2: 2, 3: 1}, {2: 1, 3: 2}}, 4
	if it.IsGame() {
		all, numbers = nil, 6
	}
	for choice := int64(1); choice < 1<<numbers; choice++ {
		var weights [6]int64
		for i := range numbers {
			weights[i] = choice >> i & 1
		}
		all = append(all, weights)
	}
	return all
}

// each changes the size of each number that has a weight, and keeps its sign. A game's numbers stay at least 1.
func each(it generate.Item, weights [6]int64, change func(size, weight int64) int64) generate.Item {
	for i, n := range it.Numbers {
		switch size := change(chess.Abs(n), weights[i]); {
		case weights[i] == 0:
		case it.IsGame():
			it.Numbers[i] = max(1, size)
		case n < 0:
			it.Numbers[i] = -size
		default:
			it.Numbers[i] = size
		}
	}
	return it
}

func largest(it generate.Item) int64 {
	return max(slices.Max(it.Numbers[:]), -slices.Min(it.Numbers[:]))
}

func smallerThan(scope generate.Scope, it generate.Item, items []generate.Item) []generate.Item {
	items = scope.Sorted(items)
	smaller, _ := slices.BinarySearchFunc(items, it, generate.Compare)
	return items[:smaller]
}
