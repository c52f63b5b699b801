package lattice

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
)

// An axis that grows without need makes the table larger, and so has a piece refused that would have fitted.
func TestACounterexampleGrowsOnlyTheAxesThatTheRuleTook(t *testing.T) {
	for _, test := range []struct {
		counterexample chess.Offset
		keepU, keepV   uint64
	}{
		{chess.Offset{Rows: 9, Columns: 1}, 6, 4},
		{chess.Offset{Rows: 1, Columns: 9}, 4, 6},
		{chess.Offset{Rows: 9, Columns: 9}, 6, 6},
		{chess.Offset{Rows: 1, Columns: 1}, 6, 6}, // it took neither, so the grid itself is too small
	} {
		l := &layer{cones: []cone{{u: chess.Offset{Rows: 1}, v: chess.Offset{Columns: 1}, area: 1, boundAxes: 2, keepU: 4, keepV: 4}}}
		l.keepMore(test.counterexample)
		if c := l.cones[0]; c.keepU != test.keepU || c.keepV != test.keepV {
			t.Errorf("after %v it keeps %d and %d, want %d and %d", test.counterexample, c.keepU, c.keepV, test.keepU, test.keepV)
		}
	}
}
