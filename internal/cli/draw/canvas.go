package draw

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// A canvas is an SVG document being written: a caption, a framed board, and a legend.
type canvas struct {
	frame
	caption   string
	body      bytes.Buffer
	cell      float64 // cell is the side of a square.
	left, top float64 // left and top place the board's corner.
	width     float64 // width covers all that has been drawn.

	legendEnd   point  // legendEnd is where the legend's next entry goes.
	columnsNote string // columnsNote explains the columns' labels, if they are cut short.
}

// A point is measured in pixels from the top left of a canvas.
type point struct{ x, y float64 }

func (p point) moved(right, down float64) point { return point{p.x + right, p.y + down} }

const margin = 16

// newCanvas puts the board's corner on a whole pixel, so that its squares have sharp edges.
func newCanvas(f frame, cell float64, caption string) *canvas {
	c := &canvas{frame: f, caption: caption, cell: cell, top: 46}
	c.left = math.Ceil(margin + 6 + digitWidth*smallText*float64(f.rowLabelWidth()))
	c.width = c.left + cell*float64(f.Columns)
	c.text(point{margin, 24}, font{size: 15, anchor: "start", colour: look.Ink, isBold: true}, caption)
	c.outlineBoard()
	c.labelRows()
	c.labelColumns()
	c.legendEnd = point{margin, c.bottom() + 44}
	return c
}

func (c *canvas) outlineBoard() {
	fmt.Fprintf(&c.body, `<rect x="%.1f" y="%.1f" width="%.0f" height="%.0f" fill="none" stroke="%s"/>`+"\n",
		c.left-0.5, c.top-0.5, c.cell*float64(c.Columns)+1, c.cell*float64(c.Rows)+1, look.FaintInk)
}

// every returns how many squares apart labels must be, if each needs the given room.
func (c *canvas) every(room float64) int64 {
	return roundStep(func(step int64) bool { return float64(step)*c.cell >= room })
}

func (c *canvas) labelRows() {
	labelFont := font{size: smallText, anchor: "end", colour: look.FaintInk}
	for y := range c.Rows {
		if c.rowNumber(y)%c.every(2*smallText) == 0 || c.Rows == 1 {
			c.text(point{c.left - 6, c.centre(c.at(y, 0)).y}, labelFont, c.rowLabel(y))
		}
	}
}

// labelColumns labels each column briefly if there is room, and otherwise some of them in full.
func (c *canvas) labelColumns() {
	label, step := c.columnLabel, int64(1)
	if c.every(2*smallText) == 1 {
		c.columnsNote = c.columnNote()
	} else {
		label = func(x int64) string { return strconv.FormatInt(c.columnNumber(x), 10) }
		widest := max(textWidth(label(0), smallText), textWidth(label(c.Columns-1), smallText))
		step = c.every(widest + 1.5*smallText)
	}
	labelFont := font{size: smallText, anchor: "middle", colour: look.FaintInk}
	for x := range c.Columns {
		if c.columnNumber(x)%step == 0 || c.Columns == 1 {
			middle := c.centre(c.at(0, x)).x
			c.text(point{middle, c.bottom() + smallText}, labelFont, label(x))
			c.width = max(c.width, middle+textWidth(label(x), smallText)/2-margin)
		}
	}
}

func (c *canvas) bottom() float64 { return c.top + c.cell*float64(c.Rows) }

func (c *canvas) centre(s client.Square) point {
	row, column := c.place(s)
	return point{c.left + c.cell*(float64(column)+0.5), c.top + c.cell*(float64(row)+0.5)}
}

const documentFormat = `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" ` +
	`viewBox="0 0 %.0[1]f %.0[2]f" font-family="Helvetica, Arial, sans-serif" role="img">
<title>%[3]s</title>
<rect width="100%%" height="100%%" fill="%[4]s"/>
%[5]s</svg>
`

// finish adds any notes that are not empty, and returns the document.
func (c *canvas) finish(notes ...string) []byte {
	c.addNotes(append(notes, c.columnsNote))
	width, height := c.width+margin, c.legendEnd.y+margin+8
	return fmt.Appendf(nil, documentFormat, width, height, escape(c.caption), look.Paper, &c.body)
}
