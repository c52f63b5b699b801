package records

import (
	"slices"
	"strings"
	"unicode"

	"github.com/knightly/knightly/internal/chess/fault"
)

// normalName reduces a name to its letters and digits, in lower case, so that
// "Start Row", "start_row" and "startRow" are one.
func normalName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'Ａ' && r <= 'ｚ' {
			r += 'A' - 'Ａ'
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// A name is a column's or a key's.
type name struct {
	written string
	normal  string // This is the one that is looked up.
}

func namesOf(written []string) []name {
	names := make([]name, len(written))
	for i, text := range written {
		names[i] = name{text, normalName(text)}
	}
	return names
}

func placeOf(names []name, normal string) int {
	return slices.IndexFunc(names, func(n name) bool { return n.normal == normal })
}

// isShortAlias reports whether a name is one of the contests' own, such as "c", which people also use for other things.
func isShortAlias(name string) bool { return len(name) <= 2 }

// A vocabulary is the names of some fields.
type vocabulary []field

// A binding says which of a header's names, or an object's keys, is which field.
type binding struct {
	places         []int // by the field's place in the vocabulary; -1 if absent
	found          int
	hasSecondNames bool
	err            *fault.Error // a name is doubled, or misspelt
}

func (v vocabulary) bind(names []name) binding {
	b := binding{places: make([]int, len(v))}
	conflict := func(first, second int) *fault.Error {
		one, other := fault.Quote(names[first].written), fault.Quote(names[second].written)
		if normalName(one) == normalName(other) {
			return fault.New(fault.ConflictingFields, "", "%s is given twice", one)
		}
		return fault.New(fault.ConflictingFields, "", "%s and %s mean the same; keep one", one, other)
	}
	for i, field := range v {
		b.places[i] = -1
		for _, known := range field.names {
			place := placeOf(names, normalName(known))
			switch {
			case place < 0:
				continue
			case b.places[i] < 0:
				b.places[i] = place
				b.found++
				if again := placeOf(names[place+1:], names[place].normal); again >= 0 {
					b.err = conflict(place, place+1+again)
				}
			case !isShortAlias(known):
				b.err = conflict(b.places[i], place)
			}
		}
	}
	if b.err == nil {
		b.err = v.misspelling(names, b.places)
	}
	return b
}

// dropParts is for fields whose whole is given. A short alias for one, such as "a", is then the user's own name.
func (b *binding) dropParts(names []name, parts ...fieldID) {
	for _, id := range parts {
		if b.places[id] >= 0 && isShortAlias(names[b.places[id]].written) {
			b.places[id] = -1
		}
	}
}

// misspelling finds a name that nearly spells a field that is absent. Ignoring
// it could give the answer for another piece or board.
func (v vocabulary) misspelling(names []name, places []int) *fault.Error {
	for place, n := range names {
		// Spreadsheets call an unnamed column "Column1".
		if len(n.normal) < 4 || unicode.IsDigit(rune(n.normal[len(n.normal)-1])) || slices.Contains(places, place) {
			continue
		}
		if known := v.nearlySpelt(n.normal, places); known != "" {
			return fault.New(misspeltName, "",
				"%s is not a known name, but nearly spells %q; correct it, or rename it if it is your own",
				fault.Quote(n.written), known)
		}
	}
	return nil
}

// nearlySpelt returns the name of an absent field that normal nearly spells, or "".
func (v vocabulary) nearlySpelt(normal string, places []int) string {
	for i, field := range v {
		if places[i] >= 0 {
			continue
		}
		for _, known := range field.names {
			if len(known) >= 4 && withinEdits(normal, normalName(known), 1+len(known)/10) {
				return known
			}
		}
	}
	return ""
}

// withinEdits reports whether at most the given number of insertions, deletions,
// substitutions and swaps of neighbours turn a into b.
func withinEdits(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) || withinEdits(a[1:], b[1:], edits-1) || swapped && withinEdits(a[2:], b[2:], edits-1)
}
