package draw

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"unicode"

	"github.com/knightly/knightly/internal/look"
)

const (
	smallText = 12
	// These are generous widths for a font size of 1. Digits are wider than most letters, and may fill a caption.
	characterWidth, digitWidth = 0.6, 0.7
)

// A font says how text is set. Its anchor is SVG's: start, middle or end.
type font struct {
	size   float64
	anchor string
	colour look.Colour
	isBold bool
}

func textWidth(text string, size float64) (width float64) {
	for _, character := range text {
		if unicode.IsDigit(character) {
			width += digitWidth * size
		} else {
			width += characterWidth * size
		}
	}
	return width
}

func escape(text string) string {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // A Buffer never fails.
	return escaped.String()
}

// text writes content with the middle of its height at the given point.
func (c *canvas) text(at point, f font, content string) {
	var weight string
	if f.isBold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(&c.body, `<text x="%.1f" y="%.1f" font-size="%.1f"%s text-anchor="%s" fill="%s">%s</text>`+"\n",
		at.x, at.y+0.35*f.size, f.size, weight, f.anchor, f.colour, escape(content))
	if f.anchor == "start" {
		c.width = max(c.width, at.x+textWidth(content, f.size))
	}
}

// number writes a bold label that is centred on a point, and shrinks it if it would be wider than room.
func (c *canvas) number(at point, size, room float64, colour look.Colour, label string) {
	size = min(size, room/textWidth(label, 1))
	c.text(at, font{size: size, anchor: "middle", colour: colour, isBold: true}, label)
}
