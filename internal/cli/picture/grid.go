package picture

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/cli/notation"
)

// A line is a line of a picture's file.
type line struct {
	number  int
	text    string
	isSplit bool // Its cells have been taken apart, so each character of text is a square.
}

func (l line) isBlank() bool { return !l.isSplit && l.hasOnlySpaces() }

func (l line) hasOnlySpaces() bool { return strings.TrimSpace(l.text) == "" }

// linesOf drops what shows nothing, and Markdown fences. Any space but a tab becomes a plain one.
func linesOf(text string) (lines []line) {
	text = strings.Map(func(r rune) rune {
		switch {
		case ' ' < r && r <= '~', r == '\n', r == '\t', !notation.IsSpace(r):
			return r
		case r == '\r':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	for i, text := range strings.Split(text, "\n") {
		if !strings.HasPrefix(text, "```") {
			lines = append(lines, line{number: i + 1, text: text})
		}
	}
	return lines
}

// A grid is the rows of a picture, with one character for each square.
type grid struct {
	rows  []line
	width int // that most rows have

	endsInSpaces bool // its last column is all spaces, which may be there by accident
}

// gridOf takes a picture's lines apart. Spaces can be squares only if walls is not empty.
func gridOf(lines []line, walls string) (g *grid, err error) {
	rows := slices.DeleteFunc(slices.Clone(lines), line.isBlank)
	if len(rows) == 0 {
		return nil, errors.New("has no squares")
	}
	g = new(grid)
	switch delimiter := delimiterOf(rows, walls); {
	case slices.ContainsFunc(rows, func(row line) bool { return row.isSplit }):
		// An array has said where each square ends.
	case delimiter != "":
		rows, err = splitAt(lines, delimiter, walls)
	case walls != "" && hasSpacedNumbers(rows, walls):
		rows, err = splitAtSpaces(rows)
	case walls != "" && spacesAreSquares(lines, walls):
		return g, g.keepSpaces(lines, walls)
	default:
		for i := range rows {
			rows[i].text = strings.Join(strings.Fields(rows[i].text), "")
		}
	}
	g.setRows(rows)
	return g, err
}

func (g *grid) setRows(rows []line) {
	g.rows = rows
	counts := map[int]int{}
	for _, row := range rows {
		width := utf8.RuneCountInString(row.text)
		counts[width]++
		if counts[width] > counts[g.width] {
			g.width = width
		}
	}
}

func (g *grid) checkWidth(row line) error {
	if width := utf8.RuneCountInString(row.text); width != g.width {
		return fmt.Errorf("line %d: has %d squares, but other rows have %d", row.number, width, g.width)
	}
	return nil
}
