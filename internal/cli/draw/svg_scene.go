package draw

import (
	"slices"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

const (
	sceneCell = 48
	// A counter is large in the middle of a square, and small in a corner, which lies cornerOffset away on each axis.
	largeCounter, smallCounter, cornerOffset = 12, 8, 14
)

// SVG draws the board with the piece's numbered moves and the pawn's path.
func (s Scene) SVG() ([]byte, error) {
	l, err := s.layOut(limit{rows: 100, columns: 100, moves: MostMoves})
	if err != nil {
		return nil, err
	}
	c := newCanvas(l.frame, sceneCell, l.caption())
	c.fillSquares(l.colourOf)
	c.markSquares(look.Wall, l.colourOf)
	l.drawArrows(c, l.pawnPath, look.PawnColour)
	l.drawArrows(c, l.path, look.PieceColour)
	for square := range l.squares {
		l.drawSigns(c, square)
		l.drawCounters(c, square)
	}
	l.tagArrows(c)
	l.drawLegend(c)
	return c.finish(l.notes()...), nil
}

func (l *layout) colourOf(square client.Square) look.Colour {
	if l.blocked[square] {
		return look.Wall.Colour
	}
	return squareColour(square)
}

// signsOn returns what stands on a square. The first sign takes its middle.
func (l *layout) signsOn(square client.Square) (signs []look.Sign) {
	if square == l.From {
		signs = append(signs, signOf(l.Piece))
	}
	if l.IsGame && square == l.To {
		signs = append(signs, look.Pawn)
	}
	if l.men[square] {
		signs = append(signs, look.Man)
	}
	if l.stops[square] {
		signs = append(signs, look.Stop)
	}
	if l.targets[square] {
		signs = append(signs, look.Target)
	}
	return signs
}

// drawSigns draws any second and third sign small, in the top corners.
func (l *layout) drawSigns(c *canvas, square client.Square) {
	centre := c.centre(square)
	for i, sign := range l.signsOn(square) {
		switch i {
		case 0:
			c.sign(centre, sceneCell, sign)
		case 1:
			c.sign(centre.moved(cornerOffset, -cornerOffset+1), sceneCell/2, sign)
		default:
			c.sign(centre.moved(-cornerOffset, -cornerOffset+1), sceneCell/2, sign)
		}
	}
}

// drawCounters numbers the moves that end on a square. A counter goes in a corner if the middle is taken.
func (l *layout) drawCounters(c *canvas, square client.Square) {
	centre, signs, visits := c.centre(square), l.signsOn(square), l.visitLabel(square)
	switch {
	case visits == "" || visits == "0":
	case len(signs) == 0:
		c.counter(centre, largeCounter, pieceCounter, visits)
	case signs[0] == look.Stop:
		c.number(centre, 13, 27, look.Paper, visits)
	default:
		c.counter(centre.moved(cornerOffset-overhang(visits), cornerOffset), smallCounter, pieceCounter, visits)
	}

	turn := slices.Index(l.pawnPath, square)
	if turn <= 0 {
		return
	}
	if visits == "" {
		c.counter(centre, largeCounter-1, pawnCounter, strconv.Itoa(turn))
	} else {
		c.counter(centre.moved(-cornerOffset, cornerOffset), smallCounter, pawnCounter, strconv.Itoa(turn))
	}
	if need := l.need(turn); need != "" {
		c.tag(centre.moved(cornerOffset, -cornerOffset), need)
	}
}

// overhang is how far a small counter must move in from its corner, for a long label to stay on the square.
func overhang(label string) float64 { return (counterWidth(smallCounter, label) - 2*smallCounter) / 2 }

func (l *layout) arrowEndAt(c *canvas, square client.Square) arrowEnd {
	const signRadius = 19
	if len(l.signsOn(square)) > 0 {
		return arrowEnd{c.centre(square), signRadius}
	}
	return arrowEnd{c.centre(square), counterWidth(largeCounter, l.visitLabel(square))/2 + 1}
}

// drawArrows draws the moves of a path. A move and its reverse each keep to their left, or one would hide the other.
func (l *layout) drawArrows(c *canvas, path []client.Square, colour look.Colour) {
	const laneOffset = 5
	for i := 1; i < len(path); i++ {
		if path[i-1] == path[i] {
			continue
		}
		from, to := l.arrowEndAt(c, path[i-1]), l.arrowEndAt(c, path[i])
		if hasMove(path, path[i], path[i-1]) {
			right, down := leftOf(from.point, to.point, laneOffset)
			from.point, to.point = from.moved(right, down), to.moved(right, down)
		}
		c.arrow(from, to, colour)
	}
}

func hasMove(path []client.Square, from, to client.Square) bool {
	for i := 1; i < len(path); i++ {
		if path[i-1] == from && path[i] == to {
			return true
		}
	}
	return false
}

// tagArrows says which piece makes each move, if there is a choice.
func (l *layout) tagArrows(c *canvas) {
	if l.namedMovers() == nil {
		return
	}
	for i, name := range l.movers {
		if name != "" {
			c.tagArrow(c.centre(l.path[i]), c.centre(l.path[i+1]), name)
		}
	}
}

func (l *layout) drawLegend(c *canvas) {
	piece := "piece"
	if l.IsGame {
		piece = "pursuer"
	}
	c.legendSign(piece, signOf(l.Piece))
	if len(l.path) > 1 {
		c.counter(c.legendEntry("after move n"), smallCounter+1, pieceCounter, "n")
	}
	if l.IsGame {
		c.breakLegend()
		c.legendSign("pawn", look.Pawn)
	}
	if len(l.pawnPath) > 1 {
		c.counter(c.legendEntry("after move n"), smallCounter, pawnCounter, "n")
	}
	if len(l.targets) > 0 {
		c.legendSign("target", look.Target)
	}
	if len(l.stops) > 0 {
		c.legendSign("stop", look.Stop)
	}
	if len(l.men) > 0 {
		c.legendSign("man", look.Man)
	}
	if len(l.blocked) > 0 {
		c.legendGround("blocked", look.Wall)
	}
	if l.need(1) != "" {
		c.tag(c.legendEntry(needsLegend), "n")
	}
	for _, name := range l.namedMovers() {
		if title := moverTitle(name); title != name && len(name) <= 2 {
			c.tag(c.legendEntry(title), name)
		}
	}
}
