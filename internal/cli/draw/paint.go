package draw

import (
	"fmt"
	"image/color"

	"github.com/knightly/knightly/internal/look"
)

// A cell is a square as a terminal shows it.
type cell struct {
	text            string
	ink, background look.Colour
}

// signCell stands for a sign, whose colour fills the whole square.
func signCell(text string, colour look.Colour) cell { return cell{text, look.Paper, colour} }

// wallCell has a lighter ink than the wall's mark, which is only a texture.
var wallCell = cell{"#", look.Unreachable.Mark.Fill, look.Wall.Colour}

func (t Terminal) paint(c cell) string {
	if !t.Coloured {
		return c.text
	}
	return fmt.Sprintf("\x1b[38;5;%d;48;5;%dm%s\x1b[0m", terminalColour(c.ink), terminalColour(c.background), c.text)
}

// terminalColours are the colours from 16 on of the 256 that most terminals have: a cube, and then greys.
var terminalColours = func() (palette color.Palette) {
	levels := []uint8{0, 95, 135, 175, 215, 255}
	for i := range 6 * 6 * 6 {
		palette = append(palette, look.Colour{R: levels[i/36], G: levels[i/6%6], B: levels[i%6]})
	}
	for grey := uint8(8); grey <= 238; grey += 10 {
		palette = append(palette, look.Colour{R: grey, G: grey, B: grey})
	}
	return palette
}()

// firstTerminalColour is the number by which a terminal knows the first of terminalColours.
const firstTerminalColour = 16

func terminalColour(c look.Colour) int { return firstTerminalColour + terminalColours.Index(c) }

// terminalHeat follows look.Heat in a terminal's colours. The nearest ones to it would give two bands one colour.
var terminalHeat = [mostBands]int{229, 193, 157, 151, 115, 79, 80, 74, 75, 111, 105, 104}

// terminalHeatOf returns the colour of one of a map's bands.
func terminalHeatOf(band, bands int64) look.Colour {
	number := terminalHeat[band*(mostBands-1)/max(1, bands-1)]
	return terminalColours[number-firstTerminalColour].(look.Colour)
}
