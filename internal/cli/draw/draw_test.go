package draw

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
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

func upward(moves int64) Scene {
	return Scene{
		Caption: "<b>&", From: client.Square{Row: 1, Column: 1e18}, To: client.Square{Row: 1 + moves, Column: 1e18},
		Result: client.Result{Outcome: client.Reachable, Moves: moves, Route: client.Route{
			{Start: client.Square{Row: 1, Column: 1e18}, Steps: []client.Step{{RowDelta: 1}}, Times: moves},
		}},
	}
}

func TestCaptionStaysText(t *testing.T) {
	scene, err := upward(3).SVG()
	if err != nil {
		t.Fatal(err)
	}
	small := Map{Caption: "<b>&", Window: client.Window{Rows: 1, Columns: 3}, Moves: []int64{client.MapBlocked, client.MapUnreachable, client.MapUnreachable}}
	large := Map{Caption: "<b>&", Window: client.Window{Rows: 2, Columns: 500}, Moves: slices.Repeat([]int64{0, 9e18}, 500)}
	for _, document := range [][]byte{scene, small.SVG(), large.SVG()} {
		if !slices.Contains(texts(t, document), "<b>&") {
			t.Errorf("no caption in %s", document)
		}
	}
}

func TestTooLarge(t *testing.T) {
	for _, moves := range []int64{120, 1e18} {
		_, terminalErr := upward(moves).Terminal(false)
		if _, err := upward(moves).SVG(); !errors.Is(err, ErrTooLarge) || !errors.Is(terminalErr, ErrTooLarge) {
			t.Errorf("%d moves: got %v and %v", moves, err, terminalErr)
		}
	}
}

func TestColourOnlyIfAskedFor(t *testing.T) {
	for _, coloured := range []bool{false, true} {
		scene, _ := upward(3).Terminal(coloured)
		for _, text := range []string{scene, Map{Window: client.Window{Rows: 1, Columns: 1}, Moves: []int64{0}}.Terminal(coloured)} {
			if strings.Contains(text, "\x1b[") != coloured {
				t.Errorf("coloured is %v, but the text is %q", coloured, text)
			}
		}
	}
}
