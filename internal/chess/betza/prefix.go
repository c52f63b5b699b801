package betza

import (
	"fmt"
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/chess"
)

const prefixLetters = "fblrvsh"

// maxPrefixLetters is enough for any seven directions. It keeps a term short,
// and so a route, which repeats the term in each step, within one response.
const maxPrefixLetters = 14

type prefixError struct {
	at      int // within the prefix
	message string
}

// directions returns the reflections of leap that prefix selects.
func directions(prefix string, leap chess.Offset) ([]chess.Offset, *prefixError) {
	all := leap.Reflections()
	if prefix == "" {
		return all[:], nil
	}
	var chosen []chess.Offset
	for at := 0; at < len(prefix); {
		group := prefix[at : at+1]
		if at+1 < len(prefix) && pairs(prefix[at], prefix[at+1]) {
			group = prefix[at : at+2]
		}
		selects := selector(group, leap)
		if selects == nil {
			return nil, &prefixError{at, fmt.Sprintf("the direction %s has no agreed meaning here; double letters to keep them apart, as in ffss, or see the table of prefixes", group)}
		}
		// In fbr, the b could pair either way.
		if rest := prefix[at:]; len(rest) > 2 && leap.Columns != 0 && opposite(rest[0], rest[1]) && pairs(rest[1], rest[2]) && rest[1] != rest[2] {
			return nil, &prefixError{at, fmt.Sprintf("%s can be paired in two ways; double a letter to keep it apart, as in %c%s", rest[:3], rest[0], rest[:3])}
		}
		for _, d := range all {
			if selects(d) {
				chosen = append(chosen, d)
			}
		}
		at += len(group)
	}
	return chosen, nil
}

func vertical(letter byte) bool { return strings.IndexByte("fbv", letter) >= 0 }

func pairs(a, b byte) bool { return a == b || a == 'h' || b == 'h' || vertical(a) != vertical(b) }

func opposite(a, b byte) bool {
	return slices.Contains([]string{"fb", "bf", "lr", "rl"}, string([]byte{a, b}))
}

// selector returns the test that a letter or a pair of them puts to the
// reflections of leap, or nil if it has no agreed meaning for that leap.
func selector(group string, leap chess.Offset) func(chess.Offset) bool {
	first, second := group[0], group[len(group)-1]
	oneWay := func(letter byte) bool { return strings.IndexByte("fblr", letter) >= 0 }
	switch {
	case first == 'h', second == 'h' && !oneWay(first):
		return nil
	case second == 'h':
		return func(d chess.Offset) bool { return toward(first, d) }
	case first == second:
		return func(d chess.Offset) bool { return mostlyToward(first, d) }
	case leap.Columns == 0:
		return func(d chess.Offset) bool { return toward(first, d) || toward(second, d) }
	case !oneWay(first), leap.Columns == leap.Rows && !oneWay(second):
		return nil
	default:
		return func(d chess.Offset) bool { return toward(first, d) && mostlyToward(second, d) }
	}
}

// progress returns how far d goes in the direction of a letter.
func progress(letter byte, d chess.Offset) int64 {
	switch letter {
	case 'f':
		return d.Rows
	case 'b':
		return -d.Rows
	case 'r':
		return d.Columns
	case 'l':
		return -d.Columns
	case 'v':
		return chess.Abs(d.Rows)
	default:
		return chess.Abs(d.Columns)
	}
}

func toward(letter byte, d chess.Offset) bool { return progress(letter, d) > 0 }

func mostlyToward(letter byte, d chess.Offset) bool { return progress(letter, d) == d.Reach() }
