package look

import (
	"math"
	"testing"
)

// luminance is the relative luminance of the Web Content Accessibility Guidelines.
func luminance(c Colour) float64 {
	linear := func(channel uint8) float64 {
		share := float64(channel) / 255
		if share <= 0.04045 {
			return share / 12.92
		}
		return math.Pow((share+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

func contrast(a, b Colour) float64 {
	return (max(luminance(a), luminance(b)) + 0.05) / (min(luminance(a), luminance(b)) + 0.05)
}

// legible is the contrast that the guidelines ask of small text.
const legible = 4.5

func TestInkShowsOnEveryGroundButAWall(t *testing.T) {
	grounds := []Colour{LightSquare, DarkSquare, Unreachable.Colour, Win.Colour, Stalemate.Colour, Loss.Colour}
	for _, ground := range append(grounds, Heat...) {
		if got := contrast(Ink, ground); got < legible {
			t.Errorf("ink on %v has a contrast of %.1f", ground, got)
		}
		if got := contrast(Wall.Colour, ground); got < 3 {
			t.Errorf("a wall beside %v has a contrast of %.1f", ground, got)
		}
	}
}

func TestPaperShowsOnEverySign(t *testing.T) {
	for _, sign := range []Sign{Fairy, Pawn, Target, Stop, Man} {
		if got := contrast(Paper, sign.Fill); got < legible {
			t.Errorf("paper on %v has a contrast of %.1f", sign.Fill, got)
		}
	}
}

func TestMapsCanBeReadInGreyscale(t *testing.T) {
	for _, lightestFirst := range [][]Colour{
		append([]Colour{Unreachable.Colour}, Heat...),
		{Loss.Colour, Stalemate.Colour, Win.Colour},
	} {
		for i := 1; i < len(lightestFirst); i++ {
			if lighter, darker := lightestFirst[i-1], lightestFirst[i]; luminance(darker) > 0.96*luminance(lighter) {
				t.Errorf("%v is not darker than %v", darker, lighter)
			}
		}
	}
}

func TestNoTwoThingsShareAShape(t *testing.T) {
	isTaken := map[string]bool{}
	for _, sign := range []Sign{
		king, queen, rook, bishop, knight, Fairy, Pawn, Target, Stop, Man,
		Wall.Mark, Unreachable.Mark, Win.Mark, Stalemate.Mark, Loss.Mark,
	} {
		if isTaken[sign.Path] {
			t.Errorf("two signs are %s", sign.Path)
		}
		isTaken[sign.Path] = true
	}
}

func TestPieceSign(t *testing.T) {
	for text, want := range map[string]Sign{"N": knight, "Rook": rook, "camel": Fairy, "NK": Fairy} {
		if got := PieceSign(text); got != want {
			t.Errorf("%q has the sign %v", text, got)
		}
	}
}
