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

// SVG draws the board with the piece's numbered moves and the pawn's march.
func (s Scene) SVG() ([]byte, error) {
	st, err := s.layOut(limit{rows: 100, columns: 100, moves: 250})
	if err != nil {
		return nil, err
	}
	const cell, radius = 44, 13
	c := newCanvas(st.frame, cell, s.Caption)
	for i := range st.Rows * st.Columns {
		if square := st.at(i/st.Columns, i%st.Columns); st.blocked[square] {
			c.square(square, wallColour)
		} else {
			c.square(square, squareColour(square))
		}
	}
	for i := 1; i < len(st.march); i++ {
		c.arrow(st.march[i-1], st.march[i], radius-2, pawnColour)
	}
	for i := 1; i < len(st.path); i++ {
		if st.path[i] != st.path[i-1] {
			c.arrow(st.path[i-1], st.path[i], radius, pieceColour)
		}
	}
	st.drawStops(c, radius)
	return c.finish(st.drawLegend(c)), nil
}

func (st *stage) drawStops(c *canvas, radius float64) {
	for turn, square := range st.march {
		x, y := c.centre(square)
		if st.visits(square) == "" {
			c.disc(x, y, radius-2, white, pawnColour, strconv.Itoa(turn))
		} else {
			c.disc(x, y, radius+4, white, pawnColour, "")
		}
	}
	if !st.IsGame {
		x, y := c.centre(st.To)
		c.disc(x, y, radius+4, white, pawnColour, "")
	}
	for move, square := range st.path {
		if x, y := c.centre(square); slices.Index(st.path, square) == move {
			c.disc(x, y, radius, pieceColour, pieceColour, st.visits(square))
		}
	}
}

func (st *stage) drawLegend(c *canvas) (footer float64) {
	x, y := float64(margin), c.bottom()+40
	entry := func(fill, ring color.RGBA, text string) {
		c.disc(x+7, y, 6, fill, ring, "")
		x = c.text(x+20, y, smallText, "start", textColour, text)
	}
	if st.IsGame {
		entry(pieceColour, pieceColour, "pursuer, by move")
		entry(white, pawnColour, "pawn, by move")
	} else {
		entry(pieceColour, pieceColour, "piece, by move")
		entry(white, pawnColour, "target ")
	}
	if len(st.blocked) > 0 {
		c.box(x, y-7, 14, wallColour)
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
	if digits := len(heatLabel(h.most)); side <= mostNumbered && digits <= 4 {
		c = newCanvas(h.frame, 36, m.Caption)
		for i := range h.Rows * h.Columns {
			square, moves := h.at(i/h.Columns, i%h.Columns), h.moves(i/h.Columns, i%h.Columns)
			c.square(square, h.fill(moves))
			if x, y := c.centre(square); moves >= 0 {
				c.text(x, y, 13, "middle", ink(h.fill(moves)), heatLabel(moves))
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

func (h heat) pixels() []byte {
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
