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

// A colouredMap is a map with its colours.
type colouredMap struct {
	Map
	frame
	least, most int64 // most is below least if nothing is reachable
}

func (m Map) colour() colouredMap {
	h := colouredMap{Map: m, frame: frame{m.Window, m.Style}, most: slices.Max(m.Moves)}
	h.least = max(h.most, 0)
	for _, moves := range m.Moves {
		if moves >= 0 {
			h.least = min(h.least, moves)
		}
	}
	return h
}

func (h colouredMap) moves(y, x int64) int64 { return h.Moves[(h.Rows-1-y)*h.Columns+x] }

func distanceLabel(moves int64) string {
	switch moves {
	case client.MapUnreachable:
		return "."
	case client.MapBlocked:
		return "#"
	}
	return strconv.FormatInt(moves, 10)
}

var (
	// gradient darkens steadily, so that it can be read in greyscale and with colour blindness.
	gradient = []color.RGBA{{255, 246, 191, 255}, {150, 214, 160, 255}, {54, 163, 181, 255}, {40, 93, 166, 255}, {43, 30, 99, 255}}

	unreachableColour = color.RGBA{236, 236, 236, 255}
	blockedColour     = color.RGBA{122, 61, 48, 255}
)

func (h colouredMap) fill(moves int64) color.RGBA {
	switch moves {
	case client.MapUnreachable:
		return unreachableColour
	case client.MapBlocked:
		return blockedColour
	}
	position := float64(moves-h.least) / float64(max(1, h.most-h.least)) * float64(len(gradient)-1)
	i := min(int(position), len(gradient)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	from, to := gradient[i], gradient[i+1]
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

// textColourOn returns a colour of text that shows on background.
func textColourOn(background color.RGBA) color.RGBA {
	if 3*int(background.R)+6*int(background.G)+int(background.B) > 1250 {
		return color.RGBA{26, 26, 26, 255}
	}
	return color.RGBA{255, 255, 255, 255}
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// A legendEntry is one entry of a legend.
type legendEntry struct {
	moves int64
	text  string
}

// legend lists every distance if there are few, and otherwise a spread of them.
func (h colouredMap) legend() []legendEntry {
	const mostKeys = 9
	var keys []legendEntry
	steps := min(h.most-h.least, mostKeys-1)
	for i := int64(0); i <= steps; i++ {
		spread := h.most - h.least
		moves := h.least + spread/max(1, steps)*i + spread%max(1, steps)*i/max(1, steps)
		keys = append(keys, legendEntry{moves, distanceLabel(moves)})
	}
	for _, special := range []legendEntry{{client.MapUnreachable, "unreachable"}, {client.MapBlocked, "blocked"}} {
		if slices.Contains(h.Moves, special.moves) {
			keys = append(keys, special)
		}
	}
	return keys
}
