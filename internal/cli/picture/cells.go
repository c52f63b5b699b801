package picture

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/chess/fault"
)

// numberPattern has no leading zeros, since 0010 is more likely four squares than ten.
var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(0|[1-9]\d*)(\.\d*)?([eE][-+]\d+)?$`)
})

// withCells returns l with one square for each cell. An empty cell stands
// for a space, and a number such as 1.0 for the digit of its value.
func (l line) withCells(cells []string) (line, error) {
	var squares strings.Builder
	digitOf := map[string]string{} // A row has few spellings, and the pattern is slow.
	for _, cell := range cells {
		switch {
		case cell == "":
			squares.WriteByte(' ')
		case utf8.RuneCountInString(cell) == 1:
			squares.WriteString(cell)
		case digitOf[cell] != "":
			squares.WriteString(digitOf[cell])
		default:
			digit, isDigit := digitValue(cell)
			if !isDigit {
				return l, notOneCharacter(l, cell)
			}
			digitOf[cell] = digit
			squares.WriteString(digit)
		}
	}
	return line{number: l.number, text: squares.String(), isSplit: true}, nil
}

func digitValue(cell string) (digit string, isDigit bool) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || !numberPattern().MatchString(cell) || value < 0 || value > 9 || value != float64(int(value)) {
		return "", false
	}
	return strconv.Itoa(int(value)), true
}

func notOneCharacter(row line, cell string) error {
	return fmt.Errorf("line %d: %s is not one character or a whole number from 0 to 9, as each square must be",
		row.number, fault.Quote(cell))
}

// delimiterOf returns the comma, semicolon, bar or tab that each row has, or "". Without walls, a tab is only a space.
func delimiterOf(rows []line, walls string) string {
	for _, delimiter := range []string{",", ";", "|", "\t"} {
		isInEachRow := !slices.ContainsFunc(rows, func(l line) bool { return !strings.Contains(l.text, delimiter) })
		if isInEachRow && !strings.Contains(walls, delimiter) && (walls != "" || delimiter != "\t") {
			return delimiter
		}
	}
	return ""
}

// splitAt takes apart the rows whose squares have a delimiter between them.
func splitAt(lines []line, delimiter, walls string) (rows []line, err error) {
	rows = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !strings.Contains(l.text, delimiter) })
	endsEachRow := !slices.ContainsFunc(rows, func(l line) bool {
		return !strings.HasSuffix(strings.TrimRight(l.text, " "), delimiter)
	})
	hasEmptyCells := slices.ContainsFunc(rows, func(l line) bool {
		return strings.Contains(delimiter+strings.ReplaceAll(l.text, " ", ""), delimiter+delimiter)
	})
	for i, row := range rows {
		cells := strings.Split(row.text, delimiter)
		if endsEachRow && !hasEmptyCells {
			cells = cells[:len(cells)-1]
		}
		for j, cell := range cells {
			cells[j] = strings.Trim(cell, " \t\"")
		}
		if rows[i], err = row.withCells(cells); err != nil {
			return nil, err
		}
	}
	if drawsOpenSquares(rows, walls) {
		rows = slices.DeleteFunc(rows, line.hasOnlySpaces) // These are a spreadsheet's empty rows.
	}
	return rows, nil
}

// hasSpacedNumbers reports whether a row is mostly numbers with spaces between, and has a word of several characters.
// Where spaces alone draw the open squares, as in "11 1 23", such a word is squares side by side instead.
func hasSpacedNumbers(rows []line, walls string) bool {
	isLong := func(word string) bool { return utf8.RuneCountInString(word) > 1 && strings.Trim(word, walls) != "" }
	isOfNumbers := func(row line) bool {
		words := strings.Fields(row.text)
		if len(words) == 1 {
			return strings.ContainsAny(row.text, "eE") && numberPattern().MatchString(words[0])
		}
		if !slices.ContainsFunc(words, isLong) {
			return false
		}
		count := len(words)
		return 2*len(slices.DeleteFunc(words, numberPattern().MatchString)) < count
	}
	return slices.ContainsFunc(rows, isOfNumbers) && drawsOpenSquares(rows, walls)
}

// splitAtSpaces takes apart the rows whose squares have spaces between them.
func splitAtSpaces(rows []line) (_ []line, err error) {
	for i, row := range rows {
		if rows[i], err = row.withCells(strings.Fields(row.text)); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
