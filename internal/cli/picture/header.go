package picture

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A header is what stands above a picture: a size line, or the lines of a Moving AI map.
type header struct {
	isMovingAI bool
	size       []int // one side or both; only a Moving AI map says which is which
	sizeLine   line
}

const digits = "0123456789"

// splitPicture returns a picture's header, which may be zero, and the lines below it.
func splitPicture(lines []line, walls string) (header, []line) {
	h, rest := headerOf(lines)
	if h.size == nil || h.isMovingAI || !h.mayBeRow(rest, walls) {
		return h, rest
	}
	if h.isSizeOf(rest, walls) {
		return h, rest
	}
	return header{}, lines
}

func (h header) isSizeOf(lines []line, walls string) bool {
	lines, err := withoutArray(lines, walls)
	if err != nil {
		return false
	}
	g, err := gridOf(lines, walls)
	return err == nil && h.check(g) == nil
}

// mayBeRow reports whether squares are digits, and are spaced as the size line is. That line is then a size only if it
// is true.
func (h header) mayBeRow(rest []line, walls string) bool {
	hasDigitAndWall := func(l line) bool {
		return strings.ContainsAny(l.text, digits) && strings.ContainsAny(l.text, walls)
	}
	if !strings.ContainsAny(walls, digits) && !slices.ContainsFunc(rest, hasDigitAndWall) {
		return false
	}
	words := len(strings.Fields(h.sizeLine.text))
	next := slices.IndexFunc(rest, func(l line) bool { return !l.isBlank() })
	return words == 1 || next < 0 || words == len(strings.Fields(rest[next].text))
}

func headerOf(lines []line) (h header, rest []line) {
	first := slices.IndexFunc(lines, func(l line) bool { return !l.isBlank() })
	if first < 0 {
		return h, nil
	}
	if size := sizeIn(lines[first].text); size != nil {
		return header{size: size, sizeLine: lines[first]}, lines[first+1:]
	}
	for i, l := range lines {
		switch words := append(strings.Fields(l.text), "", ""); words[0] {
		case "", "type":
		case "height":
			h.size, h.sizeLine = append(sizeIn(words[1]), h.size...), l
		case "width":
			h.size, h.sizeLine = append(h.size, sizeIn(words[1])...), l
		case "map":
			h.isMovingAI = true
			return h, lines[i+1:]
		default:
			return header{}, lines
		}
	}
	return header{}, lines
}

// sizeIn returns the one or two numbers that are all of a line, or nil.
func sizeIn(text string) (size []int) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,;x×", r) })
	if len(words) > 2 {
		return nil
	}
	for _, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || word[0] == '0' {
			return nil
		}
		size = append(size, n)
	}
	return size
}

// check says if the grid is not of the size that h states.
func (h header) check(g *grid) error {
	rows, columns := len(g.rows), g.width
	sizes := [][]int{nil, {rows}, {columns}, {rows, columns}}
	if !h.isMovingAI {
		sizes = append(sizes, []int{columns, rows})
	}
	if slices.ContainsFunc(sizes, func(size []int) bool { return slices.Equal(h.size, size) }) {
		return nil
	}
	return fmt.Errorf("line %d: %s states a size, but the picture has %d rows of %d squares",
		h.sizeLine.number, fault.Quote(h.sizeLine.text), rows, columns)
}
