package chess

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A squareSet is some squares of a board. It has a list or a bitmap, so that few squares never cost the board's
// whole area. The nil set is empty.
type squareSet struct {
	listed []Square // sorted by Compare
	// filter has the bit of each listed square's hash. It spares most other squares the binary search.
	filter []uint64
	bitmap []byte // is as for Board.Block

	count  int
	digest [sha256.Size]byte
}

const listedSquareBytes = 16

// setOf returns the set that has some squares of b, and those of a bitmap.
func (b Board) setOf(squares []Square, bitmap []byte) *squareSet {
	var set *squareSet
	switch {
	case len(bitmap) > 0 || b.HasAtMost(8*listedSquareBytes*int64(len(squares))):
		set = b.asBitmap(squares, bitmap)
	case len(squares) > 0:
		set = asList(squares)
	}
	if set == nil || set.count == 0 {
		return nil
	}
	return set
}

func (b Board) asBitmap(squares []Square, bitmap []byte) *squareSet {
	set := &squareSet{bitmap: make([]byte, (b.Area()+7)/8)}
	copy(set.bitmap, bitmap)
	for _, square := range squares {
		index := b.Index(square)
		set.bitmap[index/8] |= 1 << (index % 8)
	}
	set.count = countOnes(set.bitmap)
	set.digest = sha256.Sum256(set.bitmap)
	return set
}

// countOnes goes a word at a time, since each chunk of a batch brings its board again.
func countOnes(bitmap []byte) (count int) {
	for ; len(bitmap) >= 8; bitmap = bitmap[8:] {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(bitmap))
	}
	for _, eight := range bitmap {
		count += bits.OnesCount8(eight)
	}
	return count
}

func asList(squares []Square) *squareSet {
	const squaresPerFilterWord = 4
	listed := slices.Compact(slices.SortedFunc(slices.Values(squares), Square.Compare))
	set := &squareSet{listed: listed, filter: make([]uint64, 1+len(listed)/squaresPerFilterWord), count: len(listed)}
	content := make([]byte, 0, listedSquareBytes*len(listed))
	for _, square := range listed {
		content = appendSquare(content, square)
		word, bit := set.placeInFilter(square)
		set.filter[word] |= bit
	}
	// A list is shorter than its board's bitmap, so the two never have the same content.
	set.digest = sha256.Sum256(content)
	return set
}

func appendSquare(content []byte, s Square) []byte {
	content = binary.LittleEndian.AppendUint64(content, uint64(s.Row))
	return binary.LittleEndian.AppendUint64(content, uint64(s.Column))
}

func (set *squareSet) placeInFilter(s Square) (word int, bit uint64) {
	hash := uint64(s.Row)*0x9e3779b97f4a7c15 + uint64(s.Column)*0xc2b2ae3d27d4eb4f // Any large odd numbers would do.
	place, _ := bits.Mul64(hash, 64*uint64(len(set.filter)))
	return int(place / 64), 1 << (place % 64)
}

// has reports whether a square of b is in the set.
func (set *squareSet) has(b Board, s Square) bool {
	if set == nil {
		return false
	}
	if set.bitmap != nil {
		index := uint(b.Index(s))
		return set.bitmap[index/8]>>(index%8)&1 != 0
	}
	if word, bit := set.placeInFilter(s); set.filter[word]&bit == 0 {
		return false
	}
	_, isListed := slices.BinarySearchFunc(set.listed, s, Square.Compare)
	return isListed
}

// squares yields the set's squares, row by row from the bottom left of b.
func (set *squareSet) squares(b Board) iter.Seq[Square] {
	if set == nil {
		return func(func(Square) bool) {}
	}
	if set.bitmap == nil {
		return slices.Values(set.listed)
	}
	return func(yield func(Square) bool) {
		for i, eight := range set.bitmap {
			for ; eight != 0; eight &= eight - 1 {
				if !yield(b.SquareAt(8*i + bits.TrailingZeros8(eight))) {
					return
				}
			}
		}
	}
}

func (set *squareSet) bytes() int64 {
	if set == nil {
		return 0
	}
	return int64(listedSquareBytes*cap(set.listed) + 8*len(set.filter) + len(set.bitmap))
}
