package picture

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/knightly/knightly/internal/chess/fault"
)

// Where all characters but the walls are open, any text would pass for a board. The checks here
// refuse what programs and people write around one. A true size line overrules them.

// checkForLeftovers takes the lines of a picture that has named walls.
func checkForLeftovers(lines []line, legend Legend) error {
	rows := slices.DeleteFunc(slices.Clone(lines), line.isBlank)
	if len(rows) == 0 {
		return nil
	}
	if !slices.ContainsFunc(rows, func(row line) bool { return !row.isSplit }) {
		return checkForLabels(rows)
	}
	named := legend.Walls + legend.Marks
	return cmp.Or(
		checkForBrackets(rows, named),
		checkForOuterBars(rows, named),
		checkForLabels(rows),
		checkForForeignLines(rows, legend.Walls),
		checkForWords(rows, named))
}

// leftover returns the error for something on a line that is probably no part of the board.
func leftover(l line, what, cure string) error {
	return fmt.Errorf("line %d: %s; %s, or if all is part of the board, put its size on a line above it",
		l.number, what, cure)
}

func checkForBrackets(rows []line, named string) error {
	for _, row := range rows {
		text := strings.Trim(row.text, " \t,;")
		for _, bracket := range []string{"[", "]", "{", "}", "(", ")"} {
			isAtEnd := strings.HasPrefix(text, bracket) || strings.HasSuffix(text, bracket)
			isBetweenRows := bracket == "]" && strings.Contains(text, "] ") && strings.Contains(text, " [")
			if (isAtEnd || isBetweenRows) && !strings.Contains(named, bracket) {
				what := fmt.Sprintf("the bracket %q in %s would be a square", bracket, fault.Quote(row.text))
				return leftover(row, what, "leave only the rows, or only a JSON array")
			}
		}
	}
	return nil
}

// checkForOuterBars refuses the bars at the sides of a table, and quotes round each row.
func checkForOuterBars(rows []line, named string) error {
	for _, bar := range []string{"|", "│", "┃", "║", `"`, "'"} {
		barred := slices.DeleteFunc(slices.Clone(rows),
			func(row line) bool { return !strings.Contains(row.text, bar) })
		startsOtherwise := func(row line) bool { return !strings.HasPrefix(strings.TrimSpace(row.text), bar) }
		if len(barred) == 0 || strings.Contains(named, bar) || slices.ContainsFunc(barred, startsOtherwise) {
			continue
		}
		quotesCells := bar == `"` && delimiterOf(rows, named) != ""
		if strings.Count(barred[0].text, bar) > 1 && !quotesCells {
			return leftover(barred[0], fmt.Sprintf("the outer %q of each row would be a square", bar), "remove them")
		}
	}
	return nil
}

var numberOrWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d|\pL{3}`) })

// checkForForeignLines refuses a title, or a line of numbers, that shares no character with the rows that have walls.
func checkForForeignLines(rows []line, walls string) error {
	if strings.ContainsFunc(walls, unicode.IsDigit) || strings.ContainsFunc(walls, unicode.IsLetter) {
		return nil
	}
	besideWalls := map[rune]bool{}
	for _, row := range rows {
		if strings.ContainsAny(row.text, walls) {
			for _, character := range row.text {
				besideWalls[character] = !unicode.IsSpace(character)
			}
		}
	}
	for _, row := range rows {
		isLikeARow := strings.ContainsFunc(row.text, func(r rune) bool { return besideWalls[r] })
		if len(besideWalls) > 0 && !isLikeARow && numberOrWord().MatchString(row.text) {
			return leftover(row, fault.Quote(row.text)+" looks like no row of the picture", "remove it")
		}
	}
	return nil
}

// checkForWords refuses a word. Letters can also draw terrain, but that has no spaces, and its letters recur in other
// rows.
func checkForWords(rows []line, named string) error {
	isSpaced := func(row line) bool { return strings.Contains(strings.TrimSpace(row.text), " ") }
	mayBeTerrain := !slices.ContainsFunc(rows, isSpaced)
	for i, row := range rows {
		for word := range strings.FieldsSeq(row.text) {
			letters := strings.TrimRight(word, digits+":=")
			if !isWord(letters, named) || mayBeTerrain && recursBeside(rows, i, letters) {
				continue
			}
			return leftover(row, "the word "+fault.Quote(word)+" would be squares", "remove it")
		}
	}
	return nil
}

// recursBeside reports whether a row other than row i has one of the letters, or there is no other.
func recursBeside(rows []line, i int, letters string) bool {
	hasLetter := func(row line) bool { return strings.ContainsAny(row.text, letters) }
	return len(rows) == 1 || slices.ContainsFunc(rows[:i], hasLetter) || slices.ContainsFunc(rows[i+1:], hasLetter)
}

// isWord reports whether text is letters, of which three or more are not named by the legend, and not all alike.
func isWord(text, named string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	letters := slices.DeleteFunc([]rune(text), func(r rune) bool { return strings.ContainsRune(named, r) })
	return len(letters) >= 3 && len(slices.Compact(letters)) > 1
}
