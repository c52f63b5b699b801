package records

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// A field's second names, such as "from" or "fen", are words that people also use for columns of their own. So one
// counts only where the file has none of the field's first names, and is never offered for a misspelling.

// secondNames gives each problem's second names, as normalName reduces them. An x is a column, and a y a row.
var secondNames = [chess.KindCount]map[string]FieldID{
	chess.Query: {
		"piece": PiecesField, "fen": BoardField,
		"from": fromSquare, "fromrow": fromRow, "fromcolumn": fromColumn, "fromcol": fromColumn,
		"to": toSquare, "torow": toRow, "tocolumn": toColumn, "tocol": toColumn,
		"starty": fromRow, "startx": fromColumn, "fromy": fromRow, "fromx": fromColumn,
		"targety": toRow, "targetx": toColumn, "toy": toRow, "tox": toColumn,
	},
	chess.Game: {
		"piece":    PiecesField,
		"pursuery": fromRow, "pursuerx": fromColumn, "knighty": fromRow, "knightx": fromColumn,
		"pawny": toRow, "pawnx": toColumn,
	},
}

// bindAllNames binds names with bindFirstNames, which is given each second name that counts as its field's first.
func (s *Schema) bindAllNames(
	names []naming.Name, defaults *Defaults, bindFirstNames func([]naming.Name) naming.Binding,
) naming.Binding {
	b := bindFirstNames(names)
	var renamed []naming.Name
	for place, n := range names {
		id, isSecondName := secondNames[s.Kind][n.Normal]
		if !isSecondName || !lacks(&b, id, names, defaults) {
			continue
		}
		if renamed == nil {
			renamed = slices.Clone(names)
		}
		renamed[place].Normal = naming.Normal(s.fields[id].names[0])
	}
	if renamed != nil {
		b = bindFirstNames(renamed)
		b.HasSecondNames = true
	}
	return b
}

// lacks reports whether the first names leave room for a second name of a field.
func lacks(b *naming.Binding, id FieldID, names []naming.Name, defaults *Defaults) bool {
	switch id {
	case PiecesField:
		return b.Places[PiecesField] < 0
	case BoardField:
		return max(b.Places[BoardField], b.Places[BoardRows], b.Places[BoardColumns]) < 0
	}
	// Where the flags give the squares that the first names do not, the file is whole without any second names.
	isWhole := b.Err == nil
	for i, end := range ends {
		isWhole = isWhole && (namesSquare(b, end, names) || defaults.square(i) != nil)
	}
	return !isWhole && !namesSquare(b, endOf(id), names)
}

// namesSquare reports whether a square, or part of it, has a first name. A short alias alone is the user's own name.
func namesSquare(b *naming.Binding, end end, names []naming.Name) bool {
	row, column := b.Places[end.row], b.Places[end.column]
	if b.Places[end.whole] >= 0 || min(row, column) >= 0 {
		return true
	}
	part := max(row, column)
	return part >= 0 && !naming.IsShortAlias(names[part].Normal)
}

// dropParts is for fields whose whole is given. A short alias for one, such as "a", is then the user's own name.
func dropParts(b *naming.Binding, names []naming.Name, parts ...FieldID) {
	for _, id := range parts {
		if b.Places[id] >= 0 && naming.IsShortAlias(names[b.Places[id]].Written) {
			b.Places[id] = -1
		}
	}
}
