package search

import (
	"testing"
	"unsafe"

	"github.com/knightly/knightly/internal/solver/wave"
)

func TestPagesCountTheMemoryOfFarApartSquares(t *testing.T) {
	const tiles = 100
	p := newPages(tiles)
	for i, distance := range []int32{0, 300, 70_000} {
		for tile := range int32(tiles) {
			p.record(wave.Patch{Tile: tile, Squares: 1 << i}, distance)
		}
	}
	var own *page
	held := tiles*(unsafe.Sizeof(own)+unsafe.Sizeof(*own)+unsafe.Sizeof(*own.high)) +
		uintptr(len(p.spare))*unsafe.Sizeof(*own)
	if p.bytes != int64(held) {
		t.Errorf("they count %d bytes, and hold %d", p.bytes, held)
	}
}
