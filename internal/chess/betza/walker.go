package betza

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// walker names the king that cuts no corners. Betza notation cannot spell it: nF is a plain ferz.
const walker = "walker"

func walkerFor(kind chess.Kind) (*chess.Piece, *fault.Error) {
	if kind == chess.Game {
		return nil, fault.New(fault.InvalidBetza, "betza",
			"the walker's diagonal step is lame, and the pawn could block it; a game's pursuer cannot have one")
	}
	var moves []chess.Move
	for _, d := range []chess.Offset{{Rows: 1}, {Rows: -1}, {Columns: 1}, {Columns: -1}} {
		diagonal := chess.Offset{Rows: d.Rows - d.Columns, Columns: d.Rows + d.Columns}
		moves = append(moves,
			chess.Move{Leap: d, Range: 1, Name: "W"},
			chess.Move{Leap: diagonal, Range: 1, Name: "F", Path: chess.BothSides})
	}
	return chess.NewPiece(moves), nil
}
