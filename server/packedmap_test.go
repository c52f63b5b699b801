package server

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestPackedMapGivesBackWhatItGot(t *testing.T) {
	value := rapid.OneOf(rapid.Int64Range(chess.MapBlocked, 9), rapid.Int64Range(0, math.MaxInt64), rapid.Just[int64](math.MaxInt64))
	chesstest.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(value).Draw(t, "values")
		packed := newPackedMap(10 * int64(len(want)))
		packed.add(want)
		first := rapid.Int64Range(0, int64(len(want))).Draw(t, "first band")
		if got := append(packed.take(first), packed.take(int64(len(want))-first)...); !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}

		// One that has too little room only counts, since it is charged for no more.
		room := rapid.Int64Range(0, packed.size).Draw(t, "room")
		short := newPackedMap(room)
		short.add(want)
		if short.size != packed.size || int64(cap(short.varints)) != room {
			t.Fatalf("it counts %d bytes of %d, and holds %d", short.size, packed.size, cap(short.varints))
		}
	})
}
