// Package look has the palette and the signs of every picture: the SVGs, the terminal's, and the playground's.
//
// Each thing has one colour and one sign, wherever it is drawn, and no two things share a sign.
// Only walls are dark. So nothing is told apart by its hue alone.
package look

import (
	"fmt"
	"image/color"
)

// A Colour is opaque.
type Colour struct{ R, G, B uint8 }

// RGBA implements color.Color.
func (c Colour) RGBA() (r, g, b, a uint32) { return color.RGBA{c.R, c.G, c.B, 255}.RGBA() }

// String returns c as SVG and CSS write it.
func (c Colour) String() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// MarshalText writes c as String does.
func (c Colour) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// These are the colours of text, of lines, and of what lies behind them.
var (
	Ink      = Colour{28, 32, 38}
	FaintInk = Colour{96, 102, 112}
	Paper    = Colour{255, 255, 255}
)

// These are the colours of a board's plain squares.
var (
	LightSquare = Colour{245, 239, 217}
	DarkSquare  = Colour{220, 202, 168}
)

// These are the colours of the piece that moves, with its route, and of the pawn, with its path.
var (
	PieceColour = Colour{24, 72, 164}
	PawnColour  = Colour{176, 42, 38}
)

// Heat colours distances, from the nearest to the farthest. It darkens
// steadily, so that it can be read in greyscale, but Ink shows on all of it.
var Heat = []Colour{{255, 240, 168}, {204, 236, 164}, {140, 210, 184}, {108, 180, 214}, {150, 138, 222}}

// A Ground is what a whole square can be. Its mark is drawn over its colour.
type Ground struct {
	Colour Colour `json:"colour"`
	Mark   Sign   `json:"mark"`
}

// These are the grounds that have no distance.
var (
	Wall = Ground{Colour{52, 56, 64}, Sign{
		Path: "M0 44L44 0h12L0 56zM0 94L94 0h6v6L6 100H0zM44 100l56-56v12l-44 44z", Fill: Colour{84, 90, 100},
	}}
	Unreachable = Ground{Colour{244, 245, 248}, Sign{
		Path: "M50 43a7 7 0 0 1 0 14 7 7 0 0 1 0-14z", Fill: Colour{132, 138, 148},
	}}
)

// These are the grounds of the pawn's map. Each says how the game ends if the pursuer starts there.
var (
	Win = Ground{Colour{104, 190, 136}, Sign{
		Path: "M22 54l9-9 12 12 27-29 9 9-36 38z", Fill: Colour{14, 78, 44},
	}}
	Stalemate = Ground{Colour{250, 214, 120}, Sign{
		Path: "M28 36h44v10H28zM28 54h44v10H28z", Fill: Colour{110, 74, 0},
	}}
	Loss = Ground{Colour{246, 240, 238}, Sign{
		Path: "M36 41l5-5 9 9 9-9 5 5-9 9 9 9-5 5-9-9-9 9-5-5 9-9z", Fill: Colour{150, 132, 128},
	}}
)
