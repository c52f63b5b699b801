package search

import (
	"encoding/binary"
	"math"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/wave"
)

// pages holds the distances of the squares that a search has reached, a tile at a time.
//
// The squares of a tile are usually at much the same distance, so each takes only a byte. Writing
// to fresh memory is a large part of a search's time, and the cache can keep three times as many searches.
type pages struct {
	byTile []*page
	spare  []page
	bytes  int64
}

// A page has the distances of one tile's squares. A square's distance is its mark
// plus base, unless the mark is 0, which means that the square has not been reached.
type page struct {
	low  [wave.TileSquares]uint8   // has each mark's low byte
	high *[wave.TileSquares]uint16 // has the rest, or is nil while all are 0, as they are outside of mazes
	base int32
}

const pageBytes, highBytes = 80, 2 * wave.TileSquares

// unreachedPage stands for the page of a tile that has none. Nothing writes to it.
var unreachedPage page

func newPages(tiles int) pages { return pages{byTile: make([]*page, tiles), bytes: 8 * int64(tiles)} }

// record gives some squares their distance, which is no less than any before.
func (p *pages) record(patch wave.Patch, distance int32) {
	own := p.byTile[patch.Tile]
	if own == nil {
		own = p.newPage(distance - 1)
		p.byTile[patch.Tile] = own
	}
	mark := distance - own.base
	own.setLowBytes(patch.Squares, uint8(mark))
	if mark <= math.MaxUint8 {
		return
	}
	if own.high == nil {
		own.high = new([wave.TileSquares]uint16)
		p.bytes += highBytes
	}
	for cell := range patch.Cells {
		own.high[cell&63] = uint16(mark >> 8)
	}
}

// setLowBytes gives some unreached squares the low byte of their mark. It writes every row,
// because no processor could predict where a loop over the squares would end.
func (p *page) setLowBytes(squares uint64, low uint8) {
	everywhere := uint64(low) * 0x0101010101010101
	setEight := func(first int) {
		eight, added := p.low[first:], byteMasks[uint8(squares>>first)]&everywhere
		binary.LittleEndian.PutUint64(eight, binary.LittleEndian.Uint64(eight)|added)
	}
	setEight(0)
	setEight(8)
	setEight(16)
	setEight(24)
	setEight(32)
	setEight(40)
	setEight(48)
	setEight(56)
}

// byteMasks has, for each set of eight bits, the word that has a whole byte for each of them.
var byteMasks = func() (masks [256]uint64) {
	for set := range masks {
		for bit := range 8 {
			masks[set] |= uint64(set>>bit&1) * 0xff << (8 * bit)
		}
	}
	return masks
}()

func (p *pages) newPage(base int32) *page {
	if len(p.spare) == 0 {
		const mostAtOnce = 256
		p.spare = make([]page, min(mostAtOnce, 1+len(p.byTile)/16))
		p.bytes += pageBytes * int64(len(p.spare))
	}
	taken := &p.spare[0]
	p.spare = p.spare[1:]
	taken.base = base
	return taken
}

func (p *pages) of(tile int32) *page {
	if own := p.byTile[tile]; own != nil {
		return own
	}
	return &unreachedPage
}

func (p *page) mark(bit int) int64 {
	if p.high == nil {
		return int64(p.low[bit])
	}
	return int64(p.low[bit]) | int64(p.high[bit])<<8
}

// distance returns the distance of one of the page's squares, or NoRoute if it has not been reached.
func (p *page) distance(bit int) chess.Distance {
	mark := p.mark(bit)
	return chess.DistanceOf(int64(p.base)+mark, mark != 0)
}

// fill gives moves a map's values for some squares of one of the
// page's rows, from a given one on. The bits of open say which of those are open.
func (p *page) fill(moves []int64, first int, open uint64) {
	base, low := int64(p.base), p.low[first:]
	if len(moves) == 8 && p.high == nil && !hasZeroByte(binary.LittleEndian.Uint64(low)) {
		// This is most of any map, and the compiler does not unroll loops.
		low := (*[8]uint8)(low)
		at := func(i int) int64 { return base + int64(low[i]) }
		moves[0], moves[1], moves[2], moves[3] = at(0), at(1), at(2), at(3)
		moves[4], moves[5], moves[6], moves[7] = at(4), at(5), at(6), at(7)
		return
	}
	// No processor could predict a branch on whether a square is blocked, so this uses a mask.
	for i := range moves {
		mark := p.mark(first + i)
		isUnreached := (mark - 1) >> 63
		moves[i] = (base+mark)&^isUnreached | (chess.MapBlocked+int64(open&1))&isUnreached
		open >>= 1
	}
}

func hasZeroByte(word uint64) bool {
	const ones = 0x0101010101010101
	return (word-ones)&^word&(ones<<7) != 0
}
