package draw

import (
	"math"

	"github.com/knightly/knightly/internal/look"
)

const (
	legendLine = 26
	noteLine   = 17
	// symbolSide is the size of a sign or a ground in the legend.
	symbolSide = 20
	// leastLegendWidth keeps the legend of a narrow board from becoming a column.
	leastLegendWidth = 340
)

var legendFont = font{size: smallText, anchor: "start", colour: look.Ink}

// reserve returns the left end of a stretch of the legend, which is on a new line if the present one is too full.
func (c *canvas) reserve(width float64) point {
	if c.legendEnd.x > margin && c.legendEnd.x+width > max(c.width, leastLegendWidth) {
		c.breakLegend()
	}
	start := c.legendEnd
	c.legendEnd.x += width
	c.width = max(c.width, c.legendEnd.x)
	return start
}

func (c *canvas) breakLegend() { c.legendEnd = point{margin, c.legendEnd.y + legendLine} }

// legendEntry adds a meaning, and returns the centre of the space that it leaves for the symbol.
func (c *canvas) legendEntry(meaning string) point {
	const gapAfterSymbol, gapAfterEntry = 5, 14
	start := c.reserve(symbolSide + gapAfterSymbol + textWidth(meaning, smallText))
	c.text(start.moved(symbolSide+gapAfterSymbol, 0), legendFont, meaning)
	c.legendEnd.x += gapAfterEntry
	return start.moved(symbolSide/2, 0)
}

func (c *canvas) legendSign(meaning string, sign look.Sign) {
	c.sign(c.legendEntry(meaning), symbolSide+2, sign)
}

func (c *canvas) legendGround(meaning string, ground look.Ground) {
	centre := c.legendEntry(meaning)
	c.box(centre, symbolSide, symbolSide, ground.Colour)
	c.mark(centre, symbolSide, ground.Mark)
}

// legendBand adds a labelled band of colour. Bands touch, and so make a scale.
func (c *canvas) legendBand(label string, colour look.Colour) {
	width := max(26, textWidth(label, smallText)+8)
	centre := c.reserve(width).moved(width/2, 0)
	c.box(centre, width, symbolSide, colour)
	c.text(centre, font{size: smallText, anchor: "middle", colour: look.Ink}, label)
}

// endScale gives the unit of the bands, and ends their line.
func (c *canvas) endScale(unit string) {
	const gap = 6
	start := c.reserve(gap + textWidth(unit, smallText))
	c.text(start.moved(gap, 0), legendFont, unit)
	c.legendEnd.x = math.Inf(1) // No further entry fits on this line.
}

// addNotes writes sentences under the legend, and wraps them so that they do not widen the picture.
func (c *canvas) addNotes(notes []string) {
	characters := int((max(c.width, leastLegendWidth) - margin) / textWidth(" ", smallText))
	noteFont := font{size: smallText, anchor: "start", colour: look.FaintInk}
	lineHeight := float64(legendLine)
	for _, note := range notes {
		for _, line := range wrap(note, characters) {
			c.legendEnd.y += lineHeight
			c.text(point{margin, c.legendEnd.y}, noteFont, line)
			lineHeight = noteLine
		}
	}
}
