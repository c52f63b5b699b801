package server

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// A packedMap is a queue of a map's values, which take a byte or two each: a
// distance is stored as its difference from the distance before it.
type packedMap struct {
	varints              []byte
	lastAdded, lastTaken int64 // distances
}

// A square with no distance is stored as packedNone, and then its value negated. A
// difference d is stored as 1 + zigzag(d), which fits, since distances are not negative.
const packedNone = 0

func newPackedMap(squares int64) *packedMap {
	return &packedMap{varints: make([]byte, 0, squares+binary.MaxVarintLen64)}
}

func (m *packedMap) bytes() int64 { return int64(cap(m.varints)) }

func (m *packedMap) add(moves int64) {
	if moves < 0 {
		m.varints = append(m.varints, packedNone, byte(-moves))
		return
	}
	m.varints = binary.AppendUvarint(m.varints, 1+protowire.EncodeZigZag(moves-m.lastAdded))
	m.lastAdded = moves
}

// take removes and returns so many of the values that were added first.
func (m *packedMap) take(count int64) []int64 {
	moves, varints := make([]int64, count), m.varints
	for i := range moves {
		packed, size := binary.Uvarint(varints)
		if packed == packedNone {
			moves[i], varints = -int64(varints[1]), varints[2:]
			continue
		}
		m.lastTaken += protowire.DecodeZigZag(packed - 1)
		moves[i], varints = m.lastTaken, varints[size:]
	}
	m.varints = varints
	return moves
}
