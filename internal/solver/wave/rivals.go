package wave

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// Rivals are sources that share one wave, so that each square goes to the nearest, and of equals to the first.
//
// In each level the sources move in their order, and each claims the unseen squares that it reaches. That is enough,
// since every square on a shortest route from a source to one of its own squares is its own too.
//
// Only a ride needs care. It cannot stop at every square that has been seen, since
// that may be a later source's, or of the next level. It stops at a barrier instead: a square that has
// already been moved from, or that the same endless ride has already crossed. Either way, a source that is no
// further and no later has covered the rest.
type rivals struct {
	wave        *Wave
	front, next []claim // are in the order of the sources
	moved       barrier
}

// A claim is some squares of one level, and the source that they belong to.
type claim struct {
	squares      uint64
	tile, source int32
}

// A barrier is the squares past which a ride would find nothing new. At the least, those are the squares that have been
// moved from. A ride with no limit may have a barrier of its own, of all the squares that it has crossed.
type barrier struct {
	squares []uint64 // by tile
	isOwn   bool
}

// mostOwnBarriers bounds the memory for a piece that has very many rides. Most of those are long, and so cross little.
const mostOwnBarriers = 16

// RivalsBytes returns the most memory that SeekFromAll needs, beside its goals.
func RivalsBytes(g *Grid, sources int) int64 {
	const claimBytes = 20 // Its slice has room to grow.
	tileBytes := 2*claimBytes*min(sources, TileSquares/2) + 8*(1+min(len(g.rides), mostOwnBarriers))
	return Bytes(g.count) + int64(tileBytes*g.count)
}

// SeekFromAll is Seek for all the goals, in one search from several squares. It also tells
// found the index of the source that is nearest to the goal, or of equals the first.
func (goals *Goals) SeekFromAll(
	g *Grid, sources []chess.Square, maxMoves chess.Distance, meter *budget.Meter, found func(goal, source, moves int32),
) error {
	r := startRivals(g, sources)
	defer r.wave.Release()
	for moves, missing := int32(0), goals.Count; len(r.front) > 0; moves++ {
		for _, c := range r.front {
			for cell := range goals.in(Patch{c.tile, c.squares}).Cells {
				found(goals.numberOf(cell), c.source, moves)
				missing--
			}
		}
		if missing == 0 || chess.Distance(moves) == maxMoves {
			break
		}
		if err := r.step(moves == 0, meter); err != nil {
			return err
		}
	}
	return nil
}

func startRivals(g *Grid, sources []chess.Square) *rivals {
	r := &rivals{wave: Borrow(g)}
	for i, source := range sources {
		cell := g.Cell(source)
		if p := r.wave.Add(Patch{cell.Tile(), cell.Bit()}); p.Squares != 0 {
			r.front = append(r.front, claim{p.Squares, p.Tile, int32(i)})
		}
	}
	if len(g.rides) > 0 {
		r.moved.squares = make([]uint64, g.count)
	}
	for i, ride := range g.rides {
		if ride.times == chess.Unlimited && i < mostOwnBarriers {
			r.wave.barriers = append(r.wave.barriers, barrier{make([]uint64, g.count), true})
		} else {
			r.wave.barriers = append(r.wave.barriers, r.moved)
		}
	}
	return r
}

// step replaces the front with the next level.
func (r *rivals) step(isFirst bool, meter *budget.Meter) error {
	w := r.wave
	r.next = r.next[:0]
	for rest := r.front; len(rest) > 0; {
		source := rest[0].source
		w.Front, w.mayHaveTakenMen = w.Front[:0], !isFirst && w.grid.board.HasMen()
		for ; len(rest) > 0 && rest[0].source == source; rest = rest[1:] {
			w.Front = append(w.Front, Patch{rest[0].tile, rest[0].squares})
			if r.moved.squares != nil {
				r.moved.squares[rest[0].tile] |= rest[0].squares
			}
		}
		if err := w.Step(meter); err != nil {
			return err
		}
		for _, p := range w.Front {
			r.next = append(r.next, claim{p.Squares, p.Tile, source})
		}
	}
	r.front, r.next = r.next, r.front
	return nil
}

// cross returns those of some squares that are not in b. If b is a ride's own, it adds them.
func (b *barrier) cross(tile int32, squares uint64) uint64 {
	squares &^= b.squares[tile]
	if b.isOwn {
		b.squares[tile] |= squares
	}
	return squares
}
