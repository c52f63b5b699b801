package betza

import (
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/spelling"
)

// A Name is a well-known piece and its notation. A piece that has no notation has its name there too.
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
	{"lance", "fR"},
	{"mao", "nN"},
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
	{walker, walker},
	{"wazir", "W"},
	{"wizard", "FC"},
	{"zebra", "Z"},
}

// aliases are other names of the same pieces.
var aliases = []Name{
	{"commoner", "K"},
	{"empress", "RN"},
	{"fers", "F"},
	{"princess", "BN"},
}

var dropSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

// bare returns what all spellings of a name have in common.
func bare(name string) string { return strings.ToLower(dropSeparators.Replace(name)) }

var (
	allNames  = slices.Concat(Names, aliases)
	notations = func() map[string]string {
		byName := map[string]string{}
		for _, n := range allNames {
			byName[bare(n.Name)] = n.Notation
		}
		return byName
	}()
)

// Lookup returns the notation of a name, in any case, with its words joined in any way.
func Lookup(name string) (notation string, known bool) {
	notation, known = notations[bare(name)]
	return notation, known
}

// NameOf returns the usual spelling of a name, or the name of a piece that has just this notation, or "".
func NameOf(text string) string {
	for _, n := range allNames {
		if bare(n.Name) == bare(text) || n.Notation == strings.TrimSpace(text) {
			return n.Name
		}
	}
	return ""
}

// Nearest returns a name that text is one slip away from, or "".
func Nearest(text string) string {
	const shortest = 4 // a shorter text is more likely notation
	text = bare(text)
	for _, n := range allNames {
		if len(text) >= shortest && spelling.WithinEdits(text, bare(n.Name), 1) {
			return n.Name
		}
	}
	return ""
}
