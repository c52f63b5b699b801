package wave

import (
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// moves is a piece's moves in terms of a grid's words.
type moves struct {
	spills, lameSpills []spill
	paths              []path // has the different paths of the lame leaps
	rides              []ride

	king kingKind // A kind of king has none of the above.

	patchProbes int64 // is the work of moving one patch, but for the lengths of its rides
}

func (m *moves) movesBytes() int64 {
	const spillBytes, rideBytes, partBytes = 64, 48, 16
	const leapBytes = 24 + 4*partBytes // A leap has a slice of up to four parts.
	bytes := spillBytes*(cap(m.spills)+cap(m.lameSpills)) + (rideBytes+leapBytes)*cap(m.rides)
	for _, s := range m.spills {
		bytes += partBytes * cap(s.parts)
	}
	for _, s := range m.lameSpills {
		bytes += partBytes*cap(s.parts) + 8*cap(s.paths)
	}
	for _, passed := range m.paths {
		bytes += leapBytes * cap(passed)
	}
	return int64(bytes)
}

// A part is what a leap does to those of a tile's squares that land in one same tile.
type part struct {
	from  uint64 // the squares
	turn  int32  // how far their bits rotate
	tiles int32  // the number of the tile that they land in, less that of their own
}

func (p part) move(squares uint64) uint64 { return bits.RotateLeft64(squares&p.from, int(p.turn)) }

// A spill is the parts of several leaps that all land in the same tile.
type spill struct {
	tiles int32
	from  uint64 // the squares of all its parts
	parts []part
	paths []int // has the index of each part's path, if the leaps are lame
}

// A path is the squares that must be open for a lame leap. It has the parts of a leap to each.
type path [][]part

// A ride is a leap that can be repeated over open squares.
type ride struct {
	within part   // keeps to the tile, and has no squares if the leap is too long for that
	exits  []part // leave it
	times  int64  // is chess.Unlimited if the board is too small for the limit to matter
}

func (g *Grid) compile(piece *chess.Piece) moves {
	const overheadProbes = 8
	if king := g.kingKindOf(piece); king != noKing {
		return moves{king: king, patchProbes: overheadProbes + kingProbes}
	}
	compiled := moves{patchProbes: overheadProbes}
	for m := range movesThatFit(piece, g.board) {
		parts := g.partsOf(m.Leap)
		compiled.patchProbes += int64(len(parts)) * (1 + m.Path.Length(m.Leap))
		switch {
		case m.Path != chess.NoPath:
			path := compiled.indexOf(g.pathOf(m))
			for _, p := range parts {
				s := addToSpill(&compiled.lameSpills, p)
				s.paths = append(s.paths, path)
			}
		case m.Range > 1:
			compiled.rides = append(compiled.rides, g.rideOf(m, parts))
		default:
			for _, p := range parts {
				addToSpill(&compiled.spills, p)
			}
		}
	}
	return compiled
}

// addToSpill adds a part to the spill for its tile, and returns that.
func addToSpill(spills *[]spill, p part) *spill {
	i := slices.IndexFunc(*spills, func(s spill) bool { return s.tiles == p.tiles })
	if i < 0 {
		i = len(*spills)
		*spills = append(*spills, spill{tiles: p.tiles})
	}
	s := &(*spills)[i]
	s.from |= p.from
	s.parts = append(s.parts, p)
	return s
}

func (t *tiling) pathOf(m chess.Move) (p path) {
	for passed := range m.Path.Offsets(m.Leap) {
		p = append(p, t.partsOf(passed))
	}
	return p
}

// indexOf returns the index of a path, which it adds if it is new.
func (m *moves) indexOf(p path) int {
	i := slices.IndexFunc(m.paths, func(other path) bool { return slices.EqualFunc(p, other, slices.Equal) })
	if i < 0 {
		i = len(m.paths)
		m.paths = append(m.paths, p)
	}
	return i
}

func (g *Grid) rideOf(m chess.Move, parts []part) ride {
	r := ride{times: m.Range}
	if m.Range >= max(g.board.Rows(), g.board.Columns()) {
		r.times = chess.Unlimited
	}
	for _, p := range parts {
		if p.tiles == 0 {
			r.within = p
		} else {
			r.exits = append(r.exits, p)
		}
	}
	return r
}

// partsOf divides a leap by the tiles that it lands in.
func (t *tiling) partsOf(leap chess.Offset) []part {
	parts := make([]part, 0, 4)
	for _, rows := range spansOf(int(leap.Rows), t.heightShift) {
		for _, columns := range spansOf(int(leap.Columns), t.widthShift) {
			if from := t.box(rows.first, rows.end, columns.first, columns.end); from != 0 {
				turn := rows.shift<<t.widthShift + columns.shift
				parts = append(parts, part{from, int32(turn & 63), int32(rows.tiles*t.across + columns.tiles)})
			}
		}
	}
	return parts
}

// A span is the places from first up to end along one side of a tile. A step
// takes them all the same number of tiles on, and shifts them alike within the tile.
type span struct{ first, end, tiles, shift int }

func spansOf(step int, sideShift uint) [2]span {
	side := 1 << sideShift
	tiles, rest := step>>sideShift, step&(side-1)
	return [2]span{{0, side - rest, tiles, rest}, {side - rest, side, tiles + 1, rest - side}}
}

// withOpenPath returns those of a patch's squares from which a path is open.
func (g *Grid) withOpenPath(from Patch, passed path) uint64 {
	for _, parts := range passed {
		var isOpen uint64
		for _, p := range parts {
			if tile := from.Tile + p.tiles; uint(tile) < uint(len(g.open)) {
				isOpen |= bits.RotateLeft64(g.passable[tile], -int(p.turn)) & p.from
			}
		}
		from.Squares &= isOpen
	}
	return from.Squares
}
