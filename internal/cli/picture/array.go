package picture

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/knightly/knightly/internal/chess/fault"
)

// withoutArray returns the rows of a picture that is written as an array, and any other picture's lines as they are.
func withoutArray(lines []line, walls string) ([]line, error) {
	rows := slices.DeleteFunc(slices.Clone(lines), line.isBlank)
	if len(rows) == 0 || strings.ContainsAny(walls, "[]") {
		return lines, nil
	}
	first, last := strings.TrimSpace(rows[0].text), strings.TrimSpace(rows[len(rows)-1].text)
	if !strings.HasPrefix(first, "[") || !strings.HasSuffix(last, "]") {
		return lines, nil
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(row.text + "\n")
	}
	switch {
	case json.Valid([]byte(text.String())):
		return rowsOfJSON(text.String(), rows)
	case walls != "" && len(rows) > 1 && !strings.Contains(first, "]["):
		return rowsOfPrintedArray(rows), nil
	}
	return lines, nil
}

// rowsOfJSON reads a valid JSON array, whose text is the given lines.
func rowsOfJSON(text string, lines []line) (rows []line, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for counted := 0; decoder.More(); {
		var element json.RawMessage
		if err := decoder.Decode(&element); err != nil {
			return nil, err
		}
		start := int(decoder.InputOffset()) - len(element)
		lines = lines[strings.Count(text[counted:start], "\n"):]
		counted = start

		row, err := rowOfJSON(element, lines[0].number)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// rowOfJSON reads a row that is an array of cells, or a string, which is read like a line of any other picture.
func rowOfJSON(element json.RawMessage, number int) (row line, err error) {
	row.number = number
	if element[0] == '"' {
		return row, json.Unmarshal(element, &row.text)
	}
	var values []json.RawMessage
	if element[0] != '[' || json.Unmarshal(element, &values) != nil {
		return row, fmt.Errorf("line %d: %s is no row; each element of the array must be an array or a string",
			number, fault.Quote(string(element)))
	}
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = string(value)
		if value[0] == '"' {
			_ = json.Unmarshal(value, &cells[i]) // The whole text is valid.
		}
	}
	return row.withCells(cells)
}

// rowsOfPrintedArray reads an array as Python or numpy prints it: a row
// is a line, or the lines of one pair of brackets. Any brackets within a row stay in it.
func rowsOfPrintedArray(lines []line) (rows []line) {
	depths := make([]int, len(lines)) // Each is how many brackets are open at the end of a line.
	depth := 0
	for i, l := range lines {
		depth += strings.Count(l.text, "[") - strings.Count(l.text, "]")
		depths[i] = depth
	}
	// Between two rows one bracket is open, or none if no outer pair holds them all.
	betweenRows := min(1, slices.Min(depths[:len(lines)-1]))

	var parts []string
	for i, l := range lines {
		parts = append(parts, l.text)
		if depths[i] > betweenRows && i < len(lines)-1 {
			continue
		}
		row := line{number: lines[i+1-len(parts)].number, text: strings.Trim(strings.Join(parts, " "), "[], \t")}
		if row.text != "" {
			rows = append(rows, withoutQuotes(row))
		}
		parts = nil
	}
	return rows
}

var quotedCell = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"](.)['"],?\s*`) })

var spacedStrings = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s,]['"]\s+['"]`) })

// withoutQuotes leaves the quotes on a line of several longer strings, which is no row.
func withoutQuotes(row line) line {
	switch {
	case quotedCell().ReplaceAllString(row.text, "") == "":
		row.text, row.isSplit = quotedCell().ReplaceAllString(row.text, "$1"), true
	case !spacedStrings().MatchString(row.text):
		row.text = strings.NewReplacer(`"`, "", "'", "").Replace(row.text)
	}
	return row
}
