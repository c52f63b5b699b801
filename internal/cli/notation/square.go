package notation

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess/fault"
)

// Square reads ROW,COLUMN, or a square of a chessboard: e3 is 3,5.
func Square(text string) (Given, error) {
	text = strings.TrimFunc(text, IsSpace)
	if IsAlgebraic(text) {
		row, _ := plainInteger([]byte(text[1:]))
		return Given{client.Square{Row: row, Column: int64(text[0]|' ') - 'a' + 1}, Name}, nil
	}
	row, column, err := pair(strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"), ",",
		"a square such as 3,5 (ROW,COLUMN) or e3")
	return Given{client.Square{Row: row, Column: column}, Numbers}, err
}

// IsAlgebraic reports whether text is a column's letter and then a row's number.
func IsAlgebraic[Text string | []byte](text Text) bool {
	if len(text) == 0 || text[0]|' ' < 'a' || text[0]|' ' > 'z' {
		return false
	}
	row, ok := plainInteger([]byte(text[1:]))
	return ok && row > 0
}

// Squares reads squares with spaces or semicolons between, or commas between those like e3.
func Squares(text string) ([]Given, error) {
	var squares []Given
	for word := range ListWords(text) {
		names := strings.Split(strings.TrimSuffix(word, ","), ",")
		if !IsAlgebraic(names[0]) {
			names = []string{word}
		}
		for _, name := range names {
			square, err := Square(name)
			if err != nil {
				return nil, err
			}
			squares = append(squares, square)
		}
	}
	return squares, nil
}

// ListWords yields the words of a list of squares, which have spaces or semicolons between.
func ListWords(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || IsSpace(r) })
}

// Size reads ROWSxCOLUMNS.
func Size(text string) (rows, columns int64, err error) {
	return pair(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x", "a size such as 8x8 (ROWSxCOLUMNS)")
}

func pair(text, separator, want string) (first, second int64, err error) {
	parts := strings.Split(text, separator)
	if len(parts) != 2 || slices.Contains(parts, "") {
		return 0, 0, fmt.Errorf("%s is not %s", fault.Quote(text), want)
	}
	first, err = Integer([]byte(parts[0]))
	if err == nil {
		second, err = Integer([]byte(parts[1]))
	}
	if err != nil {
		return 0, 0, fmt.Errorf("%s is not %s (%w)", fault.Quote(text), want, err)
	}
	return first, second, nil
}
