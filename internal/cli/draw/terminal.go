package draw

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
)

// A Terminal is where text is drawn.
type Terminal struct {
	Coloured bool
	Width    int // in characters; 0 if there is no limit
}

// Scene draws the board with the piece's numbered moves and the pawn's path.
func (t Terminal) Scene(s Scene) (string, error) {
	l, err := s.layOut(limit{rows: 50, columns: 30, moves: 99})
	if err != nil {
		return "", err
	}
	return t.table(l.frame, l.cell) + t.lines(l.legendParts()...) + t.lines(l.moverParts()...) + t.lines(l.notes()...), nil
}

// SceneOrRoute is Scene, but in place of a picture that is too large it says so, and gives the route if that is wanted.
func (t Terminal) SceneOrRoute(s Scene, wantsRoute bool) string {
	picture, err := t.Scene(s)
	switch {
	case err == nil:
		return picture
	case wantsRoute && len(s.Result.Route) > 0:
		return fmt.Sprintf("  (%v, so here is the route)\n  %s\n", err, s.Style.Route(s.Result.Route))
	default:
		return fmt.Sprintf("  (%v)\n", err)
	}
}

// manLabel marks a man's square, alone or after its other label.
const manLabel, manLegend = "m", "m: a man"

func (l *layout) legendParts() []string {
	parts := []string{"0, 1, ...: the piece after each move"}
	if l.IsGame {
		parts = append(parts, "p0, p1, ...: the pawn")
	} else if l.Result.Outcome == client.Unreachable {
		parts = []string{"0: the start"}
	}
	switch {
	case len(l.targets) > 1:
		parts = append(parts, "T: a target")
	case len(l.targets) == 1 && l.Result.Outcome == client.Unreachable:
		parts = append(parts, "T: the target")
	}
	if len(l.stops) > 0 {
		parts = append(parts, "[ ]: a stop")
	}
	if len(l.men) > 0 {
		parts = append(parts, manLegend)
	}
	if len(l.blocked) > 0 {
		parts = append(parts, "#: blocked")
	}
	if l.need(1) != "" {
		parts = append(parts, "(n): "+needsLegend)
	}
	return parts
}

// moverParts says which moves each piece makes.
func (l *layout) moverParts() (parts []string) {
	for _, name := range l.namedMovers() {
		var moves []int
		for i, mover := range l.movers {
			if mover == name {
				moves = append(moves, i+1)
			}
		}
		noun := "moves"
		if len(moves) == 1 {
			noun = "move"
		}
		parts = append(parts, fmt.Sprintf("%s: %s %s", moverTitle(name), noun, listOf(moves)))
	}
	return parts
}

func (l *layout) cell(y, x int64) (string, color.RGBA) {
	square := l.at(y, x)
	visits := l.visitLabel(square)
	var man string
	if l.men[square] {
		man = manLabel
	}
	switch turn := slices.Index(l.pawnPath, square); {
	case turn >= 0 && visits != "":
		return visits + "/p" + strconv.Itoa(turn), pieceColour
	case turn >= 0 && l.need(turn) != "":
		return fmt.Sprintf("p%d(%s)", turn, l.need(turn)), pawnColour
	case turn >= 0:
		return "p" + strconv.Itoa(turn), pawnColour
	case l.stops[square]:
		return "[" + cmp.Or(visits, " ") + "]", stopColour
	case visits != "":
		return visits + man, pieceColour
	case l.targets[square]:
		return "T" + man, pawnColour
	case l.men[square]:
		return man, manColour
	case l.blocked[square]:
		return "#", blockedSquareColour
	}
	return ".", squareColour(square)
}

// The largest map that is drawn in a terminal.
const (
	MostTerminalRows    = 200
	MostTerminalColumns = 100
)

// FitsTerminal reports whether a map of w is small enough for Terminal.Map.
func FitsTerminal(w client.Window) bool {
	return w.Rows <= MostTerminalRows && w.Columns <= MostTerminalColumns
}

// Map draws a map as a table of numbers, with its caption and a legend.
func (t Terminal) Map(m Map) string {
	b := m.banded()
	if t.Width > 0 && b.Columns*int64(len(b.label(b.most))+1) > int64(t.Width-b.rowLabelWidth()-tableMargin) {
		b.shorten()
	}
	text := b.caption() + "\n" + t.table(b.frame, func(y, x int64) (string, color.RGBA) {
		moves := b.moves(y, x)
		if b.men[b.at(y, x)] {
			return b.label(moves) + manLabel, b.fill(moves)
		}
		return b.label(moves), b.fill(moves)
	})
	var parts []string
	if b.most >= b.least {
		parts = append(parts, fmt.Sprintf("%d to %d moves", b.least, b.most))
	}
	for _, entry := range b.legend() {
		if entry.moves < 0 {
			parts = append(parts, b.label(entry.moves)+": "+entry.text)
		}
	}
	if len(b.men) > 0 {
		parts = append(parts, manLegend)
	}
	return text + t.lines(append(parts, b.baseNote())...)
}

// lines sets some parts side by side, on as many lines as they need. It leaves out empty ones.
func (t Terminal) lines(parts ...string) string {
	const indent, gap, usualWidth = "  ", "   ", 80
	var lines []string
	for _, part := range parts {
		switch last := len(lines) - 1; {
		case part == "":
		case last >= 0 && len(lines[last]+gap+part) <= cmp.Or(t.Width, usualWidth):
			lines[last] += gap + part
		default:
			lines = append(lines, indent+part)
		}
	}
	return strings.Join(append(lines, ""), "\n")
}
