package draw

import (
	"fmt"
	"math"

	"github.com/knightly/knightly/internal/look"
)

// signBox is the side of the box in which a sign's path is given.
const signBox = 100

func (c *canvas) box(centre point, width, height float64, fill look.Colour) {
	fmt.Fprintf(&c.body,
		`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s" shape-rendering="crispEdges"/>`+"\n",
		centre.x-width/2, centre.y-height/2, width, height, fill)
}

// placement returns the transform that fits a sign's box to a square with the given centre and side.
func placement(centre point, side float64) string {
	return fmt.Sprintf("translate(%.1f %.1f) scale(%.3f)", centre.x-side/2, centre.y-side/2, side/signBox)
}

// mark draws a sign with no outline, as a part of the ground.
func (c *canvas) mark(centre point, side float64, mark look.Sign) {
	fmt.Fprintf(&c.body, `<path transform="%s" d="%s" fill="%s"/>`+"\n", placement(centre, side), mark.Path, mark.Fill)
}

// outline returns the attributes that draw a line of paper under a shape's edge.
func outline(width int) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="%d" stroke-linejoin="round" paint-order="stroke"`, look.Paper, width)
}

// sign draws something that stands on the board.
func (c *canvas) sign(centre point, side float64, sign look.Sign) {
	fmt.Fprintf(&c.body, `<path transform="%s" d="%s" fill="%s" %s/>`+"\n",
		placement(centre, side), sign.Path, sign.Fill, outline(look.OutlineWidth))
}

// A counter is a style of numbered disc. The piece's is solid and the pawn's hollow, so they differ without colour.
type counter struct{ fill, rim, ink look.Colour }

var (
	pieceCounter = counter{fill: look.PieceColour, rim: look.Paper, ink: look.Paper}
	pawnCounter  = counter{fill: look.Paper, rim: look.PawnColour, ink: look.PawnColour}
)

// counter draws a label on a disc, which stretches sideways to hold a long one.
func (c *canvas) counter(centre point, radius float64, style counter, label string) {
	width := counterWidth(radius, label)
	c.roundedBox(centre, width, 2*radius, radius, style.fill, style.rim)
	c.number(centre, counterTextSize(radius), width-counterPadding, style.ink, label)
}

const counterPadding = 6

func counterTextSize(radius float64) float64 { return 3 + 0.8*radius }

func counterWidth(radius float64, label string) float64 {
	const mostWidth = 36
	return min(mostWidth, max(2*radius, textWidth(label, counterTextSize(radius))+counterPadding))
}

// tag draws a small note on the piece's moves.
func (c *canvas) tag(centre point, label string) {
	const size, height = 10, 14
	width := max(height, textWidth(label, size)+6)
	c.roundedBox(centre, width, height, 2, look.Paper, look.PieceColour)
	c.number(centre, size, width, look.PieceColour, label)
}

func (c *canvas) roundedBox(centre point, width, height, radius float64, fill, rim look.Colour) {
	fmt.Fprintf(&c.body,
		`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%.1f" fill="%s" stroke="%s" stroke-width="1.5"/>`+"\n",
		centre.x-width/2, centre.y-height/2, width, height, radius, fill, rim)
}

// An arrowEnd is a point, and how far an arrow keeps from it so as not to touch what stands there.
type arrowEnd struct {
	point
	clearance float64
}

// leftOf returns the shift that takes a line the given distance to its left.
func leftOf(from, to point, distance float64) (right, down float64) {
	length := math.Hypot(to.x-from.x, to.y-from.y)
	return distance * (to.y - from.y) / length, distance * (from.x - to.x) / length
}

// arrow has an outline, so that it shows where it leaps over a wall or crosses another.
func (c *canvas) arrow(from, to arrowEnd, colour look.Colour) {
	const headLength = 9
	right, down := to.x-from.x, to.y-from.y
	degrees := math.Atan2(down, right) * 180 / math.Pi
	neck := math.Hypot(right, down) - to.clearance - headLength
	tail := min(from.clearance, neck)
	path := fmt.Sprintf("M%.1[1]f -1.4H%.1[2]fv-3.6l%[3]d 5l-%[3]d 5v-3.6H%.1[1]fz", tail, neck, headLength)
	fmt.Fprintf(&c.body, `<path transform="translate(%.1f %.1f) rotate(%.1f)" d="%s" fill="%s" %s/>`+"\n",
		from.x, from.y, degrees, path, colour, outline(2))
}

// tagArrow puts a label on the middle of an arrow, or beside a short one.
func (c *canvas) tagArrow(from, to point, label string) {
	middle := point{(from.x + to.x) / 2, (from.y + to.y) / 2}
	if math.Hypot(to.x-from.x, to.y-from.y) < 2*c.cell {
		middle = middle.moved(leftOf(from, to, 14))
	}
	c.tag(middle, label)
}
