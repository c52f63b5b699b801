package notation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// checkForLabels refuses a first or last row or column that counts by one, as a table's header or a board's ranks do.
func checkForLabels(rows []line) error {
	rows = slices.DeleteFunc(slices.Clone(rows), isRuledLine)
	if len(rows) == 0 {
		return nil
	}
	for _, row := range []line{rows[0], rows[len(rows)-1]} {
		if labels := labelsAmong(cellsOf(row.text)); labels != "" {
			return leftover(row, "it counts "+labels+", as the columns' labels do", "remove it")
		}
	}
	var first, last []string
	for _, row := range rows {
		left, right := outerCells(row.text)
		first, last = append(first, left), append(last, right)
	}
	if labels := labelsAmong(first); labels != "" {
		return leftover(rows[0], "the first column counts "+labels+", as the rows' labels do", "remove it")
	}
	if labels := labelsAmong(last); labels != "" {
		return leftover(rows[0], "the last column counts "+labels+", as the rows' labels do", "remove it")
	}
	return nil
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t,;:|│\"", r) }

func isRuledLine(l line) bool {
	return !strings.ContainsFunc(l.text, func(r rune) bool {
		isBoxDrawing := r >= '─' && r <= '╿'
		return !isSeparator(r) && !isBoxDrawing && !strings.ContainsRune("+-=_", r)
	})
}

// cellsOf cuts a row at its separators, or if it has none into characters.
func cellsOf(text string) []string {
	cells := strings.FieldsFunc(text, isSeparator)
	if len(cells) == 1 {
		return strings.Split(cells[0], "")
	}
	return cells
}

// outerCells returns what could be a row's label at each end. Digits beside other characters are one number.
func outerCells(text string) (left, right string) {
	text = strings.TrimFunc(text, isSeparator)
	_, leftBytes := utf8.DecodeRuneInString(text)
	_, rightBytes := utf8.DecodeLastRuneInString(text)
	if strings.Trim(text, digits) != "" {
		leftBytes = max(leftBytes, len(text)-len(strings.TrimLeft(text, digits)))
		rightBytes = max(rightBytes, len(text)-len(strings.TrimRight(text, digits)))
	}
	return text[:leftBytes], text[len(text)-rightBytes:]
}

// labelsAmong returns the start of cells that count by one, as "1, 2, 3", or else "". Two cells
// show nothing, since 0 1 is a usual row. Before four or more, the first may be a table's corner.
func labelsAmong(cells []string) string {
	if len(cells) > 4 && !countsByOne(cells) {
		cells = cells[1:]
	}
	if len(cells) < 3 || !countsByOne(cells) {
		return ""
	}
	return fmt.Sprintf("%s, %s, %s", cells[0], cells[1], cells[2])
}

func countsByOne(cells []string) bool {
	countsBy := func(step int) bool {
		for i := 1; i < len(cells); i++ {
			last, isLabel := labelValue(cells[i-1])
			next, isNextLabel := labelValue(cells[i])
			wraps := min(last, next) == 0 && last-next == 9*step // A ruler has only the last digits.
			if !isLabel || !isNextLabel || next != last+step && !wraps {
				return false
			}
		}
		return true
	}
	return countsBy(1) || countsBy(-1)
}

// labelValue returns the place of a label such as 7, V7 or g in its sequence.
func labelValue(cell string) (value int, isLabel bool) {
	if letter, size := utf8.DecodeRuneInString(cell); size == len(cell) && unicode.IsLetter(letter) {
		return int(letter), true
	}
	value, err := strconv.Atoi(strings.TrimLeftFunc(cell, unicode.IsLetter))
	return value, err == nil
}
