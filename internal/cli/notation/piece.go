package notation

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
)

// betzaMark sets notation apart from a set of letters, in which NN is only a knight.
const betzaMark = "betza="

// Piece reads a piece written as one word: letters of QRBNKP, a well-known
// name, or "betza=" and notation. Any other word is returned as letters, for the
// server to refuse, and is not recognised.
func Piece(word []byte) (piece client.Piece, recognised bool) {
	if set := chess.SetOf(word); set != 0 {
		return Set(set), true
	}
	if notation, found := bytes.CutPrefix(word, []byte(betzaMark)); found && len(notation) > 0 {
		return client.Betza(string(notation)), true
	}
	if _, named := betza.Lookup(string(word)); named {
		return client.Betza(string(word)), true
	}
	return client.Pieces(string(word)), false
}

// PieceWord writes a piece as Piece reads it.
func PieceWord(piece client.Piece) string {
	letters, notation := piece.Fields()
	if _, named := betza.Lookup(notation); notation == "" || named {
		return letters + notation
	}
	return betzaMark + notation
}

// Title returns a piece's name for a heading: "Knight", "Rook or king", or else its notation. No piece is a game's
// knight.
func Title(piece client.Piece) string {
	letters, notation := piece.Fields()
	var names []string
	for _, letter := range cmp.Or(chess.SetOf(letters), chess.Knight).String() {
		names = append(names, betza.NameOf(string(letter)))
	}
	title := names[len(names)-1]
	switch {
	case notation != "" && betza.NameOf(notation) == "":
		return strings.TrimSpace(notation)
	case notation != "":
		title = strings.ReplaceAll(betza.NameOf(notation), "-", " ")
	case len(names) > 1:
		title = strings.Join(names[:len(names)-1], ", ") + " or " + title
	}
	return strings.ToUpper(title[:1]) + title[1:]
}

// Set returns a set as a piece.
func Set(set chess.Set) client.Piece { return sets[set%chess.SetCount] }

var sets = func() (pieces [chess.SetCount]client.Piece) {
	for set := range chess.Set(chess.SetCount) {
		pieces[set] = client.Pieces(set.String())
	}
	return pieces
}()
