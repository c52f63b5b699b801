package draw

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/knightly/knightly/client"
)

// A canvas is an SVG document being written: a caption, a framed board, and a footer.
type canvas struct {
	frame
	body      bytes.Buffer
	cell      float64 // a square's side
	left, top float64 // the board's corner
	width     float64 // of all that has been drawn
}

const (
	margin    = 16
	smallText = 12
	// characterWidth is a generous width of a character, for a font size of 1.
	characterWidth = 0.6
)

var (
	textColour  = color.RGBA{34, 34, 34, 255}
	labelColour = color.RGBA{102, 102, 102, 255}
	white       = color.RGBA{255, 255, 255, 255}
)

func newCanvas(f frame, cell float64, caption string) *canvas {
	c := &canvas{frame: f, cell: cell, left: margin + 6 + characterWidth*smallText*float64(f.rowLabelWidth()), top: 44}
	c.width = c.left + cell*float64(f.Columns)
	c.text(margin, 22, 15, "start", textColour, caption)

	// Label only every 1st, 2nd, 5th, 10th... row or column, so that labels do not overlap.
	every := func(room float64) int64 {
		for n := int64(1); ; n *= 10 {
			for _, step := range []int64{n, 2 * n, 5 * n} {
				if float64(step)*cell >= room {
					return step
				}
			}
		}
	}
	for y := range f.Rows {
		if square := f.at(y, 0); square.Row%every(1.5*smallText) == 0 {
			_, middle := c.centre(square)
			c.text(c.left-6, middle, smallText, "end", labelColour, f.rowLabel(y))
		}
	}
	for x := range f.Columns {
		label := f.columnLabel(x)
		step := every(24)
		if square := f.at(0, x); step > 1 {
			label = strconv.FormatInt(square.Column, 10)
			step = every(characterWidth * smallText * float64(2+max(len(label), len(strconv.FormatInt(f.at(0, f.Columns-1).Column, 10)))))
		}
		if square := f.at(0, x); square.Column%step == 0 {
			middle, _ := c.centre(square)
			c.text(middle, c.bottom()+smallText, smallText, "middle", labelColour, label)
		}
	}
	return c
}

func (c *canvas) bottom() float64 { return c.top + c.cell*float64(c.Rows) }

func (c *canvas) centre(s client.Square) (x, y float64) {
	row, column := c.place(s)
	return c.left + c.cell*(float64(column)+0.5), c.top + c.cell*(float64(row)+0.5)
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(&c.body, format+"\n", args...) }

// text writes content, centred on the line y, and returns about where it ends.
func (c *canvas) text(x, y, size float64, anchor string, fill color.RGBA, content string) (end float64) {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(content)) // a Buffer never fails
	c.add(`<text x="%.1f" y="%.1f" font-size="%.1f" text-anchor="%s" fill="%s">%s</text>`, x, y+0.35*size, size, anchor, hex(fill), &escaped)
	end = x
	if anchor == "start" {
		end += characterWidth * size * float64(utf8.RuneCountInString(content))
	}
	c.width = max(c.width, end)
	return end
}

func (c *canvas) box(x, y, side float64, fill color.RGBA) {
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" fill="%s" shape-rendering="crispEdges"/>`, x, y, side, hex(fill))
}

func (c *canvas) square(s client.Square, fill color.RGBA) {
	x, y := c.centre(s)
	c.box(x-c.cell/2, y-c.cell/2, c.cell, fill)
}

// disc draws a label on a disc.
func (c *canvas) disc(x, y, radius float64, fill, ring color.RGBA, label string) {
	c.add(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" stroke="%s" stroke-width="2"/>`, x, y, radius, hex(fill), hex(ring))
	if label != "" {
		c.text(x, y, min(1.1*radius, 1.7*radius/characterWidth/float64(len(label))), "middle", textColourOn(fill), label)
	}
}

// arrow runs between the rims of the discs on two squares.
func (c *canvas) arrow(from, to client.Square, rim float64, stroke color.RGBA) {
	x1, y1 := c.centre(from)
	x2, y2 := c.centre(to)
	length := math.Hypot(x2-x1, y2-y1)
	c.add(`<path transform="translate(%.1f %.1f) rotate(%.1f)" d="M%.1f -1.3H%.1fv-3.7l9 5l-9 5v-3.7H%.1[4]fz" fill="%[6]s"/>`,
		x1, y1, math.Atan2(y2-y1, x2-x1)*180/math.Pi, rim, length-rim-10, hex(stroke))
}

// finish returns the document, whose footer ends at the given height.
func (c *canvas) finish(footer float64) []byte {
	if note := c.columnNote(); note != "" {
		footer += 20
		c.text(margin, footer, smallText, "start", labelColour, note)
	}
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="none" stroke="%s"/>`,
		c.left, c.top, c.cell*float64(c.Columns), c.cell*float64(c.Rows), hex(labelColour))
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="Helvetica, Arial, sans-serif">
<rect width="100%%" height="100%%" fill="#fff"/>
%[3]s</svg>
`, c.width+margin, footer+margin+4, &c.body)
}
