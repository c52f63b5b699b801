package text

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable returns a user's name for something as it is, or quoted if it could upset a terminal.
func Printable(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return name
	}
	return strconv.Quote(name)
}
