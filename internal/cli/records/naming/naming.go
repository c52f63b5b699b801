// Package naming matches the names that a user gave to columns or keys with the fields that they stand for. Case and
// spacing do not count. A name that nearly spells an absent field is an error, since ignoring it could give the answer
// to another question.
package naming

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/spelling"
)

// Normal reduces a name to its letters and digits, in lower case, so that
// "Start Row", "start_row" and "startRow" are one.
func Normal(name string) string {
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

// A Name is the name of a column or a key.
type Name struct {
	Written string
	Normal  string // This is the one that is looked up.
}

// Of returns written names together with their normal forms.
func Of(written []string) []Name {
	names := make([]Name, len(written))
	for i, text := range written {
		names[i] = Name{text, Normal(text)}
	}
	return names
}

func placeOf(names []Name, normal string) int {
	return slices.IndexFunc(names, func(n Name) bool { return n.Normal == normal })
}

// IsShortAlias reports whether a name is one of the contests' own, such as "c", which people also use for other
// things.
func IsShortAlias(name string) bool { return len(name) <= 2 }

// A Vocabulary lists, for each of some fields, the names that it may have, in order of preference.
type Vocabulary [][]string

// A Binding says which of a header's names, or an object's keys, is which field.
type Binding struct {
	Places []int        // Places gives each field's place among the names, or -1 if it is absent.
	Found  int          // Found counts the fields that are present.
	Err    *fault.Error // Err says that a name is doubled or misspelt.

	// HasSecondNames is set by a caller who had to rename some names before they would bind.
	HasSecondNames bool
}

// Bind finds each field among the names.
func (v Vocabulary) Bind(names []Name) Binding {
	b := Binding{Places: make([]int, len(v))}
	conflict := func(first, second int) *fault.Error {
		one, other := fault.Quote(names[first].Written), fault.Quote(names[second].Written)
		if Normal(one) == Normal(other) {
			return fault.New(fault.ConflictingFields, "", "%s is given twice", one)
		}
		return fault.New(fault.ConflictingFields, "", "%s and %s mean the same; keep one", one, other)
	}
	for i, fieldNames := range v {
		b.Places[i] = -1
		for _, known := range fieldNames {
			place := placeOf(names, Normal(known))
			switch {
			case place < 0:
				continue
			case b.Places[i] < 0:
				b.Places[i] = place
				b.Found++
				if again := placeOf(names[place+1:], names[place].Normal); again >= 0 {
					b.Err = conflict(place, place+1+again)
				}
			case !IsShortAlias(known):
				b.Err = conflict(b.Places[i], place)
			}
		}
	}
	if b.Err == nil {
		b.Err = v.misspelling(names, b.Places)
	}
	return b
}

// misspelling finds a name that nearly spells a field that is absent. Ignoring
// it could give the answer for another piece or board.
func (v Vocabulary) misspelling(names []Name, places []int) *fault.Error {
	for place, n := range names {
		// Spreadsheets call an unnamed column "Column1".
		if len(n.Normal) < 4 || unicode.IsDigit(rune(n.Normal[len(n.Normal)-1])) || slices.Contains(places, place) {
			continue
		}
		if known := v.nearlySpelt(n.Normal, places); known != "" {
			return fault.New(MisspeltName, "",
				"%s is not a known name, but nearly spells %q; correct it, or rename it if it is your own",
				fault.Quote(n.Written), known)
		}
	}
	return nil
}

// nearlySpelt returns the name of an absent field that normal nearly spells, or "".
func (v Vocabulary) nearlySpelt(normal string, places []int) string {
	for i, fieldNames := range v {
		if places[i] >= 0 {
			continue
		}
		for _, known := range fieldNames {
			if len(known) >= 4 && spelling.WithinEdits(normal, Normal(known), 1+len(known)/10) {
				return known
			}
		}
	}
	return ""
}

// Unused returns name, with a number added if it is taken.
func Unused(name string, taken func(string) bool) string {
	unused := name
	for n := 2; taken(unused); n++ {
		unused = name + "_" + strconv.Itoa(n)
	}
	return unused
}

// MisspeltName is the reason of an error for a name that nearly spells a known one.
const MisspeltName fault.Reason = "MISSPELT_NAME"
