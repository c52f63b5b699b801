package strip

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestAWrongPeriodFailsTheCheck(t *testing.T) {
	// On two columns a knight is back in its own column every four rows.
	s := &Strip{
		piece: chess.Knight.Piece(), board: chesstest.Board(1000, 2), start: chess.Square{Row: 1, Column: 1},
		meter: budget.Unlimited(nil), along: chess.Offset{Rows: 1}, across: chess.Offset{Columns: 1}, reach: 2,
	}
	s.sides[1] = side{outward: s.along, ranks: 999, multiple: 1, fold: 20}
	s.sides[0].multiple = 1
	if _, err := s.searchCopy(60); err != nil {
		t.Fatal(err)
	}
	for period := int64(1); period <= 8; period++ {
		s.sides[1].period = period
		if got := s.repeats(&s.sides[1]); got != (period%4 == 0) {
			t.Errorf("period %d: the check gives %v", period, got)
		}
	}
}
