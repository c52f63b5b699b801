package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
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
	legend := t.lines(l.legendParts()...) + t.lines(l.moverParts()...) + t.lines(l.notes()...)
	return t.table(l.frame, l.cellOf) + legend, nil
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

func (l *layout) cellOf(square client.Square) cell {
	visits := l.visitLabel(square)
	var man string
	if l.men[square] {
		man = manLabel
	}
	switch turn := slices.Index(l.pawnPath, square); {
	case turn >= 0 && visits != "":
		return signCell(visits+"/p"+strconv.Itoa(turn), look.PieceColour)
	case turn >= 0 && l.need(turn) != "":
		return signCell(fmt.Sprintf("p%d(%s)", turn, l.need(turn)), look.PawnColour)
	case turn >= 0:
		return signCell("p"+strconv.Itoa(turn), look.PawnColour)
	case l.stops[square]:
		return signCell("["+cmp.Or(visits, " ")+"]", look.Stop.Fill)
	case visits != "":
		return signCell(visits+man, look.PieceColour)
	case l.targets[square]:
		return signCell("T"+man, look.Target.Fill)
	case l.men[square]:
		return cell{man, look.Ink, squareColour(square)} // A square of the man's own grey would pass for a wall.
	case l.blocked[square]:
		return wallCell
	}
	return cell{".", look.FaintInk, squareColour(square)}
}

// usualWidth is the width to which a legend is set, if the terminal has no limit.
const usualWidth = 80

// indent stands before each line of a legend.
const indent = "  "

// sentences gives each note its own lines, and wraps it to the terminal's width.
func (t Terminal) sentences(notes []string) string {
	var text strings.Builder
	for _, note := range notes {
		for _, line := range wrap(note, cmp.Or(t.Width, usualWidth)-len(indent)) {
			text.WriteString(indent + line + "\n")
		}
	}
	return text.String()
}

// lines sets some parts side by side, on as many lines as they need. It leaves out empty ones.
func (t Terminal) lines(parts ...string) string {
	const gap = "   "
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
