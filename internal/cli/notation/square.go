package notation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess/fault"
)

// Square reads ROW,COLUMN, or a square of a chessboard: e3 is 3,5.
func Square(text string) (client.Square, error) {
	text = strings.TrimFunc(text, IsSpace)
	if IsAlgebraic(text) {
		row, _ := plainInteger([]byte(text[1:]))
		return client.Square{Row: row, Column: int64(text[0]|' ') - 'a' + 1}, nil
	}
	row, column, err := pair(strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"), ",", "a square such as 3,5 (ROW,COLUMN) or e3")
	return client.Square{Row: row, Column: column}, err
}

// IsAlgebraic reports whether text is a column's letter and then a row's number.
func IsAlgebraic(text string) bool {
	if text == "" || text[0]|' ' < 'a' || text[0]|' ' > 'z' {
		return false
	}
	row, ok := plainInteger([]byte(text[1:]))
	return ok && row > 0
}

// Squares reads squares with spaces or semicolons between, or commas between those like e3.
func Squares(text string) ([]client.Square, error) {
	var squares []client.Square
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || IsSpace(r) }) {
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

// A Style is a way of writing squares.
type Style struct {
	// Algebraic writes e3 for 3,5. Squares that have no such name keep their numbers.
	Algebraic bool
}

// Square writes a square.
func (s Style) Square(square client.Square) string { return string(s.AppendSquare(nil, square)) }

// AppendSquare appends what Square gives.
func (s Style) AppendSquare(b []byte, square client.Square) []byte {
	if s.Algebraic && square.Row >= 1 && square.Column >= 1 && square.Column <= 26 {
		return strconv.AppendInt(append(b, s.Column(square.Column)...), square.Row, 10)
	}
	b = append(strconv.AppendInt(b, square.Row, 10), ',')
	return strconv.AppendInt(b, square.Column, 10)
}

// Column writes a column's name.
func (s Style) Column(column int64) string {
	if s.Algebraic && column >= 1 && column <= 26 {
		return string(rune('a' + column - 1))
	}
	return strconv.FormatInt(column, 10)
}
