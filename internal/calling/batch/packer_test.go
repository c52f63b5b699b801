package batch

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
)

func TestChunksOnABoardStartSmallAndGrowToTheirBoundForGood(t *testing.T) {
	p := newPacker(chess.Options{}, func() (Limits, error) {
		return Limits{MessageBytes: 1 << 22, ChunkItems: 1 << 16}, nil
	})
	onBoard := setting{kind: chess.Query, board: new(Board)}
	last, _ := p.roomIn(onBoard)
	if last != firstBoardChunkItems {
		t.Errorf("the first chunk has room for %d items", last)
	}
	for p.chunkCount = range 2000 {
		items, _ := p.roomIn(onBoard)
		if items < last || items > 2*last {
			t.Fatalf("chunk %d has room for %d items, and the one before had %d", p.chunkCount, items, last)
		}
		last = items
	}
	if last != maxCostlyChunkItems {
		t.Errorf("the last chunk has room for %d items", last)
	}
}
