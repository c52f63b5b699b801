package chesstest

import (
	"flag"
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

// RandFor returns a generator that is seeded by a test's name, so that a subtest draws the same
// values when it runs alone. As with Check, -rapid.seed gives other values.
//
// It suits a property that needs many thousands of evenly spread cases, or that starts a process for each.
func RandFor(t *testing.T) *rand.Rand {
	seed := flag.Lookup("rapid.seed").Value.String()
	if seed == "0" {
		seed = "1999"
	}
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(seed))), uint64(crc32.ChecksumIEEE([]byte(t.Name())))))
}

// Between draws a number from low to high, both included.
func Between[T int | int64](rng *rand.Rand, low, high T) T {
	return low + T(rng.Int64N(int64(high-low+1)))
}

// OneOf draws one of the choices.
func OneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }
