package server

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A packedMap is a queue of a map's values, most of which take one byte: a
// distance is stored as its difference from the distance before it.
type packedMap struct {
	varints              []byte // never grown, so it is whole only if size is within its capacity
	size                 int64  // that all the values need
	lastAdded, lastTaken int64  // distances
}

// The first codes are for the two negative values. The rest are differences, modulo 2^63 and zigzagged.
const noDistanceCodes = 2

const maxOneByteCode = 0x7f

func usualPackedBytes(squares int64) int64 { return squares + squares/16 + 64 }

func newPackedMap(bytes int64) *packedMap { return &packedMap{varints: make([]byte, 0, bytes)} }

func (m *packedMap) add(values []int64) {
	varints, size, last := m.varints, m.size, m.lastAdded
	for _, moves := range values {
		code := uint64(^moves)
		if moves >= 0 {
			code = noDistanceCodes + protowire.EncodeZigZag((moves-last)<<1>>1)
			last = moves
		}
		size++
		if code > maxOneByteCode {
			size += int64(protowire.SizeVarint(code) - 1)
		}
		if size <= int64(cap(varints)) {
			varints = binary.AppendUvarint(varints, code)
		}
	}
	m.varints, m.size, m.lastAdded = varints, size, last
}

// take removes and returns the given number of values, oldest first.
func (m *packedMap) take(count int64) []int64 {
	moves, varints := make([]int64, count), m.varints
	for i := range moves {
		code, size := uint64(varints[0]), 1
		if code > maxOneByteCode {
			code, size = binary.Uvarint(varints)
		}
		varints = varints[size:]
		if code < noDistanceCodes {
			moves[i] = ^int64(code)
			continue
		}
		m.lastTaken = (m.lastTaken + protowire.DecodeZigZag(code-noDistanceCodes)) & math.MaxInt64
		moves[i] = m.lastTaken
	}
	m.varints = varints
	return moves
}
