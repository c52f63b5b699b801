package records

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A stringStore keeps many short strings in few allocations.
type stringStore struct{ block strings.Builder }

func (a *stringStore) keep(text []byte) string {
	const blockBytes = 32 << 10
	if len(text) > blockBytes/8 {
		return string(text)
	}
	if a.block.Cap()-a.block.Len() < len(text) {
		a.block.Reset()
		a.block.Grow(blockBytes)
	}
	a.block.Write(text)
	return a.block.String()[a.block.Len()-len(text):]
}

// Printable returns a user's name for something as it is, or quoted if it could upset a terminal.
func Printable(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return name
	}
	return strconv.Quote(name)
}

// unusedName returns name, with a number added if it is taken.
func unusedName(name string, taken func(string) bool) string {
	unused := name
	for n := 2; taken(unused); n++ {
		unused = name + "_" + strconv.Itoa(n)
	}
	return unused
}
