package draw

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// A colouring gives each square its colour.
type colouring func(client.Square) look.Colour

// fillSquares draws each square as a shape of its own.
func (c *canvas) fillSquares(colourOf colouring) {
	for square := range c.squares {
		c.box(c.centre(square), c.cell, c.cell, colourOf(square))
	}
}

// ruleSquares parts neighbours of one colour by a faint line.
func (c *canvas) ruleSquares() {
	fmt.Fprintf(&c.body, `<path stroke="%s" stroke-opacity="0.6" shape-rendering="crispEdges" d="`, look.Paper)
	for y := int64(1); y < c.Rows; y++ {
		fmt.Fprintf(&c.body, "M%.0f %.1fh%.0f", c.left, c.top+c.cell*float64(y)-0.5, c.cell*float64(c.Columns))
	}
	for x := int64(1); x < c.Columns; x++ {
		fmt.Fprintf(&c.body, "M%.1f %.0fv%.0f", c.left+c.cell*float64(x)-0.5, c.top, c.cell*float64(c.Rows))
	}
	c.body.WriteString("\"/>\n")
}

// leastMarkedCell is the side of the smallest square that shows a mark.
const leastMarkedCell = 8

// markSquares draws a ground's mark on each square that has its colour, unless the squares are too small for one.
func (c *canvas) markSquares(ground look.Ground, colourOf colouring) {
	if c.cell < leastMarkedCell {
		return
	}
	// One path covers all the squares, and a pattern fills it, so that a large board makes a small document.
	var area bytes.Buffer
	for square := range c.squares {
		if colourOf(square) == ground.Colour {
			corner := c.centre(square).moved(-c.cell/2, -c.cell/2)
			fmt.Fprintf(&area, "M%.0f %.0fh%.0[3]fv%.0[3]fh-%.0[3]fz", corner.x, corner.y, c.cell)
		}
	}
	if area.Len() == 0 {
		return
	}
	// The name has all that the pattern depends on, so that several pictures may stand in one page.
	name := fmt.Sprintf("mark-%s-%.0f-%.0f", ground.Colour.String()[1:], c.cell, c.left)
	fmt.Fprintf(&c.body,
		`<pattern id="%s" x="%.0f" y="%.0f" width="%.0[4]f" height="%.0[4]f" patternUnits="userSpaceOnUse">`+"\n",
		name, c.left, c.top, c.cell)
	c.mark(point{c.cell / 2, c.cell / 2}, c.cell, ground.Mark)
	fmt.Fprintf(&c.body, "</pattern>\n"+`<path fill="url(#%s)" d="%s"/>`+"\n", name, &area)
}

// imageCell returns the side of a square for a map that is too large for numbers. It is a whole number of pixels.
func imageCell(f frame) float64 {
	const largestCell, usualSide = 36, 1000
	return float64(min(largestCell, max(1, usualSide/max(f.Rows, f.Columns))))
}

// fillSquaresAsImage gives the image several times as many pixels as are shown. Some renderers blur an image that
// they enlarge, whatever it asks for.
func (c *canvas) fillSquaresAsImage(colourOf colouring) {
	const mostPixels = 3000
	cell := int64(c.cell)
	scale := cell * max(1, mostPixels/(cell*max(c.Rows, c.Columns)))
	data := base64.StdEncoding.EncodeToString(encodePNG(c.frame, int(scale), colourOf))
	fmt.Fprintf(&c.body, `<image x="%.0f" y="%.0f" width="%d" height="%d" image-rendering="optimizeSpeed" `+
		`style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`+"\n",
		c.left, c.top, cell*c.Columns, cell*c.Rows, data)
}

// encodePNG draws each square as scale by scale pixels. There may be up to 256 colours.
func encodePNG(f frame, scale int, colourOf colouring) []byte {
	picture := image.NewPaletted(image.Rect(0, 0, scale*int(f.Columns), scale*int(f.Rows)), nil)
	indexes := map[look.Colour]uint8{}
	for y := range f.Rows {
		row := picture.Pix[int(y)*scale*picture.Stride:][:scale*picture.Stride]
		for x := range f.Columns {
			colour := colourOf(f.at(y, x))
			index, isKnown := indexes[colour]
			if !isKnown {
				index = uint8(len(picture.Palette))
				indexes[colour] = index
				picture.Palette = append(picture.Palette, colour)
			}
			for i := range scale * scale {
				row[i/scale*picture.Stride+int(x)*scale+i%scale] = index
			}
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // It has pixels and few colours, and a Buffer never fails.
	return encoded.Bytes()
}

// standOnMap draws the one sign that a map is about. It stays large enough to find, however small the squares.
func (c *canvas) standOnMap(square client.Square, sign look.Sign) {
	const leastSide = 24
	c.sign(c.centre(square), max(leastSide, c.cell), sign)
}

// cornerNumber writes a number in the bottom right corner of a square whose middle is taken.
func (c *canvas) cornerNumber(square client.Square, label string) {
	corner := c.centre(square).moved(c.cell/2-3, c.cell/2-8)
	c.text(corner, font{size: smallText, anchor: "end", colour: look.Ink, isBold: true}, label)
}

// besideNumber returns the centre and the side of a sign that leaves room for a cornerNumber.
func (c *canvas) besideNumber(square client.Square) (centre point, side float64) {
	return c.centre(square).moved(-0.09*c.cell, -0.11*c.cell), 0.8 * c.cell
}
