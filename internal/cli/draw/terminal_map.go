package draw

import (
	"fmt"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/look"
)

// The largest map that is drawn in a terminal.
const (
	MostTerminalRows    = 200
	MostTerminalColumns = 100
)

// FitsTerminal reports whether a map of w is small enough for Terminal.Map and Terminal.PawnMap.
func FitsTerminal(w client.Window) bool {
	return w.Rows <= MostTerminalRows && w.Columns <= MostTerminalColumns
}

// Map draws a map as a table of numbers, with its caption and a legend.
func (t Terminal) Map(m Map) string {
	b := m.banded()
	if t.Width > 0 && b.Columns*int64(len(b.label(b.most))+1) > int64(t.Width-b.rowLabelWidth()-tableMargin) {
		b.shorten()
	}
	var parts []string
	if b.most >= b.least {
		parts = append(parts, fmt.Sprintf("%d to %d moves", b.least, b.most))
	}
	if b.has(client.MapUnreachable) {
		parts = append(parts, ".: unreachable")
	}
	if b.has(client.MapBlocked) {
		parts = append(parts, "#: blocked")
	}
	if len(b.men) > 0 {
		parts = append(parts, manLegend)
	}
	parts = append(parts, b.baseNote())
	return b.caption() + "\n" + t.table(b.frame, b.cellOf) + t.lines(parts...)
}

func (b *bandedMap) cellOf(square client.Square) cell {
	var man string
	if b.men[square] {
		man = manLabel
	}
	switch moves := b.movesTo(square); moves {
	case client.MapBlocked:
		return wallCell
	case client.MapUnreachable:
		return cell{"." + man, look.FaintInk, look.Unreachable.Colour}
	case 0:
		return signCell(b.label(moves), look.PieceColour)
	default:
		return cell{b.label(moves) + man, look.Ink, terminalHeatOf(b.band(moves), b.bands())}
	}
}

// PawnMap draws a pawn's map as a table of outcomes and moves, with its caption and a legend.
func (t Terminal) PawnMap(m PawnMap) string {
	f := m.framed()
	var parts []string
	for _, e := range endings {
		if meaning := f.meaningOf(e); meaning != "" {
			parts = append(parts, e.letter+": "+meaning)
		}
	}
	if f.shows(f.Pawn) {
		parts = append(parts, "p: the pawn")
	}
	return f.caption() + "\n" + t.table(f.frame, f.cellOf) + t.lines(parts...) + t.sentences(pawnMapNotes)
}

func (f *framedPawnMap) cellOf(square client.Square) cell {
	if square == f.Pawn {
		return signCell("p", look.PawnColour)
	}
	e := f.endingOn(square)
	return cell{e.letter + f.movesLabel(square), look.Ink, e.ground.Colour}
}
