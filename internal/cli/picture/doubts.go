package picture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/chess/fault"
)

// doubtOf says how a picture with named walls was read, if it could be meant otherwise.
func doubtOf(p *Picture, g *grid) string {
	var common []rune
	for character, m := range p.marks {
		if m.count > 1 {
			common = append(common, character)
		}
	}
	slices.Sort(common)
	const remedy = "a size line above the picture hides this note"
	switch {
	case len(common) > 1:
		return fmt.Sprintf("it is read as %dx%d, with each of %s an open square; %s",
			p.Rows, p.Columns, fault.Quote(string(common)), remedy)
	case g.endsInSpaces:
		return fmt.Sprintf("column %d has only spaces, which are open squares; "+
			"trim the lines if it is not part of the board; %s", g.width, remedy)
	}
	return ""
}

// checkSpaces is for a picture with no named walls, whose spaces are dropped. It refuses one that has no
// other open squares, unless the spaces only part columns.
func checkSpaces(lines []line) error {
	rows := slices.DeleteFunc(slices.Clone(lines), line.isBlank)
	spaced := slices.IndexFunc(rows, func(l line) bool { return strings.Contains(strings.TrimSpace(l.text), " ") })
	hasDots := slices.ContainsFunc(rows, func(l line) bool { return strings.ContainsAny(l.text, ".·") })
	if spaced < 0 || hasDots || drawsOpenSquares(rows, plainDialect.walls) || hasSpacesInColumns(rows) {
		return nil
	}
	return fmt.Errorf("line %d: its spaces look like open squares; to make them so, name the blocked characters, "+
		"as in --walls '#'", rows[spaced].number)
}

// hasSpacesInColumns reports whether all rows have their spaces in the same places.
func hasSpacesInColumns(rows []line) bool {
	outline := func(l line) string {
		return strings.Map(func(r rune) rune { return min(r, '!') }, strings.TrimRight(l.text, " \t"))
	}
	first := outline(rows[0])
	return !slices.ContainsFunc(rows, func(l line) bool { return outline(l) != first })
}
