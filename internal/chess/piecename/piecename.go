// Package piecename says which piece the fields pieces and betza of a game or a query name.
package piecename

import (
	"strings"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A Name is a set of the letters QRBNKP, or else Betza notation or a well-known name.
type Name struct{ Pieces, Betza string }

// Piece returns the piece that n names. A game that names none has the knight.
func (n Name) Piece(kind chess.Kind) (*chess.Piece, *fault.Error) {
	switch {
	case n.Pieces != "" && n.Betza != "":
		return nil, Conflict(n)
	case n.Betza != "":
		return betza.ParseFor(kind, n.Betza)
	case n.Pieces != "":
		set, err := chess.ParseSet(n.Pieces)
		if err != nil {
			return nil, suggest(err, n.Pieces)
		}
		return set.Piece(), nil
	case kind == chess.Game:
		return chess.Knight.Piece(), nil
	default:
		return nil, fault.New(fault.MissingField, "pieces", "is missing: a query needs pieces or betza")
	}
}

// suggest improves the error for letters that look like a name.
func suggest(err *fault.Error, letters string) *fault.Error {
	if notation, isName := betza.Lookup(letters); isName {
		advice := "put it in betza"
		if !strings.EqualFold(notation, letters) {
			advice += ", or write betza " + fault.Quote(notation)
		}
		return fault.New(fault.InvalidPieces, "pieces",
			"%s is a name, not letters of QRBNKP; %s", fault.Quote(letters), advice)
	}
	if near := betza.Nearest(letters); near != "" {
		err.Message += "; did you mean the name " + near + "?"
	}
	return err
}

// Conflict returns the error of a name that has both fields.
func Conflict(n Name) *fault.Error {
	return fault.New(fault.ConflictingFields, "betza", "%s cannot be given together with pieces, %s", fault.Quote(n.Betza), fault.Quote(n.Pieces))
}
