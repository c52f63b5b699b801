package referee_test

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestALegalRouteShowsOnlyItsOwnOutcome(t *testing.T) {
	// One move along row 2 reaches the target, or takes the pawn as it gets there.
	start, end := chess.Square{Row: 2, Column: 1}, chess.Square{Row: 2, Column: 5}
	route := chess.Route{{Start: start, Steps: []chess.Step{{Offset: start.To(end)}}, Times: 1}}
	rook, board := chess.Rook.Piece(), chesstest.Board(8, 8)
	for shown, q := range map[chess.Outcome]*chess.Question{
		chess.Reachable: chesstest.Query(rook, board, start, end),
		chess.Win:       {Kind: chess.Game, Piece: rook, Board: board, From: start, To: chess.Square{Row: 1, Column: 5}},
	} {
		for _, claimed := range []chess.Outcome{chess.Reachable, chess.Unreachable, chess.Win, chess.Stalemate, chess.Loss} {
			if err := referee.Check(q, chess.Answer{Outcome: claimed, Moves: 1}, route); (err == nil) != (claimed == shown) {
				t.Errorf("a route that shows %v, claimed as %v: got %v", shown, claimed, err)
			}
		}
	}
}
