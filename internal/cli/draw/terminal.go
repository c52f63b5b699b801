package draw

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
)

var (
	lightSquare         = color.RGBA{240, 228, 204, 255}
	darkSquare          = color.RGBA{203, 178, 141, 255}
	pieceColour         = color.RGBA{31, 92, 166, 255}
	pawnColour          = color.RGBA{181, 48, 44, 255}
	blockedSquareColour = color.RGBA{66, 62, 58, 255}
)

func squareColour(s client.Square) color.RGBA {
	if isDark(s) {
		return darkSquare
	}
	return lightSquare
}

// Terminal draws the board with the piece's numbered moves and the pawn's path.
func (s Scene) Terminal(coloured bool) (string, error) {
	l, err := s.layOut(limit{rows: 50, columns: 30, moves: 99})
	if err != nil {
		return "", err
	}
	legend := "0, 1, ...: the piece after each move"
	if s.IsGame {
		legend += "   p0, p1, ...: the pawn"
	} else if s.Result.Outcome == client.Unreachable {
		legend = "0: the start   T: the target"
	}
	if len(l.blocked) > 0 {
		legend += "   #: blocked"
	}
	return l.table(coloured, l.cell) + "  " + legend + "\n", nil
}

func (l *layout) cell(y, x int64) (string, color.RGBA) {
	square := l.at(y, x)
	visits := l.visits(square)
	switch turn := slices.Index(l.pawnPath, square); {
	case turn >= 0 && visits != "":
		return visits + "/p" + strconv.Itoa(turn), pieceColour
	case turn >= 0:
		return "p" + strconv.Itoa(turn), pawnColour
	case visits != "":
		return visits, pieceColour
	case square == l.To:
		return "T", pawnColour
	case l.blocked[square]:
		return "#", blockedSquareColour
	}
	return ".", squareColour(square)
}

// FitsTerminal reports whether a map of w is small enough for Terminal.
func FitsTerminal(w client.Window) bool { return w.Rows <= 200 && w.Columns <= 100 }

// Terminal draws the map as a table of numbers, with its caption and a legend.
func (m Map) Terminal(coloured bool) string {
	h := m.colour()
	text := m.Caption + "\n" + h.table(coloured, func(y, x int64) (string, color.RGBA) {
		return distanceLabel(h.moves(y, x)), h.fill(h.moves(y, x))
	})
	var parts []string
	if h.most >= h.least {
		parts = append(parts, fmt.Sprintf("%d to %d moves", h.least, h.most))
	}
	var swatches strings.Builder
	for _, k := range h.legend() {
		if k.moves < 0 {
			parts = append(parts, distanceLabel(k.moves)+": "+k.text)
		} else if coloured {
			swatches.WriteString(paint(" "+k.text+" ", h.fill(k.moves)))
		}
	}
	return text + "  " + strings.TrimSpace(swatches.String()+" "+strings.Join(parts, "   ")) + "\n"
}

// table lays out the frame's cells, with the rows' and columns' labels.
func (f frame) table(coloured bool, cell func(y, x int64) (string, color.RGBA)) string {
	width := 1
	for x := range f.Columns {
		width = max(width, len(f.columnLabel(x)))
		for y := range f.Rows {
			text, _ := cell(y, x)
			width = max(width, len(text))
		}
	}
	centred := func(text string) string {
		padding := max(width, 2) + 1 - len(text)
		return strings.Repeat(" ", (padding+1)/2) + text + strings.Repeat(" ", padding/2)
	}

	var table strings.Builder
	line := func(start string, each func(x int64) string, end string) {
		parts := []string{start}
		for x := range f.Columns {
			parts = append(parts, each(x))
		}
		table.WriteString(strings.TrimRight(strings.Join(parts, "")+end, " ") + "\n")
	}
	for y := range f.Rows {
		line(fmt.Sprintf("  %*s |", f.rowLabelWidth(), f.rowLabel(y)), func(x int64) string {
			text, background := cell(y, x)
			if coloured {
				return paint(centred(text), background)
			}
			return centred(text)
		}, "")
	}
	margin := strings.Repeat(" ", f.rowLabelWidth()+3)
	line(margin+"+", func(int64) string { return strings.Repeat("-", len(centred(""))) }, "")
	line(margin+" ", func(x int64) string { return centred(f.columnLabel(x)) }, "  "+f.columnNote())
	return table.String()
}

// paint uses the 256-colour palette, which more terminals have than true colour.
func paint(text string, background color.RGBA) string {
	nearest := func(c color.RGBA) int {
		// The palette's cube has the levels 0, 95, 135, 175, 215 and 255.
		level := func(v uint8) int { return max(int(v)-35, 0) / 40 }
		return 16 + 36*level(c.R) + 6*level(c.G) + level(c.B)
	}
	return fmt.Sprintf("\x1b[38;5;%d;48;5;%dm%s\x1b[0m", nearest(textColourOn(background)), nearest(background), text)
}
