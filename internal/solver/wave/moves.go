package wave

import (
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// moves is a piece's moves in terms of a grid's words.
type moves struct {
	spills []spill // has all the plain leaps
	lame   []lameLeap
	rides  []ride

	patchProbes int64 // is the work of moving one patch, but for the lengths of its rides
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
}

// A lameLeap is a leap that needs other squares to be open.
type lameLeap struct {
	parts []part
	path  [][]part // has the parts of the leap to each of those squares
}

// A ride is a leap that can be repeated over open squares.
type ride struct {
	within part   // keeps to the tile, and has no squares if the leap is too long for that
	exits  []part // leave it
	times  int64  // is chess.Unlimited if the board is too small for the limit to matter
}

func (g *Grid) compile(piece *chess.Piece) moves {
	const overheadProbes = 8
	compiled := moves{patchProbes: overheadProbes}
	for m := range movesThatFit(piece, g.board) {
		parts := g.partsOf(m.Leap)
		compiled.patchProbes += int64(len(parts)) * (1 + m.Path.Length(m.Leap))
		switch {
		case m.Path != chess.NoPath:
			leap := lameLeap{parts: parts}
			for passed := range m.Path.Offsets(m.Leap) {
				leap.path = append(leap.path, g.partsOf(passed))
			}
			compiled.lame = append(compiled.lame, leap)
		case m.Range > 1:
			compiled.rides = append(compiled.rides, g.rideOf(m, parts))
		default:
			for _, p := range parts {
				compiled.addToSpill(p)
			}
		}
	}
	return compiled
}

func (m *moves) addToSpill(p part) {
	i := slices.IndexFunc(m.spills, func(s spill) bool { return s.tiles == p.tiles })
	if i < 0 {
		i = len(m.spills)
		m.spills = append(m.spills, spill{tiles: p.tiles})
	}
	m.spills[i].from |= p.from
	m.spills[i].parts = append(m.spills[i].parts, p)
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

// withOpenPath returns those of a patch's squares from which the path of a lame leap is open.
func (g *Grid) withOpenPath(from Patch, leap *lameLeap) uint64 {
	for _, parts := range leap.path {
		var isOpen uint64
		for _, p := range parts {
			if tile := from.Tile + p.tiles; uint(tile) < uint(len(g.open)) {
				isOpen |= bits.RotateLeft64(g.open[tile], -int(p.turn)) & p.from
			}
		}
		from.Squares &= isOpen
		if from.Squares == 0 {
			break
		}
	}
	return from.Squares
}
