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

// No processor could predict whether the next square is blocked, so add and take choose by masks, and not by branches.

func (m *packedMap) add(values []int64) {
	varints, size, last := m.varints, m.size, m.lastAdded
	for _, moves := range values {
		isNegative := moves >> 63
		difference := noDistanceCodes + protowire.EncodeZigZag((moves-last)<<1>>1)
		code := uint64(^moves&isNegative) | difference&^uint64(isNegative)
		last = last&isNegative | moves&^isNegative

		if code <= maxOneByteCode && size < int64(cap(varints)) {
			size++
			varints = append(varints, byte(code))
			continue
		}
		size += int64(protowire.SizeVarint(code))
		if size <= int64(cap(varints)) {
			varints = binary.AppendUvarint(varints, code)
		}
	}
	m.varints, m.size, m.lastAdded = varints, size, last
}

// take removes and returns the given number of values, oldest first.
func (m *packedMap) take(count int64) []int64 {
	moves, varints, last := make([]int64, count), m.varints, m.lastTaken
	for i := range moves {
		code, size := uint64(varints[0]), 1
		if code > maxOneByteCode {
			code, size = binary.Uvarint(varints)
		}
		varints = varints[size:]

		isNegative := int64(code/noDistanceCodes-1) >> 63
		last = (last + protowire.DecodeZigZag(code-noDistanceCodes)&^isNegative) & math.MaxInt64
		moves[i] = ^int64(code)&isNegative | last&^isNegative
	}
	m.varints, m.lastTaken = varints, last
	return moves
}
