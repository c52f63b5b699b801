package draw

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
)

// SVG draws the map with a legend. A small map shows its numbers, and a large one is an image.
func (m Map) SVG() []byte {
	const mostNumbered, numberedCell, largeSide = 40, 36, 1000
	b := m.banded()
	b.shorten()
	side := max(b.Rows, b.Columns)
	isNumbered := side <= mostNumbered && len(b.label(b.most)) <= 4
	var c *canvas
	if isNumbered {
		c = newCanvas(b.frame, numberedCell, b.caption())
		b.drawNumbers(c)
	} else {
		c = newCanvas(b.frame, float64(min(numberedCell, max(1, largeSide/side))), b.caption())
		b.drawImage(c)
	}

	c.legendText("moves:")
	for _, entry := range b.legend() {
		c.legendEntry(entry.text, func(x, y float64) { c.box(x-7, y-7, 14, b.fill(entry.moves)) })
	}
	b.drawMen(c, isNumbered)
	if !isNumbered && b.shows(b.Start) {
		ring := func(x, y float64) { c.disc(x, y, 4, white, pawnColour, "") }
		ring(c.centre(b.Start))
		c.legendEntry("start", ring)
	}
	return c.finish(b.baseNote())
}

// drawMen puts a disc on each man's square, with his distance on it if the map is numbered.
func (b *bandedMap) drawMen(c *canvas, isNumbered bool) {
	if len(b.men) == 0 {
		return
	}
	for _, square := range b.Men {
		if !b.men[square] {
			continue
		}
		var label string
		if moves := b.moves(b.place(square)); isNumbered && moves >= 0 {
			label = b.label(moves)
		}
		x, y := c.centre(square)
		c.disc(x, y, 0.36*c.cell, manColour, manColour, label)
	}
	c.legendEntry("man", func(x, y float64) { c.disc(x, y, 6, manColour, manColour, "") })
}

func (b *bandedMap) drawNumbers(c *canvas) {
	for i := range b.Rows * b.Columns {
		square, moves := b.at(i/b.Columns, i%b.Columns), b.moves(i/b.Columns, i%b.Columns)
		c.square(square, b.fill(moves))
		if x, y := c.centre(square); moves >= 0 {
			c.text(x, y, 13, "middle", textColourOn(b.fill(moves)), b.label(moves))
		}
	}
}

// drawImage gives each square a whole number of pixels, and the image several times
// as many as are shown. Some renderers blur an image that they enlarge, whatever it asks for.
func (b *bandedMap) drawImage(c *canvas) {
	const mostPixels = 3000
	cell := int64(c.cell)
	scale := cell * max(1, mostPixels/(cell*max(b.Rows, b.Columns)))
	c.add(`<image x="%.0f" y="%.0f" width="%d" height="%d" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`,
		c.left, c.top, cell*b.Columns, cell*b.Rows, base64.StdEncoding.EncodeToString(b.pixels(int(scale))))
}

func (b *bandedMap) pixels(scale int) []byte {
	picture := image.NewPaletted(image.Rect(0, 0, scale*int(b.Columns), scale*int(b.Rows)), nil)
	indexes := map[color.RGBA]uint8{}
	for y := range b.Rows {
		row := picture.Pix[int(y)*scale*picture.Stride:][:scale*picture.Stride]
		for x := range b.Columns {
			fill := b.fill(b.moves(y, x))
			index, isKnown := indexes[fill]
			if !isKnown {
				index = uint8(len(picture.Palette))
				indexes[fill], picture.Palette = index, append(picture.Palette, fill)
			}
			for i := range scale * scale {
				row[i/scale*picture.Stride+int(x)*scale+i%scale] = index
			}
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // it has pixels and few colours, and a Buffer never fails
	return encoded.Bytes()
}
