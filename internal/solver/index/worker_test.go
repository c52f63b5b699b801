package index

import (
	"math"
	"testing"
	"unsafe"

	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestGrowthIsChargedForTheDraftsOfTheFirstHub(t *testing.T) {
	for _, name := range []string{"K", "gold", "Q"} {
		x := newIndex(chesstest.Named(name), chesstest.Labyrinth(127, 1), anyRoom)
		if err := x.Grow(math.MaxInt64, budget.Unlimited(nil)); err != nil || !x.IsReady() {
			t.Fatalf("%s: the index is not ready: %v", name, err)
		}
		w := x.labelling.newWorker()
		if err := w.draft(x.order[0], 0, budget.Unlimited(nil)); err != nil {
			t.Fatal(err)
		}
		var drafted int
		switch w := w.(type) {
		case *tileWorker:
			drafted = len(w.drafts) * int(unsafe.Sizeof(draft{}))
		case *lineWorker:
			drafted = len(w.drafts) * int(unsafe.Sizeof(lineDraft{}))
		}
		if charged := x.GrowthBytes() - x.ReaderBytes(); drafted == 0 || int64(drafted) > charged {
			t.Errorf("%s: the drafts take %d bytes, and are charged %d", name, drafted, charged)
		}
		w.release()
	}
}
