package draw

import (
	"fmt"
	"image/color"

	"github.com/knightly/knightly/client"
)

var (
	lightSquare         = color.RGBA{242, 236, 208, 255}
	darkSquare          = color.RGBA{206, 180, 140, 255}
	pieceColour         = color.RGBA{31, 92, 166, 255}
	pawnColour          = color.RGBA{181, 48, 44, 255}
	blockedSquareColour = color.RGBA{66, 62, 58, 255}
	manColour           = color.RGBA{110, 110, 110, 255}
	stopColour          = color.RGBA{0, 121, 84, 255}

	textColour  = color.RGBA{34, 34, 34, 255}
	labelColour = color.RGBA{102, 102, 102, 255}
	white       = color.RGBA{255, 255, 255, 255}

	// moverColours tell a route's pieces apart, as do their labels.
	moverColours = []color.RGBA{pieceColour, {0, 121, 84, 255}, {142, 58, 150, 255}, {176, 84, 0, 255}, {60, 60, 60, 255}}

	// gradient darkens steadily, so that it can be read in greyscale and with colour blindness.
	gradient = []color.RGBA{{255, 246, 191, 255}, {150, 214, 160, 255}, {54, 163, 181, 255}, {40, 93, 166, 255}, {43, 30, 99, 255}}

	unreachableColour = color.RGBA{236, 236, 236, 255}
	blockedColour     = color.RGBA{122, 61, 48, 255}
)

func squareColour(s client.Square) color.RGBA {
	if (s.Row+s.Column)&1 == 0 {
		return darkSquare
	}
	return lightSquare
}

// gradientAt takes a position from 0 to 1.
func gradientAt(position float64) color.RGBA {
	position *= float64(len(gradient) - 1)
	i := min(int(position), len(gradient)-2)
	from, to, share := gradient[i], gradient[i+1], position-float64(i)
	part := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.RGBA{part(from.R, to.R), part(from.G, to.G), part(from.B, to.B), 255}
}

// textColourOn returns a colour of text that shows on background.
func textColourOn(background color.RGBA) color.RGBA {
	if 3*int(background.R)+6*int(background.G)+int(background.B) > 1250 {
		return color.RGBA{26, 26, 26, 255}
	}
	return white
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// terminalColours are the colours from 16 on of the 256 that most terminals have: a cube, and then greys.
var terminalColours = func() (palette color.Palette) {
	levels := []uint8{0, 95, 135, 175, 215, 255}
	for i := range 6 * 6 * 6 {
		palette = append(palette, color.RGBA{levels[i/36], levels[i/6%6], levels[i%6], 255})
	}
	for grey := uint8(8); grey <= 238; grey += 10 {
		palette = append(palette, color.RGBA{grey, grey, grey, 255})
	}
	return palette
}()

func terminalColour(c color.RGBA) int { return 16 + terminalColours.Index(c) }
