package look

import "strings"

// A Sign is a shape in a box of 100×100, as the path data of SVG.
type Sign struct {
	Path string `json:"path"`
	Fill Colour `json:"fill"`
}

// OutlineWidth is the width, in a sign's own box, of the line of Paper that
// is drawn under each sign that stands on a square. That keeps it clear on any ground.
const OutlineWidth = 8

const pawnPath = "M50 16a13 13 0 0 0-9 22c-7 5-7 14-1 19-9 6-14 17-14 31h48c0-14-5-25-14-31 " +
	"6-5 6-14-1-19a13 13 0 0 0-9-22z"

// These are the signs of all but the piece that moves.
var (
	Pawn   = Sign{pawnPath, PawnColour}
	Target = Sign{"M26 88V12h8v4h46L68 33l12 17H34v38z", Colour{196, 84, 0}}
	Stop   = Sign{"M50 10l40 40-40 40-40-40z", Colour{0, 112, 82}}
	Man    = Sign{"M50 16a15 15 0 1 0 0 30 15 15 0 0 0 0-30zM22 84c0-21 11-32 28-32s28 11 28 32z", FaintInk}
)

var (
	knight = Sign{"M26 88h54c0-30-2-62-30-70l-4-9-7 10-6-7-2 12C24 32 18 46 13 57c-1 5 7 10 12 7l7-7" +
		"c6-1 13-3 17-9 1 14-20 20-23 40z", PieceColour}
	bishop = Sign{"M24 88v-7l15-8v-7C26 56 30 38 46 25a7 7 0 1 1 8 0c4 3 7 6 9 10L51 48l4 4 11-11" +
		"c5 10 4 19-5 25v7l15 8v7z", PieceColour}
	king = Sign{"M26 88l2-18C6 52 16 32 34 36c5 1 9 4 12 9V28h-8v-8h8v-9h8v9h8v8h-8v17c3-5 7-8 12-9 " +
		"18-4 28 16 6 34l2 18z", PieceColour}
	rook  = Sign{"M22 88v-9l9-8V40l-7-7V15h11v8h9v-8h12v8h9v-8h11v18l-7 7v31l9 8v9z", PieceColour}
	queen = Sign{"M25 88l3-18-18-42 22 20 1-32 13 28 4-34 4 34 13-28 1 32 22-20-18 42 3 18z", PieceColour}
)

// Fairy is the sign of any piece that Pieces lacks.
var Fairy = Sign{"M26 88l14-24-8 4 3-20-15-14 21-3 9-19 9 19 21 3-15 14 3 20-8-4 14 24z", PieceColour}

// Pieces has the signs of the chessmen, and of a few that move much like one, by their letters and names in lower case.
var Pieces = map[string]Sign{
	"k": king, "king": king, "commoner": king, "walker": king,
	"q": queen, "queen": queen,
	"r": rook, "rook": rook,
	"b": bishop, "bishop": bishop,
	"n": knight, "knight": knight, "mao": knight,
	"p": {pawnPath, PieceColour}, "pawn": {pawnPath, PieceColour},
}

// PieceSign returns the sign of the piece that has the given letters, notation or name.
func PieceSign(text string) Sign {
	if sign, isKnown := Pieces[strings.ToLower(strings.TrimSpace(text))]; isKnown {
		return sign
	}
	return Fairy
}
