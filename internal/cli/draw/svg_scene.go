package draw

import (
	"image/color"
	"slices"
	"strconv"
)

const sceneCell, stopRadius = 48, 13

// SVG draws the board with the piece's numbered moves and the pawn's path.
func (s Scene) SVG() ([]byte, error) {
	l, err := s.layOut(limit{rows: 100, columns: 100, moves: MostMoves})
	if err != nil {
		return nil, err
	}
	c := newCanvas(l.frame, sceneCell, l.caption())
	for square := range l.squares {
		if l.blocked[square] {
			c.square(square, blockedSquareColour)
		} else {
			c.square(square, squareColour(square))
		}
	}
	l.drawMarks(c)
	l.drawArrows(c)
	l.drawDiscs(c)
	l.drawLegend(c)
	return c.finish(l.notes()...), nil
}

// drawMarks draws the men and a tour's stops, which lie under the route.
func (l *layout) drawMarks(c *canvas) {
	for square := range l.squares {
		x, y := c.centre(square)
		switch {
		case l.men[square]:
			c.disc(x, y, stopRadius+7, manColour, manColour, "")
		case l.stops[square]:
			c.disc(x, y, stopRadius+6, white, stopColour, "")
		}
	}
}

func moverColour(names []string, name string) color.RGBA {
	return moverColours[max(0, slices.Index(names, name))%len(moverColours)]
}

func (l *layout) drawArrows(c *canvas) {
	for i := 1; i < len(l.pawnPath); i++ {
		c.arrow(l.pawnPath[i-1], l.pawnPath[i], stopRadius-2, pawnColour, "")
	}
	names := l.namedMovers()
	for i, name := range l.movers {
		colour := moverColour(names, name)
		if names == nil {
			name = ""
		}
		if l.path[i] != l.path[i+1] {
			c.arrow(l.path[i], l.path[i+1], stopRadius, colour, name)
		}
	}
}

func (l *layout) drawDiscs(c *canvas) {
	for turn, square := range l.pawnPath {
		x, y := c.centre(square)
		if l.visits(square) == nil {
			c.disc(x, y, stopRadius-2, white, pawnColour, strconv.Itoa(turn))
		} else {
			c.disc(x, y, stopRadius+4, white, pawnColour, "")
		}
		if need := l.need(turn); need != "" {
			c.tag(x+stopRadius+2, y-stopRadius, need, pieceColour)
		}
	}
	for square := range l.squares {
		if x, y := c.centre(square); l.targets[square] {
			c.disc(x, y, stopRadius+4, white, pawnColour, "")
		}
	}
	for move, square := range l.path {
		if x, y := c.centre(square); slices.Index(l.path, square) == move {
			c.disc(x, y, stopRadius, pieceColour, pieceColour, l.visitLabel(square))
		}
	}
}

func (l *layout) drawLegend(c *canvas) {
	disc := func(fill, ring color.RGBA, text string) {
		c.legendEntry(text, func(x, y float64) { c.disc(x, y, 6, fill, ring, "") })
	}
	if l.IsGame {
		disc(pieceColour, pieceColour, "pursuer, by move")
		disc(white, pawnColour, "pawn, by move")
	} else {
		disc(pieceColour, pieceColour, "piece, by move")
	}
	if len(l.targets) > 0 {
		disc(white, pawnColour, "target")
	}
	if len(l.stops) > 0 {
		disc(white, stopColour, "stop")
	}
	if len(l.men) > 0 {
		disc(manColour, manColour, "man")
	}
	if len(l.blocked) > 0 {
		c.legendEntry("blocked", func(x, y float64) { c.box(x-7, y-7, 14, blockedSquareColour) })
	}
	if l.need(1) != "" {
		c.legendEntry(needsLegend, func(x, y float64) { c.tag(x, y, "n", pieceColour) })
	}
	names := l.namedMovers()
	for _, name := range names {
		if title := moverTitle(name); title != name && len(name) <= 2 {
			c.legendEntry(title, func(x, y float64) { c.tag(x, y, name, moverColour(names, name)) })
		}
	}
}
