package draw

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A Map is the distances to the squares of a window, row by row from the bottom left.
type Map struct {
	Caption string
	Style   notation.Style
	Window  client.Window
	Moves   []int64
}

// A heat is a map with its colours.
type heat struct {
	Map
	frame
	least, most int64 // most is below least if nothing is reachable
}

func (m Map) colour() heat {
	h := heat{Map: m, frame: frame{m.Window, m.Style}, most: slices.Max(m.Moves)}
	h.least = max(h.most, 0)
	for _, moves := range m.Moves {
		if moves >= 0 {
			h.least = min(h.least, moves)
		}
	}
	return h
}

func (h heat) moves(y, x int64) int64 { return h.Moves[(h.Rows-1-y)*h.Columns+x] }

func heatLabel(moves int64) string {
	switch moves {
	case client.MapUnreachable:
		return "."
	case client.MapBlocked:
		return "#"
	}
	return strconv.FormatInt(moves, 10)
}

var (
	// ramp darkens steadily, so that it reads in grey and to any eye.
	ramp = []color.RGBA{{255, 246, 191, 255}, {150, 214, 160, 255}, {54, 163, 181, 255}, {40, 93, 166, 255}, {43, 30, 99, 255}}

	unreachableColour = color.RGBA{236, 236, 236, 255}
	blockedColour     = color.RGBA{122, 61, 48, 255}
)

func (h heat) fill(moves int64) color.RGBA {
	switch moves {
	case client.MapUnreachable:
		return unreachableColour
	case client.MapBlocked:
		return blockedColour
	}
	position := float64(moves-h.least) / float64(max(1, h.most-h.least)) * float64(len(ramp)-1)
	i := min(int(position), len(ramp)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	from, to := ramp[i], ramp[i+1]
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

// ink returns a colour of text that shows on background.
func ink(background color.RGBA) color.RGBA {
	if 3*int(background.R)+6*int(background.G)+int(background.B) > 1250 {
		return color.RGBA{26, 26, 26, 255}
	}
	return color.RGBA{255, 255, 255, 255}
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// A key is one entry of a legend.
type key struct {
	moves int64
	text  string
}

// legend lists every distance if there are few, and otherwise a spread of them.
func (h heat) legend() []key {
	const mostKeys = 9
	var keys []key
	steps := min(h.most-h.least, mostKeys-1)
	for i := int64(0); i <= steps; i++ {
		spread := h.most - h.least
		moves := h.least + spread/max(1, steps)*i + spread%max(1, steps)*i/max(1, steps)
		keys = append(keys, key{moves, heatLabel(moves)})
	}
	for _, special := range []key{{client.MapUnreachable, "unreachable"}, {client.MapBlocked, "blocked"}} {
		if slices.Contains(h.Moves, special.moves) {
			keys = append(keys, special)
		}
	}
	return keys
}
