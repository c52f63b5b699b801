package picture

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spacesAreSquares reports whether a picture's spaces are open squares, and do not only part, indent or follow them.
// Where another character draws open squares, that takes a row which has a wall, a space, and two squares side by
// side.
func spacesAreSquares(lines []line, walls string) bool {
	rows := slices.DeleteFunc(slices.Clone(lines), line.isBlank)
	if !drawsOpenSquares(rows, walls) {
		width := utf8.RuneCountInString(rows[0].text)
		hasRowOfSpaces := slices.ContainsFunc(lines, func(l line) bool { return l.isBlank() && len(l.text) == width })
		return strings.Contains(walls, " ") || hasRowOfSpaces || !isEvenlySpaced(rows)
	}
	indent := indentOf(rows)
	return slices.ContainsFunc(rows, func(row line) bool {
		text := strings.TrimRight(row.text[indent:], " \t")
		hasSquaresSideBySide := squaresIn(text) > len(strings.Fields(text))
		return strings.ContainsAny(text, walls) && strings.Contains(text, " ") && hasSquaresSideBySide
	})
}

// isEvenlySpaced reports whether all rows have as many characters, with one space between each two.
func isEvenlySpaced(rows []line) bool {
	width := squaresIn(rows[0].text)
	return width > 1 && !slices.ContainsFunc(rows, func(row line) bool {
		words := strings.Fields(row.text)
		hasSingleSpaces := strings.TrimRight(row.text, " \t") == strings.Join(words, " ")
		return len(words) != width || squaresIn(row.text) != width || !hasSingleSpaces
	})
}

// indentOf returns how many spaces all rows start with.
func indentOf(rows []line) int {
	indent := len(rows[0].text)
	for _, row := range rows {
		indent = min(indent, len(row.text)-len(strings.TrimLeft(row.text, " ")))
	}
	return indent
}

func squaresIn(text string) int {
	return utf8.RuneCountInString(strings.Join(strings.Fields(text), ""))
}

// drawsOpenSquares reports whether some character other than a space is open, and is no mark since it occurs twice.
func drawsOpenSquares(rows []line, walls string) bool {
	seen := map[rune]bool{}
	for _, row := range rows {
		for _, character := range row.text {
			if seen[character] {
				return true
			}
			seen[character] = !unicode.IsSpace(character) && !strings.ContainsRune(walls, character)
		}
	}
	return false
}

// mostPictureSquares is as many as the longest file could spell out.
const mostPictureSquares = 16 << 20

// keepSpaces takes each character for a square. Editors trim the spaces that end a line, so a short one is filled up.
func (g *grid) keepSpaces(lines []line, walls string) error {
	isDrawn := drawsOpenSquares(lines, walls)
	for _, l := range lines {
		if strings.Contains(l.text, "\t") {
			return fmt.Errorf("line %d: a tab could be any number of squares; write spaces", l.number)
		}
		words := strings.Fields(l.text)
		hasLongNumber := len(words) > 1 && strings.Trim(l.text, " -"+digits) == "" && squaresIn(l.text) > len(words)
		if isDrawn && hasLongNumber {
			return notOneCharacter(l, slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
		}
		if !l.isBlank() {
			g.width = max(g.width, utf8.RuneCountInString(l.text))
		}
	}
	// At the top and the bottom, a blank line is a row only if it has all of a row's spaces.
	isMargin := func(l line) bool { return l.isBlank() && len(l.text) < g.width }
	for isMargin(lines[0]) {
		lines = lines[1:]
	}
	for isMargin(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	if int64(g.width)*int64(len(lines)) > mostPictureSquares {
		return fmt.Errorf("its lines make %dx%d squares, which is more than the limit, %d",
			len(lines), g.width, mostPictureSquares)
	}
	g.endsInSpaces = true
	for _, l := range lines {
		l.text = strings.TrimRight(l.text, " ")
		spaces := g.width - utf8.RuneCountInString(l.text)
		g.endsInSpaces = g.endsInSpaces && spaces > 0
		l.text += strings.Repeat(" ", spaces)
		g.rows = append(g.rows, l)
	}
	return nil
}
