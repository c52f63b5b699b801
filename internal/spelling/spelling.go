// Package spelling finds the words that a mistyped one may have been meant for.
package spelling

import "strings"

// WithinEdits reports whether at most the given number of insertions, deletions,
// substitutions and swaps of neighbours turn a into b.
func WithinEdits(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return WithinEdits(a[1:], b, edits-1) || WithinEdits(a, b[1:], edits-1) ||
		WithinEdits(a[1:], b[1:], edits-1) || swapped && WithinEdits(a[2:], b[2:], edits-1)
}

// Nearest returns the known words that are the fewest edits from typed, in their order. It allows one edit for every
// three letters typed and two at most, since with more a short word is near to everything.
func Nearest(typed string, known []string) []string {
	mostEdits := min(len(typed)/3, 2)
	for edits := range mostEdits + 1 {
		var nearest []string
		for _, word := range known {
			if WithinEdits(typed, word, edits) {
				nearest = append(nearest, word)
			}
		}
		if len(nearest) > 0 {
			return nearest
		}
	}
	return nil
}

// Overlapping returns the known words that typed shortens or extends, in their order. Dashes divide a word into parts:
// "cert" shortens "tls-cert", and "start-row" extends "start".
func Overlapping(typed string, known []string) []string {
	var overlapping []string
	for _, word := range known {
		startsAPart := strings.Contains("-"+word, "-"+typed)
		addsParts := strings.HasPrefix(typed, word+"-")
		if startsAPart || addsParts {
			overlapping = append(overlapping, word)
		}
	}
	return overlapping
}
