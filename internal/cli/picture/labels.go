package picture

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	if strings.IndexAny(rows[0].text, ",;\t") == 0 {
		first[0] = "" // It is a table's empty corner.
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

var emptyCell = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[,;\t]{2}`) })

// cellsOf cuts a row at its separators, or if it has none into characters.
func cellsOf(text string) []string {
	if inner := strings.Trim(strings.ReplaceAll(text, " ", ""), ",;\t"); emptyCell().MatchString(inner) {
		return nil // Labels leave no gaps.
	}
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

// labelsAmong returns the start of cells that count by one, as "1, 2, 3", or else "".
func labelsAmong(cells []string) string {
	// A corner or a frame may stand at each end.
	if len(cells) > 0 && !isLabel(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 0 && !countsByOne(cells) {
		isDigit := cells[0] != "" && strings.Contains(digits, cells[0])
		if isDigit && len(cells) < surelyCounting {
			return "" // It is as likely a row such as 0 0 1 2.
		}
		cells = cells[1:]
	}
	if !countsByOne(cells) {
		return ""
	}
	return fmt.Sprintf("%s, %s, %s", cells[0], cells[1], cells[2])
}

// Two cells show nothing, since 0 1 is a usual row, and chance makes few runs as long as surelyCounting.
const fewestLabels, surelyCounting = 3, 5

func countsByOne(cells []string) bool {
	if len(cells) < fewestLabels || slices.ContainsFunc(cells, func(cell string) bool { return !isLabel(cell) }) {
		return false
	}
	isLetters := !strings.ContainsAny(cells[0], digits)
	startsAtA := strings.EqualFold(cells[0], "a") || strings.EqualFold(cells[len(cells)-1], "a")
	if isLetters && !startsAtA && len(cells) < surelyCounting {
		return false
	}
	countsBy := func(step int) bool {
		for i := 1; i < len(cells); i++ {
			last, _ := labelValue(cells[i-1])
			next, _ := labelValue(cells[i])
			isRulersWrap := len(cells) >= 10 && min(last, next) == 0 && last-next == 9*step
			if next != last+step && !isRulersWrap {
				return false
			}
		}
		return true
	}
	return countsBy(1) || countsBy(-1)
}

func isLabel(cell string) bool {
	_, found := labelValue(cell)
	return found
}

// labelValue returns the place of a label such as 7, V7 or g in its sequence.
func labelValue(cell string) (value int, found bool) {
	if letter, size := utf8.DecodeRuneInString(cell); size == len(cell) && unicode.IsLetter(letter) {
		return int(letter), true
	}
	value, err := strconv.Atoi(strings.TrimLeftFunc(cell, unicode.IsLetter))
	return value, err == nil
}
