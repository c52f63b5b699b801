package draw

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// timesDrawn counts a sign on the board and in the legend.
func timesDrawn(document []byte, sign look.Sign) int {
	return bytes.Count(document, fmt.Appendf(nil, `d="%s" fill="%s"`, sign.Path, sign.Fill))
}

func TestEachThingHasItsSignOnTheBoardAndInTheLegend(t *testing.T) {
	tour := walk(client.Pieces("R"), at(1, 1), 2, client.Step{Piece: "R", RowDelta: 1})
	tour.Board = client.NewBoard(3, 3, at(2, 2)).Occupy(tour.To)
	tour.Stops = []client.Square{at(2, 1)}
	tourSVG, tourErr := tour.SVG()
	game := Scene{IsGame: true, Board: client.NewBoard(4, 8), From: at(1, 8), To: at(2, 1)}
	game.Result = client.Result{Outcome: client.Loss, Moves: 1}
	gameSVG, gameErr := game.SVG()
	if tourErr != nil || gameErr != nil {
		t.Fatal(tourErr, gameErr)
	}
	mapSVG := func(side int64) []byte {
		m := ramp(2, side, 0)
		m.Piece, m.Start, m.Men = client.Betza("camel"), at(1, 1), []client.Square{at(2, 1)}
		m.Moves[1], m.Moves[2] = client.MapBlocked, client.MapUnreachable
		return m.SVG()
	}
	tourSigns := []look.Sign{look.Pieces["rook"], look.Stop, look.Target, look.Man, look.Wall.Mark}
	mapSigns := []look.Sign{look.Fairy, look.Man, look.Wall.Mark, look.Unreachable.Mark}
	pawnMapSigns := []look.Sign{look.Pawn, look.Win.Mark, look.Stalemate.Mark, look.Loss.Mark}

	for name, picture := range map[string]struct {
		document []byte
		signs    []look.Sign
	}{
		"tour":             {tourSVG, tourSigns},
		"game":             {gameSVG, []look.Sign{look.Pieces["knight"], look.Pawn}},
		"small map":        {mapSVG(3), mapSigns},
		"large map":        {mapSVG(100), mapSigns},
		"small pawn's map": {pawnRow(4).SVG(), pawnMapSigns},
		"large pawn's map": {pawnRow(100).SVG(), pawnMapSigns},
	} {
		for _, sign := range picture.signs {
			if got := timesDrawn(picture.document, sign); got != 2 {
				t.Errorf("the %s has %v %d times", name, sign, got)
			}
		}
	}
}

func TestInATerminalOnlyAWallLooksLikeOne(t *testing.T) {
	brightness := func(c look.Colour) uint32 {
		red, green, blue, _ := terminalColours.Convert(c).RGBA()
		return (3*red + 6*green + blue) / 10
	}
	for band := range mostBands {
		if heat := heatAt(float64(band) / (mostBands - 1)); brightness(heat) < 2*brightness(look.Wall.Colour) {
			t.Errorf("band %d is shown as %v", band, terminalColours.Convert(heat))
		}
	}
}

// pawnRow returns a map of one row: the pawn, a win, a stalemate, and then losses.
func pawnRow(columns int64) PawnMap {
	losses := int(columns) - 3
	return PawnMap{
		Piece: client.Betza("<b>&"), Pawn: at(1, 1), Window: client.Window{Corner: at(1, 1), Rows: 1, Columns: columns},
		Outcomes: append([]client.Outcome{0, client.Win, client.Stalemate},
			slices.Repeat([]client.Outcome{client.Loss}, losses)...),
		Moves: append([]int64{0, 21, 22}, slices.Repeat([]int64{23}, losses)...),
	}
}

func TestAPawnsMapExplainsItself(t *testing.T) {
	inSVG := strings.Join(strings.Fields(strings.Join(texts(t, pawnRow(4).SVG()), " ")), " ")
	narrow := Terminal{Width: 40}.PawnMap(pawnRow(4))
	for _, text := range []string{inSVG, strings.Join(strings.Fields(narrow), " ")} {
		for _, want := range []string{
			"<b>& against the pawn on 1,1", "win in 21 moves", "stalemate in 22 moves", "loss in 23 moves",
			"unlike in chess, a pawn that reaches the top row cannot be taken",
		} {
			if !strings.Contains(text, want) {
				t.Errorf("want %q in %q", want, text)
			}
		}
	}
	for line := range strings.Lines(narrow) {
		if len(line) > len("\n")+40 {
			t.Errorf("%q is too wide", line)
		}
	}
}
