package betza

import "strings"

// A Name is a well-known piece and its notation.
type Name struct{ Name, Notation string }

// Names lists the pieces that Parse knows by name.
var Names = []Name{
	{"alfil", "A"},
	{"alibaba", "AD"},
	{"amazon", "QN"},
	{"antelope", "(4,3)"},
	{"archbishop", "BN"},
	{"bishop", "B"},
	{"bison", "CZ"},
	{"buffalo", "NCZ"},
	{"camel", "C"},
	{"centaur", "KN"},
	{"champion", "WAD"},
	{"chancellor", "RN"},
	{"dabbaba", "D"},
	{"dragon-horse", "BW"},
	{"dragon-king", "RF"},
	{"ferz", "F"},
	{"frog", "FH"},
	{"giraffe", "(4,1)"},
	{"gnu", "NC"},
	{"gold", "WfF"},
	{"king", "K"},
	{"kirin", "FD"},
	{"knight", "N"},
	{"nightrider", "NN"},
	{"pawn", "P"},
	{"phoenix", "WA"},
	{"queen", "Q"},
	{"rook", "R"},
	{"shogi-knight", "ffN"},
	{"silver", "FfW"},
	{"squirrel", "NAD"},
	{"threeleaper", "H"},
	{"tripper", "G"},
	{"wazir", "W"},
	{"wizard", "FC"},
	{"zebra", "Z"},
}

var hyphenate = strings.NewReplacer(" ", "-", "_", "-")

// Lookup returns the notation of a name, in any case.
func Lookup(name string) (notation string, known bool) {
	name = hyphenate.Replace(name)
	for _, n := range Names {
		if strings.EqualFold(n.Name, name) {
			return n.Notation, true
		}
	}
	return "", false
}
