package draw

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// A map shows its numbers if they are short and it has few squares on a side.
const mostNumberedSide, longestNumber = 40, 4

// SVG draws the map with a legend. A small map shows its numbers, and a large one is an image.
func (m Map) SVG() []byte {
	const numberedCell = 40
	b := m.banded()
	b.shorten()
	isNumbered := max(b.Rows, b.Columns) <= mostNumberedSide && len(b.label(b.most)) <= longestNumber
	var c *canvas
	if isNumbered {
		c = newCanvas(b.frame, numberedCell, b.caption())
		c.fillSquares(b.colourOf)
		c.ruleSquares()
		b.drawNumbers(c)
	} else {
		c = newCanvas(b.frame, imageCell(b.frame), b.caption())
		c.fillSquaresAsImage(b.colourOf)
	}
	c.markSquares(look.Wall, b.colourOf)
	c.markSquares(look.Unreachable, b.colourOf)
	b.drawMen(c, isNumbered)
	if b.shows(b.Start) {
		c.standOnMap(b.Start, signOf(b.Piece))
	}
	b.drawLegend(c)
	return c.finish(b.baseNote())
}

func (b *bandedMap) drawNumbers(c *canvas) {
	numberFont := font{size: 14, anchor: "middle", colour: look.Ink}
	for square := range b.squares {
		if moves := b.movesTo(square); moves > 0 && !b.men[square] {
			c.text(c.centre(square), numberFont, b.label(moves))
		}
	}
}

// drawMen gives each man his distance too, if the map is numbered.
func (b *bandedMap) drawMen(c *canvas, isNumbered bool) {
	for _, square := range b.Men {
		switch {
		case !b.men[square]:
		case isNumbered && b.movesTo(square) >= 0:
			centre, side := c.besideNumber(square)
			c.sign(centre, side, look.Man)
			c.cornerNumber(square, b.label(b.movesTo(square)))
		default:
			c.sign(c.centre(square), c.cell, look.Man)
		}
	}
}

func (b *bandedMap) drawLegend(c *canvas) {
	if bands := b.legend(); len(bands) > 0 {
		for _, band := range bands {
			c.legendBand(band.text, b.fill(band.moves))
		}
		c.endScale("moves")
	}
	if b.shows(b.Start) {
		c.legendSign("start", signOf(b.Piece))
	}
	if len(b.men) > 0 {
		c.legendSign("man", look.Man)
	}
	if b.has(client.MapUnreachable) {
		c.legendGround("unreachable", look.Unreachable)
	}
	if b.has(client.MapBlocked) {
		c.legendGround("blocked", look.Wall)
	}
}
