package csv

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/cli/notation"
)

// MarkFormulas returns cell with an apostrophe wherever a spreadsheet could see
// a formula start. That is not only at the start of the cell: one that splits on
// another separator than ours meets our quotes in mid-cell, where they mean
// nothing, and so cuts the text at its own separators and at line ends.
func MarkFormulas(cell []byte, separator byte) []byte {
	var marked []byte
	copied := 0
	mark := func(at int) {
		marked = append(append(marked, cell[copied:at]...), '\'')
		copied = at
	}
	if isFormula(cell) {
		mark(0)
	}
	for i, b := range cell {
		if breaksCell(rune(b), separator) && isFormulaPart(cell[i+1:], b, separator) {
			mark(i + 1)
		}
	}
	if marked == nil {
		return cell
	}
	return append(marked, cell[copied:]...)
}

func isFormula(cell []byte) bool {
	text := notation.Trim(cell)
	return startsLikeFormula(text) && !LooksNumeric(narrow(text))
}

// isFormulaPart is isFormula for the part of a cell that follows the given break.
// It passes a number that nothing can join to more, as in "1,-2 3,4" and "(1,-2)".
func isFormulaPart(rest []byte, after, separator byte) bool {
	rest = bytes.TrimLeftFunc(rest, func(r rune) bool {
		return r == '"' || notation.IsSpace(r) && !breaksCell(r, separator)
	})
	if !startsLikeFormula(rest) {
		return false
	}
	// No formula goes on past a bracket that it did not open.
	if end := bytes.IndexAny(rest, string(after)+"\r\n)]"); end >= 0 {
		rest = rest[:end]
	}
	number, following := notation.NextWord(rest)
	next, _ := utf8.DecodeRune(notation.Trim(following))
	isAlone := len(notation.Trim(following)) == 0 || unicode.IsLetter(next) || unicode.IsDigit(next)
	return !isAlone || !LooksNumeric(narrow(number))
}

// breaksCell reports whether a spreadsheet that does not split on our separator may split on r.
func breaksCell(r rune, separator byte) bool {
	return r != rune(separator) && strings.ContainsRune(",;\t|\r\n", r)
}

func startsLikeFormula(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

// narrow turns full-width characters into ASCII, as East Asian spreadsheets do.
func narrow(text []byte) []byte {
	if utf8.RuneCount(text) == len(text) {
		return text
	}
	return bytes.Map(notation.Narrow, text)
}

// LooksNumeric reports whether a cell is a signed number in any locale, and nothing more.
func LooksNumeric(cell []byte) bool {
	unsigned := func(text []byte) []byte {
		if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
			return text[1:]
		}
		return text
	}
	mantissa := unsigned(notation.Trim(cell))
	rest := bytes.TrimLeft(mantissa, "0123456789.,")
	if !bytes.ContainsAny(mantissa[:len(mantissa)-len(rest)], "0123456789") {
		return false
	}
	if len(rest) > 1 && rest[0]|' ' == 'e' {
		rest = bytes.TrimLeft(unsigned(rest[1:]), "0123456789")
	}
	return len(rest) == 0 || string(rest) == "%"
}
