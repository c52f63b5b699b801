package count

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// A number is some words, the lowest first. Sums wrap round, so a term may be taken away before it has been added.
type number []uint64

// numbers is a list of numbers that all have the same width. They share one slice, since a level may have millions.
type numbers struct {
	words []uint64
	width int
}

func (n *numbers) at(index int32) number { return n.words[int(index)*n.width:][:n.width] }

func (n *numbers) appendZero() { n.words = append(n.words, make([]uint64, n.width)...) }

// makeRoomForSums widens the numbers if need be, so that a sum of any number of a board's squares fits.
func (n *numbers) makeRoomForSums() {
	const spareBits = 24
	var topWords uint64
	for i := n.width - 1; i < len(n.words); i += n.width {
		topWords |= n.words[i]
	}
	if bits.LeadingZeros64(topWords) >= spareBits {
		return
	}
	wider := make([]uint64, 0, len(n.words)/n.width*(n.width+1))
	for old := range slices.Chunk(n.words, n.width) {
		wider = append(append(wider, old...), 0)
	}
	n.words, n.width = wider, n.width+1
}

// add adds to x. If there is a modulus, both have one word, which is less than that.
func (x number) add(y number, modulus uint64) {
	var carry uint64
	for i, word := range y {
		x[i], carry = bits.Add64(x[i], word, carry)
	}
	if modulus != Exactly && x[0] >= modulus {
		x[0] -= modulus
	}
}

// subtract undoes add.
func (x number) subtract(y number, modulus uint64) {
	var borrow uint64
	for i, word := range y {
		x[i], borrow = bits.Sub64(x[i], word, borrow)
	}
	x[0] += borrow * modulus
}

func (x number) big() *big.Int {
	bytes := make([]byte, 0, 8*len(x))
	for _, word := range slices.Backward(x) {
		bytes = binary.BigEndian.AppendUint64(bytes, word)
	}
	return new(big.Int).SetBytes(bytes)
}
