package draw

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

const blendNote = "The squares are too small for marks. Where wins and stalemates alternate, their colours blend."

// SVG draws the map with a legend. A small map shows its numbers, and a large one is an image.
func (m PawnMap) SVG() []byte {
	f := m.framed()
	var c *canvas
	if f.fitsNumbers() {
		c = newCanvas(f.frame, sceneCell, f.caption())
		c.fillSquares(f.colourOf)
		c.ruleSquares()
		f.drawNumberedMarks(c)
	} else {
		c = newCanvas(f.frame, imageCell(f.frame), f.caption())
		c.fillSquaresAsImage(f.colourOf)
		for _, e := range endings {
			c.markSquares(e.ground, f.colourOf)
		}
	}
	for _, e := range endings {
		if meaning := f.meaningOf(e); meaning != "" {
			c.legendGround(meaning, e.ground)
		}
	}
	if f.shows(f.Pawn) {
		c.standOnMap(f.Pawn, look.Pawn)
		c.legendSign("pawn", look.Pawn)
	}
	if c.cell < leastMarkedCell {
		return c.finish(append([]string{blendNote}, pawnMapNotes...)...)
	}
	return c.finish(pawnMapNotes...)
}

func (f *framedPawnMap) fitsNumbers() bool {
	if max(f.Rows, f.Columns) > mostNumberedSide {
		return false
	}
	for square := range f.squares {
		if len(f.movesLabel(square)) > longestNumber {
			return false
		}
	}
	return true
}

func (f *framedPawnMap) colourOf(square client.Square) look.Colour {
	if square == f.Pawn {
		return look.Paper
	}
	return f.endingOn(square).ground.Colour
}

func (f *framedPawnMap) drawNumberedMarks(c *canvas) {
	for square := range f.squares {
		if square == f.Pawn {
			continue
		}
		mark := f.endingOn(square).ground.Mark
		if label := f.movesLabel(square); label == "" {
			c.mark(c.centre(square), c.cell, mark)
		} else {
			centre, side := c.besideNumber(square)
			c.mark(centre, side, mark)
			c.cornerNumber(square, label)
		}
	}
}
