package notation

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
)

func TestIntegers(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "-0": 0, "007": 7, "+3": 3, "\t3\u00a0": 3, "3.0": 3, "3,0": 3, "-3.00": -3, "3.": 3, "0.000": 0,
		"1234.000": 1234, "−4": -4, "–4": -4, "－１２": -12, "1.7E+01": 17, "-4.000e0": -4, "0E+00": 0, "120e-1": 12,
		"1,234,567": 1234567, "1.234.567,0": 1234567, "1\u202f234": 1234, "1'234": 1234, "1,234.0": 1234,
		"1000000000000000001": 1e18 + 1, "1,000,000,000,000,000,000": 1e18,
		"9007199254740991.0": 1<<53 - 1, "-9007199254740991.0": 1 - 1<<53,
	} {
		if got, err := Integer([]byte(text)); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "empty", " ": "empty", "1.000": "ambiguous", "-12,345": "ambiguous",
		"1.23457E+17": "lost digits", "1E+18": "lost digits", "9007199254740993.0": "lost digits",
		"9007199254740992.0": "lost digits", "-9007199254740992.0": "lost digits",
		"9223372036854775808": "outside", "-9223372036854775809": "outside",
		"3.5": "whole", "1,23": "whole", "1,234,0": "whole", "1e-1": "whole", "-": "whole", "NaN": "whole", "0x10": "whole", "1 2": "whole",
		"(4)": "minus sign first", "4-": "minus sign first", "99999999999999999999": "outside",
	} {
		if got, err := Integer([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %d, %v; want an error with %q", text, got, err, want)
		}
	}
}

func FuzzInteger(f *testing.F) {
	for _, seed := range []string{"-12", "3,0", "1.7E+01", "1,234,567", "−4", "9223372036854775808"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Integer([]byte(text))
		if want, plainErr := strconv.ParseInt(text, 10, 64); plainErr == nil && (err != nil || got != want) {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
		if want, floatErr := strconv.ParseFloat(text, 64); floatErr == nil && err == nil && float64(got) != want {
			t.Fatalf("got %d, want %g", got, want)
		}
	})
}

func TestSquares(t *testing.T) {
	got, err := Squares("3,5 e3;(-1,2)  a1,H8")
	want := []client.Square{{Row: 3, Column: 5}, {Row: 3, Column: 5}, {Row: -1, Column: 2}, {Row: 1, Column: 1}, {Row: 8, Column: 8}}
	if !slices.Equal(Numbering{}.AllToAPI(got, 0), want) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"3", "3,", "1,2,3", "e0", "ee3", "3.5,1", "a1,2"} {
		if got, err := Squares(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestWrittenSquaresReadBack(t *testing.T) {
	for _, style := range []Style{{}, {Algebraic: true}} {
		for row := int64(-1); row <= 2; row++ {
			for column := int64(-1); column <= 28; column++ {
				square := client.Square{Row: row, Column: column}
				text := style.Square(square)
				if got, err := Square(text); got.Square != square || err != nil {
					t.Errorf("%v, written as %q, came back as %v, %v", square, text, got, err)
				}
			}
		}
	}
}

func FuzzSquaresAndSizes(f *testing.F) {
	f.Add("3,5 e3;a1,b2")
	f.Add("8x8")
	f.Fuzz(func(t *testing.T, text string) {
		squares, _ := Squares(text)
		for _, square := range squares {
			for _, style := range []Style{{}, {Algebraic: true}} {
				if again, err := Square(style.Square(square.Square)); again.Square != square.Square || err != nil {
					t.Fatalf("%v came back as %v, %v", square, again, err)
				}
			}
		}
		if _, _, err := Size(text); err == nil && !strings.ContainsAny(text, "xX×") {
			t.Fatal("it is taken for a size")
		}
	})
}

func TestNumberings(t *testing.T) {
	// The square is the second in the top row of a board of 8 rows.
	square := client.Square{Row: 8, Column: 2}
	for numbering, texts := range map[Numbering][2]string{
		{}: {"8,2", "b8"}, {FromTop: true}: {"1,2", "b1"}, {FromZero: true}: {"7,1", "b8"}, {FromTop: true, FromZero: true}: {"0,1", "b1"},
	} {
		for _, text := range texts {
			if given, err := Square(text); err != nil || numbering.ToAPI(given, 8) != square {
				t.Errorf("%+v reads %s as %v, %v", numbering, text, numbering.ToAPI(given, 8), err)
			}
		}
		if got := (Style{Numbering: numbering}).On(8, 3).Square(square); got != texts[0] {
			t.Errorf("%+v writes %s", numbering, got)
		}
		if got := numbering.ToAPI(Given{Square: square}, 0); got != square {
			t.Errorf("%+v moves a square of the infinite board to %v", numbering, got)
		}
	}
}

func TestARouteHasOnlyNamesOrOnlyNumbers(t *testing.T) {
	zigzag := []client.Step{{Piece: "N", RowDelta: 2, ColumnDelta: -1}, {Piece: "N", RowDelta: 2, ColumnDelta: 1}}
	for want, leg := range map[string]client.Leg{
		"from b1: N to a3; N to b5":            {Start: client.Square{Row: 1, Column: 2}, Steps: zigzag, Times: 1},
		"from 1,1: N to 3,0; N to 5,1":         {Start: client.Square{Row: 1, Column: 1}, Steps: zigzag, Times: 1},
		"from 1,1: 30 times N(+2,+1) to 61,31": {Start: client.Square{Row: 1, Column: 1}, Steps: zigzag[1:], Times: 30},
	} {
		if got := (Style{Algebraic: true}).Route(client.Route{leg}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTitles(t *testing.T) {
	for want, piece := range map[string]client.Piece{
		"Knight": {}, "Rook, king or pawn": client.Pieces("pkr"), "Dragon horse": client.Betza("dragonHorse"),
		"Camel": client.Betza("C"), "Princess": client.Betza("princess"), "fWnD": client.Betza("fWnD"),
	} {
		if got := Title(piece); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
