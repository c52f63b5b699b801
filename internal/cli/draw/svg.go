package draw

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strconv"
)

// SVG draws the board with the piece's numbered moves and the pawn's path.
func (s Scene) SVG() ([]byte, error) {
	l, err := s.layOut(limit{rows: 100, columns: 100, moves: 250})
	if err != nil {
		return nil, err
	}
	const cell, radius = 44, 13
	c := newCanvas(l.frame, cell, s.Caption)
	for i := range l.Rows * l.Columns {
		if square := l.at(i/l.Columns, i%l.Columns); l.blocked[square] {
			c.square(square, blockedSquareColour)
		} else {
			c.square(square, squareColour(square))
		}
	}
	for i := 1; i < len(l.pawnPath); i++ {
		c.arrow(l.pawnPath[i-1], l.pawnPath[i], radius-2, pawnColour)
	}
	for i := 1; i < len(l.path); i++ {
		if l.path[i] != l.path[i-1] {
			c.arrow(l.path[i-1], l.path[i], radius, pieceColour)
		}
	}
	l.drawStops(c, radius)
	return c.finish(l.drawLegend(c)), nil
}

func (l *layout) drawStops(c *canvas, radius float64) {
	for turn, square := range l.pawnPath {
		x, y := c.centre(square)
		if l.visits(square) == "" {
			c.disc(x, y, radius-2, white, pawnColour, strconv.Itoa(turn))
		} else {
			c.disc(x, y, radius+4, white, pawnColour, "")
		}
	}
	if !l.IsGame {
		x, y := c.centre(l.To)
		c.disc(x, y, radius+4, white, pawnColour, "")
	}
	for move, square := range l.path {
		if x, y := c.centre(square); slices.Index(l.path, square) == move {
			c.disc(x, y, radius, pieceColour, pieceColour, l.visits(square))
		}
	}
}

func (l *layout) drawLegend(c *canvas) (footer float64) {
	x, y := float64(margin), c.bottom()+40
	entry := func(fill, ring color.RGBA, text string) {
		c.disc(x+7, y, 6, fill, ring, "")
		x = c.text(x+20, y, smallText, "start", textColour, text)
	}
	if l.IsGame {
		entry(pieceColour, pieceColour, "pursuer, by move")
		entry(white, pawnColour, "pawn, by move")
	} else {
		entry(pieceColour, pieceColour, "piece, by move")
		entry(white, pawnColour, "target ")
	}
	if len(l.blocked) > 0 {
		c.box(x, y-7, 14, blockedSquareColour)
		c.text(x+20, y, smallText, "start", textColour, "blocked")
	}
	return y
}

// SVG draws the map with a legend. Small maps show their numbers; a large one is a pixel a square.
func (m Map) SVG() []byte {
	const mostNumbered, largeSide = 40, 900
	h := m.colour()
	side := max(h.Rows, h.Columns)
	var c *canvas
	if digits := len(distanceLabel(h.most)); side <= mostNumbered && digits <= 4 {
		c = newCanvas(h.frame, 36, m.Caption)
		for i := range h.Rows * h.Columns {
			square, moves := h.at(i/h.Columns, i%h.Columns), h.moves(i/h.Columns, i%h.Columns)
			c.square(square, h.fill(moves))
			if x, y := c.centre(square); moves >= 0 {
				c.text(x, y, 13, "middle", textColourOn(h.fill(moves)), distanceLabel(moves))
			}
		}
	} else {
		c = newCanvas(h.frame, min(36, largeSide/float64(side)), m.Caption)
		c.add(`<image x="%.1f" y="%.1f" width="%.1f" height="%.1f" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`,
			c.left, c.top, c.cell*float64(h.Columns), max(1, c.cell*float64(h.Rows)), base64.StdEncoding.EncodeToString(h.pixels()))
	}

	y := c.bottom() + 40
	x := c.text(margin, y, smallText, "start", textColour, "moves:")
	right := max(c.width, 360)
	for _, k := range h.legend() {
		if x+24+characterWidth*smallText*float64(len(k.text)) > right {
			x, y = margin, y+22
		}
		c.box(x+4, y-7, 14, h.fill(k.moves))
		x = c.text(x+22, y, smallText, "start", textColour, k.text) + 4
	}
	return c.finish(y)
}

func (h colouredMap) pixels() []byte {
	picture := image.NewRGBA(image.Rect(0, 0, int(h.Columns), int(h.Rows)))
	for y := range h.Rows {
		for x := range h.Columns {
			picture.SetRGBA(int(x), int(y), h.fill(h.moves(y, x)))
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // it has pixels, and a Buffer never fails
	return encoded.Bytes()
}
