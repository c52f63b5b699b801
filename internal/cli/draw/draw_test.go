package draw

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// texts returns the text of an SVG document, which must be well formed.
func texts(t *testing.T, document []byte) (found []string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil || bytes.Contains(document, []byte("%!")) {
			t.Fatalf("%v in %s", err, document)
		}
		if text, ok := token.(xml.CharData); ok {
			found = append(found, string(text))
		}
	}
}

func at(row, column int64) client.Square { return client.Square{Row: row, Column: column} }

func walk(piece client.Piece, start client.Square, times int64, steps ...client.Step) Scene {
	scene := Scene{Piece: piece, From: start, To: start, Result: client.Result{
		Outcome: client.Reachable, Moves: times * int64(len(steps)), Route: client.Route{{Start: start, Steps: steps, Times: times}},
	}}
	for _, step := range steps {
		scene.To = at(scene.To.Row+times*step.RowDelta, scene.To.Column+times*step.ColumnDelta)
	}
	return scene
}

func upward(moves int64) Scene {
	return walk(client.Betza("<b>&"), at(1, 1e18), moves, client.Step{Piece: "<i>", RowDelta: 1})
}

// shows checks that a scene has some text in a terminal, and some as SVG.
func shows(t *testing.T, scene Scene, inTerminal string, inSVG ...string) {
	t.Helper()
	text, terminalErr := Terminal{}.Scene(scene)
	document, err := scene.SVG()
	if err != nil || terminalErr != nil || !strings.Contains(text, inTerminal) {
		t.Fatalf("%v, %v; want %q in\n%s", err, terminalErr, inTerminal, text)
	}
	for _, want := range inSVG {
		if got := texts(t, document); !slices.Contains(got, want) {
			t.Errorf("want %q in %q", want, got)
		}
	}
}

// ramp returns a map whose distances rise by one from square to square.
func ramp(rows, columns, first int64) Map {
	m := Map{Piece: client.Pieces("N"), Window: client.Window{Corner: at(1, 1), Rows: rows, Columns: columns}}
	for i := range rows * columns {
		m.Moves = append(m.Moves, first+i)
	}
	return m
}

func TestUsersTextStaysText(t *testing.T) {
	shows(t, upward(3), "<i>: moves 1, 2, 3", "<b>& from 1,1000000000000000000 to 4,1000000000000000000: 3 moves", "<i>")
	small := Map{Piece: client.Betza("<b>&"), Window: client.Window{Rows: 1, Columns: 3}, Moves: []int64{client.MapBlocked, client.MapUnreachable, client.MapUnreachable}}
	large := Map{Piece: client.Betza("<b>&"), Window: client.Window{Rows: 2, Columns: 500}, Moves: slices.Repeat([]int64{0, math.MaxInt64}, 500)}
	for _, document := range [][]byte{small.SVG(), large.SVG()} {
		if !slices.Contains(texts(t, document), "<b>& from 0,0") {
			t.Errorf("no caption in %s", document)
		}
	}
}

func TestTooLarge(t *testing.T) {
	for _, moves := range []int64{120, 1e18} {
		_, terminalErr := Terminal{}.Scene(upward(moves))
		if _, err := upward(moves).SVG(); !errors.Is(err, ErrTooLarge) || !errors.Is(terminalErr, ErrTooLarge) {
			t.Errorf("%d moves: got %v and %v", moves, err, terminalErr)
		}
	}
}

func TestARouteSaysWhichPieceMoves(t *testing.T) {
	knight, king := client.Step{Piece: "N", RowDelta: 2, ColumnDelta: 1}, client.Step{Piece: "K", RowDelta: 1}
	shows(t, walk(client.Pieces("KN"), at(0, 0), 2, knight, king), "knight: moves 1, 3   king: moves 2, 4", "Knight or king from 0,0 to 6,2: 4 moves", "N", "K", "knight", "king")
	if text, _ := (Terminal{}).Scene(walk(client.Betza("Knight"), at(0, 0), 1, knight)); strings.Contains(text, "knight") {
		t.Errorf("a piece with one kind of move needs no key:\n%s", text)
	}
}

func TestEveryVisitIsListed(t *testing.T) {
	there, back := client.Step{RowDelta: 1}, client.Step{RowDelta: -1}
	shows(t, walk(client.Piece{}, at(0, 0), 2, there, back), "0,2,4", "0,2,4", "1,3")
	shows(t, walk(client.Piece{}, at(0, 0), 6, there, back), "0*: after moves 0, 2, 4, ..., 12", "0*", "1*: after moves 1, 3, 5, ..., 11")
}

func TestALossHasItsReason(t *testing.T) {
	scene := Scene{IsGame: true, Board: client.NewBoard(4, 8), From: at(1, 8), To: at(2, 1), Result: client.Result{Outcome: client.Loss, Moves: 1}, Needs: []int64{4, 5, -1}}
	shows(t, scene, "p1(5)", "Knight on 1,8, pawn on 2,1: loss in 1 move", "no", "The pawn reaches the top row on its move 2.")
	scene.To, scene.Result.Moves, scene.Needs = at(4, 1), 0, nil
	shows(t, scene, "The pawn starts on the top row")
}

func TestColourOnlyIfAskedFor(t *testing.T) {
	for _, coloured := range []bool{false, true} {
		terminal := Terminal{Coloured: coloured}
		scene, _ := terminal.Scene(upward(3))
		for _, text := range []string{scene, terminal.Map(ramp(1, 1, 0))} {
			if strings.Contains(text, "\x1b[") != coloured {
				t.Errorf("coloured is %v, but the text is %q", coloured, text)
			}
		}
	}
}

func TestATerminalsSquaresAreNotPink(t *testing.T) {
	for _, square := range []look.Colour{look.LightSquare, look.DarkSquare} {
		if _, green, blue, _ := terminalColours.Convert(square).RGBA(); green <= blue {
			t.Errorf("%v is shown as %v", square, terminalColours.Convert(square))
		}
	}
}

func TestANarrowTerminalLosesNoSquare(t *testing.T) {
	for _, width := range []int{40, 61, 80} {
		text := Terminal{Width: width}.Map(ramp(2, 100, 1000))
		for line := range strings.Lines(text) {
			if len(line) > width+1 {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		for moves := 1001; moves < 1199; moves++ {
			if strings.Count(text, strconv.Itoa(moves)) != 1 {
				t.Fatalf("%d is not once in\n%s", moves, text)
			}
		}
	}
}

func TestLegendsGoByEvenSteps(t *testing.T) {
	for want, m := range map[string]Map{
		"0 1 2": ramp(1, 3, 0),
		"3 4–5 6–7 8–9 10–11 12–13 14–15":            ramp(1, 13, 3),
		"7–9 10–19 20–29 30–39 40–49 50–59 60–69 70": ramp(8, 8, 7),
	} {
		var got []string
		for _, entry := range m.banded().legend() {
			got = append(got, entry.text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestAFarMapKeepsItsNumbers(t *testing.T) {
	got := texts(t, ramp(3, 3, 1e17+398).SVG())
	if !slices.Contains(got, "add 100000000000000300 to each distance") || !slices.Contains(got, "106") {
		t.Errorf("got %q", got)
	}
}

func TestAnImageIsNeverEnlarged(t *testing.T) {
	for _, side := range []int64{41, 333, 1200} {
		var document struct {
			Image struct {
				Width int    `xml:"width,attr"`
				Data  string `xml:"href,attr"`
			} `xml:"image"`
		}
		if err := xml.Unmarshal(ramp(2, side, 0).SVG(), &document); err != nil {
			t.Fatal(err)
		}
		_, data, _ := strings.Cut(document.Image.Data, ",")
		size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		if shown := document.Image.Width; err != nil || shown%int(side) != 0 || size.Width%shown != 0 {
			t.Errorf("%d squares have %d pixels, shown as %d: %v", side, size.Width, shown, err)
		}
	}
}
