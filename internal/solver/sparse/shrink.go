package sparse

import (
	"slices"
	"sort"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// A shrinker solves a leaper's query on the infinite board by narrowing the empty bands between
// the start and the target, searching what is left, and putting back the moves that were taken out.
// Its squares are counted from the start.
//
// Let (u, v) be the axes, A their area, and M the largest coefficient of a leap. A route's length is the sum of the
// offset's coefficients plus its waste λ. A leap a·u + b·v with no waste has a, b ≥ 0. Let κ be the most of a
// coefficient that any other leap covers for each unit of waste. Those leaps then cover at most λκ of either
// coefficient, forwards and back together.
//
// Let a band of G ≥ λκ + A + 4M + 3 values of the coefficient of u, between the start and the target, hold no
// obstacle. Widening it by one adds exactly one to the distance:
//
//   - It adds at most one. The route goes back by at most λκ, so it has a square in the band with the near side all
//     behind it and the far side all ahead. Put in a u there.
//   - It adds at least one. A better route on the wider board wastes less than λ, so it crosses the band with A or
//     more leaps that waste nothing and have a > 0. The offsets fall into A classes modulo u and v, so some of those
//     leaps add up to i·u + j·v with i ≥ 1, and they number i + j. Replace them by i − 1 times u and j times v. The
//     route stays within the band while it plays those, and now fits the narrower board with the same waste.
//
// So every such band is narrowed to G, on both axes. If the search then finds a λ that needs a larger G, it is run
// again with that. If it finds no way, the wide board has none either, provided that the piece can undo each axis
// that was narrowed, or has no negative coefficient. Otherwise nothing is concluded.
//
// A blocked square also stops the lame leaps that start near it. So for such a piece the bands and the search's box
// keep further from each obstacle, by as much as a path can span, and the argument holds for the widened obstacles.
type shrinker struct {
	Solver
	axes
	piece  *chess.Piece
	start  chess.Square
	target point
	gap    int64 // the width to which bands are narrowed
	margin int64 // between a band and the obstacles beside it
}

// A point is a square, with its coefficients rounded down.
type point struct {
	offset chess.Offset
	along  [2]int64
}

// A band is a range of one coefficient that no obstacle has.
type band struct {
	low     int64 // the last coefficient before it
	removed int64 // from this band
	before  int64 // removed from the bands before it
}

func (s Solver) newShrinker(q *chess.Question) *shrinker {
	k := &shrinker{Solver: s, piece: q.Piece, start: q.From}
	k.target.offset = q.From.To(q.To)
	k.u, k.v = s.Table.Axes(k.target.offset)
	k.target.along, _ = k.floor(k.target.offset) // they are at most the distance
	k.gap, k.margin = k.gapFor(k.piece.Leaps(), chess.Offset{}, 0), k.pathMargin(k.piece)
	return k
}

// solveAmong widens the gap until it is wide enough for the route that it finds.
func (k *shrinker) solveAmong(obstacles []chess.Square) (search.Found, error) {
	const probesPerObstacle = 64
	for {
		if err := k.Meter.Spend(probesPerObstacle * int64(len(obstacles))); err != nil {
			return search.Found{}, err
		}
		points := k.pointsOf(obstacles)
		bands := [2][]band{k.bands(points, 0), k.bands(points, 1)}
		short, err := k.searchShrunk(points, bands)
		switch {
		case err != nil, len(bands[0])+len(bands[1]) == 0:
			return short, err
		case short.Distance == chess.NoRoute && k.keepsReach(bands):
			return short, nil
		case short.Distance == chess.NoRoute:
			return search.Found{}, budget.ErrUnproved
		}
		needed := k.gapFor(k.piece.Leaps(), k.shrink(k.target, bands), int64(short.Distance))
		if needed <= k.gap {
			return k.stretch(short, bands)
		}
		k.gap = needed
	}
}

// pointsOf leaves out the obstacles that lie far beyond either end, which no route within the budget gets to.
func (k *shrinker) pointsOf(obstacles []chess.Square) []point {
	beyond := k.gap + 1<<20
	var points []point
	for _, x := range obstacles {
		along, fits := k.floor(k.start.To(x))
		if fits && min(along[0], along[1]) >= -beyond && max(along[0]-k.target.along[0], along[1]-k.target.along[1]) <= beyond {
			points = append(points, point{k.start.To(x), along})
		}
	}
	return points
}

// bands returns those that are wider than the gap, between the start and the target on one axis.
func (k *shrinker) bands(points []point, axis int) []band {
	places := []int64{0, k.target.along[axis]}
	for _, p := range points {
		places = append(places, min(max(p.along[axis], 0), k.target.along[axis]))
	}
	slices.Sort(places)
	var bands []band
	var before int64
	for i, high := range places[1:] {
		if removed := high - places[i] - 1 - 2*k.margin - k.gap; removed > 0 {
			bands = append(bands, band{places[i] + k.margin, removed, before})
			before += removed
		}
	}
	return bands
}

// shrink returns where a point lies once the bands are narrowed. That is small, so it is right even if its terms wrap.
func (k *shrinker) shrink(p point, bands [2][]band) chess.Offset {
	for axis, bands := range bands {
		if passed := sort.Search(len(bands), func(i int) bool { return bands[i].low >= p.along[axis] }); passed > 0 {
			p.offset = p.offset.Minus(k.leap(axis).Times(bands[passed-1].before + bands[passed-1].removed))
		}
	}
	return p.offset
}

func (k *shrinker) searchShrunk(points []point, bands [2][]band) (found search.Found, err error) {
	var start chess.Square
	target := start.Plus(k.shrink(k.target, bands))
	blocked := make([]chess.Square, len(points))
	for i, p := range points {
		blocked[i] = start.Plus(k.shrink(p, bands))
	}
	ends := include(chess.Window{Corner: start, Rows: 1, Columns: 1}, target)
	box, fits := cropOf(boxAround(k.piece, ends, slices.Values(blocked)), slices.Values(blocked))
	if !fits {
		return search.Found{}, budget.ErrUnproved
	}
	q := &chess.Question{Kind: chess.Query, Piece: k.piece, Board: box.board, From: start.Plus(box.shift), To: target.Plus(box.shift)}
	err = k.Meter.Try(k.Meter.Left(), func() error {
		found, err = search.Race{Estimate: k.Free, WithRoute: true}.Run(q, k.Meter)
		return err
	})
	return found, err
}

// keepsReach reports whether narrowing the bands cannot have taken the last route away.
func (k *shrinker) keepsReach(bands [2][]band) bool {
	canUndo := func(axis int) bool { return len(bands[axis]) == 0 || k.Free(k.leap(axis).Times(-1)) != chess.NoRoute }
	return canUndo(0) && canUndo(1) || k.neverGoBack(k.piece.Leaps())
}
