package solver

import (
	"runtime"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // This one empties the pools, which earlier tests have filled.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// A cache that holds more than it counts takes a program past its memory limit, where the collector never rests.
func TestTheCacheCountsWhatSmallEntriesHold(t *testing.T) {
	directions := []string{"", "f", "b", "l", "r", "v", "s"}
	var notations []string
	for _, w := range directions {
		for _, d := range directions {
			for _, n := range directions {
				notations = append(notations, w+"W"+d+"DFA"+n+"N")
			}
		}
	}
	for name, board := range map[string]chess.Board{
		"tables":   {},
		"searches": chesstest.Blocked(chesstest.Board(8, 8), at(4, 4)),
	} {
		s := New(testShare)
		before := liveBytes()
		for _, notation := range notations {
			mustSolve(t, s, query(parse(t, notation), board, at(1, 1), at(8, 7)))
		}
		held := liveBytes() - before
		if _, cache := s.Usage(); cache.Bytes < held || cache.Bytes > 3*held {
			t.Errorf("%s: the cache counts %d bytes, and holds %d", name, cache.Bytes, held)
		}
	}
}
