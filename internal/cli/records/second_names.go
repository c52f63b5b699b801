package records

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A field's second names, such as "from" or "fen", are words that people also use for columns of their own. So one
// counts only where the file has none of the field's first names, and is never offered for a misspelling.

// secondNames gives each problem's second names, as normalName reduces them. An x is a column, and a y a row.
var secondNames = [chess.KindCount]map[string]fieldID{
	chess.Query: {
		"piece": piecesField, "fen": boardField,
		"from": fromSquare, "fromrow": fromRow, "fromcolumn": fromColumn, "fromcol": fromColumn,
		"to": toSquare, "torow": toRow, "tocolumn": toColumn, "tocol": toColumn,
		"starty": fromRow, "startx": fromColumn, "fromy": fromRow, "fromx": fromColumn,
		"targety": toRow, "targetx": toColumn, "toy": toRow, "tox": toColumn,
	},
	chess.Game: {
		"piece":    piecesField,
		"pursuery": fromRow, "pursuerx": fromColumn, "knighty": fromRow, "knightx": fromColumn,
		"pawny": toRow, "pawnx": toColumn,
	},
}

// bindAllNames binds names with bindFirstNames, which is given each second name that counts as its field's first.
func (s *Schema) bindAllNames(names []name, defaults *Defaults, bindFirstNames func([]name) binding) binding {
	b := bindFirstNames(names)
	var renamed []name
	for place, n := range names {
		id, isSecondName := secondNames[s.Kind][n.normal]
		if !isSecondName || !b.lacks(id, names, defaults) {
			continue
		}
		if renamed == nil {
			renamed = slices.Clone(names)
		}
		renamed[place].normal = normalName(s.fields[id].names[0])
	}
	if renamed != nil {
		b = bindFirstNames(renamed)
		b.hasSecondNames = true
	}
	return b
}

// lacks reports whether the first names leave room for a second name of a field.
func (b *binding) lacks(id fieldID, names []name, defaults *Defaults) bool {
	switch id {
	case piecesField:
		return b.places[piecesField] < 0
	case boardField:
		return max(b.places[boardField], b.places[boardRows], b.places[boardColumns]) < 0
	}
	// Where the flags give the squares that the first names do not, the file is whole without any second names.
	isWhole := b.err == nil
	for i, end := range ends {
		isWhole = isWhole && (b.namesSquare(end, names) || defaults.square(i) != nil)
	}
	return !isWhole && !b.namesSquare(endOf(id), names)
}

// namesSquare reports whether a square, or part of it, has a first name. A short alias alone is the user's own name.
func (b *binding) namesSquare(end end, names []name) bool {
	row, column := b.places[end.row], b.places[end.column]
	if b.places[end.whole] >= 0 || min(row, column) >= 0 {
		return true
	}
	part := max(row, column)
	return part >= 0 && !isShortAlias(names[part].normal)
}
