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

// plinth is the foot that all the chessmen stand on. Like every part of a sign it is drawn clockwise, and a hole the
// other way, so that parts may overlap under the default rule for filling.
const plinth = "M26 80h48a4 4 0 0 1 4 4v5H22v-5a4 4 0 0 1 4-4z"

const pawnPath = plinth + "M50 17a13 13 0 0 1 0 26 13 13 0 0 1 0-26z" +
	"M38 42h24a3.5 3.5 0 0 1 0 7H38a3.5 3.5 0 0 1 0-7z" + "M43 48h14c0 13 5 22 13 29H30c8-7 13-16 13-29z"

// These are the signs of all but the piece that moves: a pawn, a flag, a diamond, and a man as in draughts.
var (
	Pawn   = Sign{pawnPath, PawnColour}
	Target = Sign{"M27 15a3.5 3.5 0 0 1 7 0v66h8v7H19v-7h8z" + "M33 16h49L69 34l13 18H33z", Colour{196, 84, 0}}
	Stop   = Sign{"M46 12q4-4 8 0l34 34q4 4 0 8L54 88q-4 4-8 0L12 54q-4-4 0-8z", Colour{0, 126, 84}}
	Man    = Sign{
		"M19 42a31 16 0 0 1 62 0 31 16 0 0 1-62 0z" + "M31 42a19 9 0 0 0 38 0 19 9 0 0 0-38 0z" +
			"M34 42a16 6.5 0 0 1 32 0 16 6.5 0 0 1-32 0z" + "M19 50c9 15 53 15 62 0v10a31 16 0 0 1-62 0z",
		FaintInk,
	}
)

var (
	knight = Sign{
		plinth + "M30 77c0-14 14-18 18-31-4 4-9 5-14 6l-6 7c-4 4-15-2-13-8 5-8 10-17 14-24l5-5-1-13 11 8" +
			"c25 0 34 26 28 60z" + "M37 29a3 3 0 0 0 0 6 3 3 0 0 0 0-6z" + "M52 25c10 8 13 22 12 40 4-18 2-34-12-40z",
		PieceColour,
	}
	bishop = Sign{
		plinth + "M50 8a5.5 5.5 0 0 1 0 11 5.5 5.5 0 0 1 0-11z" +
			"M50 17l8 8-10 16 4 2 9-14c8 10 8 20 0 27H39c-12-11-5-26 11-39z" +
			"M37 59h26a3 3 0 0 1 0 6H37a3 3 0 0 1 0-6z" + "M42 64h16q2 8 11 13H31q9-5 11-13z",
		PieceColour,
	}
	king = Sign{
		plinth + "M46.5 7h7v8h8v7h-8v11h-7V22h-8v-7h8z" + "M50 30c10 0 10 11 0 28-10-17-10-28 0-28z" +
			"M30 68C6 50 16 30 31 35c7 3 10 13 19 28 9-15 12-25 19-28 15-5 25 15 1 33z" + "M30 71h40l1 6H29z",
		PieceColour,
	}
	rook = Sign{
		plinth + "M26 15h11v9h7v-9h12v9h7v-9h11v18l-8 6H34l-8-6z" + "M36 42h28l2 26 6 9H28l6-9z",
		PieceColour,
	}
	queen = Sign{
		plinth + "M29 68L14 32l19 18-2-30 13 27 6-32 6 32 13-27-2 30 19-18-15 36z" + "M29 71h42l1 6H28z" +
			"M14 26a5 5 0 0 1 0 10 5 5 0 0 1 0-10zM31 15a5 5 0 0 1 0 10 5 5 0 0 1 0-10z" +
			"M50 10a5 5 0 0 1 0 10 5 5 0 0 1 0-10zM69 15a5 5 0 0 1 0 10 5 5 0 0 1 0-10z" +
			"M86 26a5 5 0 0 1 0 10 5 5 0 0 1 0-10z",
		PieceColour,
	}
)

// Fairy is the sign of any piece that Pieces lacks: a chessman with a star for its head.
var Fairy = Sign{
	plinth + "M50 7l8 16 18 3-13 12 3 18-16-8-16 8 3-18-13-12 18-3z" + "M50 52l7 4c1 9 6 16 13 21H30c7-5 12-12 13-21z",
	PieceColour,
}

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
