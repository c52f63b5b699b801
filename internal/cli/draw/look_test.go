package draw

import (
	"bytes"
	"fmt"
	"regexp"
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
	for _, number := range terminalHeat {
		heat := terminalColours[number-firstTerminalColour].(look.Colour)
		if brightness(heat) < 2*brightness(look.Wall.Colour) {
			t.Errorf("the colour %d is as dark as %v", number, heat)
		}
	}
}

func TestEachBandHasItsOwnColourInATerminal(t *testing.T) {
	background := regexp.MustCompile(`48;5;\d+`)
	for bands := int64(1); bands <= mostBands; bands++ {
		m := ramp(1, bands, 0)
		for i := range m.Moves {
			m.Moves[i] = int64(i) + 1
		}
		colours := background.FindAllString(Terminal{Coloured: true}.Map(m), -1)
		slices.Sort(colours)
		if distinct := slices.Compact(colours); int64(len(distinct)) != bands {
			t.Errorf("%d bands have the colours %q", bands, distinct)
		}
	}
}

func TestATerminalIsSentTheNumbersOfItsColours(t *testing.T) {
	m := ramp(1, 7, 0)
	m.Moves = []int64{client.MapBlocked, 1, 2, 3, 4, 5, 7}
	got := Terminal{Coloured: true}.Map(m)
	for _, want := range []string{"38;5;245;48;5;237m", "48;5;229m", "48;5;104m"} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want %s once in %q", want, got)
		}
	}
}

func TestEachOutcomeHasItsOwnGround(t *testing.T) {
	groundOf := map[client.Outcome]look.Ground{
		client.Win: look.Win, client.Stalemate: look.Stalemate, client.Loss: look.Loss,
	}
	for outcome := range groundOf {
		m := pawnRow(4)
		m.Outcomes = []client.Outcome{0, outcome, outcome, outcome}
		for other, ground := range groundOf {
			if isDrawn := timesDrawn(m.SVG(), ground.Mark) > 0; isDrawn != (other == outcome) {
				t.Errorf("in a map with only %s, whether the mark of %s is drawn is %t", outcome, other, isDrawn)
			}
		}
	}
}

func TestAPawnsMapHasItsMovesOrSaysThatItIsTooFine(t *testing.T) {
	small, large := texts(t, pawnRow(4).SVG()), texts(t, pawnRow(200).SVG())
	if !slices.Contains(small, "21") || !slices.Contains(small, "22") {
		t.Errorf("the moves are not among %q", small)
	}
	const note = "too small for marks"
	if strings.Contains(strings.Join(small, " "), note) || !strings.Contains(strings.Join(large, " "), note) {
		t.Errorf("want %q only in the second of %q and %q", note, small, large)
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

func TestAnArrowStopsShortOfAWideCounter(t *testing.T) {
	// The piece goes up and down again, so the second square has the counter "1,21".
	scene := walk(client.Pieces("K"), at(1, 1), 11, client.Step{Piece: "K", RowDelta: 1})
	back := walk(scene.Piece, scene.To, 11, client.Step{Piece: "K", RowDelta: -1})
	scene.To, scene.Result.Moves = scene.From, 22
	scene.Result.Route = append(scene.Result.Route, back.Result.Route...)
	l, err := scene.layOut(limit{rows: 100, columns: 100, moves: MostMoves})
	if err != nil {
		t.Fatal(err)
	}
	clearance := l.arrowEndAt(newCanvas(l.frame, sceneCell, ""), at(2, 1)).clearance
	if halfWidth := counterWidth(largeCounter, "1,21") / 2; clearance <= halfWidth {
		t.Errorf("an arrow comes within %v of a counter that reaches %v", clearance, halfWidth)
	}
}

func TestALossExplainsASquareThatThePursuerNeverReaches(t *testing.T) {
	scene := Scene{IsGame: true, Board: client.NewBoard(4, 8), From: at(1, 8), To: at(2, 1)}
	scene.Result = client.Result{Outcome: client.Loss, Moves: 1}
	// The first need is that of the pawn's start, which has no tag.
	for isExplained, needs := range map[bool][]int64{true: {4, 5, -1}, false: {-1, 5, 6}} {
		scene.Needs = needs
		text, err := Terminal{}.Scene(scene)
		if err != nil || strings.Contains(text, "never get to") != isExplained {
			t.Errorf("with the needs %v: %v\n%s", needs, err, text)
		}
	}
}
