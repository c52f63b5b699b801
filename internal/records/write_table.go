package records

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/notation"
)

// A sheet is the state of CSV or TSV output.
type sheet struct {
	separator byte
	header    string // the last one written
	pending   []byte // the one to write before the next row
}

func (w *Writer) startSheet() {
	t, first := w.file.table, w.sheet.header == ""
	switch {
	case w.Format == TSV:
		w.sheet.separator = '\t'
	case first && t != nil && t.separator != '\t':
		w.sheet.separator = t.separator
	case first:
		w.sheet.separator = ','
	}

	names := slices.Clone(w.fields.names)
	taken := func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return plain(other) == plain(name) })
	}
	for _, name := range []string{"outcome", "moves", "error", "route"} {
		if name != "route" || w.WithRoute {
			names = append(names, unusedName(name, taken))
		}
	}
	var header []byte
	for _, name := range names {
		header = w.sheet.appendCell(header, []byte(name))
	}
	if header[len(header)-1] = '\n'; string(header) == w.sheet.header {
		return
	}
	// Excel reads UTF-8 only after a byte-order mark.
	if w.sheet.header = string(header); first && t != nil && t.marked {
		header = append([]byte("\ufeff"), header...)
	}
	w.sheet.pending = header
}

func (w *Writer) appendRow(b []byte, record *Record, result *client.Result) []byte {
	width := len(w.fields.names)
	var surplus []byte // cells past the header's end go after the answer, which stays in its columns
	column := 0
	w.fields.eachCell(record, func(cell []byte) {
		if column++; column <= width {
			b = w.sheet.appendCell(b, cell)
		} else if len(cell) > 0 {
			surplus = w.sheet.appendCell(surplus, cell)
		}
	})
	for ; column < width; column++ {
		b = append(b, w.sheet.separator)
	}

	b = append(append(b, result.Outcome.String()...), w.sheet.separator)
	if hasMoves(result) {
		b = strconv.AppendInt(b, result.Moves, 10)
	}
	var explanation []byte
	if result.Err != nil {
		explanation = []byte(w.file.Explain(result.Err))
	}
	b = w.sheet.appendCell(append(b, w.sheet.separator), explanation)
	if w.WithRoute {
		b = w.sheet.appendCell(b, []byte(w.Style.Route(result.Route)))
	}
	b = append(b, surplus...)
	b[len(b)-1] = '\n'
	return b
}

func hasMoves(result *client.Result) bool {
	return result.Outcome != client.Failed && result.Outcome != client.Unreachable
}

// appendCell appends a cell and a separator. Text that a spreadsheet would run
// as a formula gets an apostrophe in front.
func (s *sheet) appendCell(b, cell []byte) []byte {
	// Any likely separator is quoted, since the spreadsheet may split on another than ours.
	quote := bytes.ContainsAny(cell, "\"\r\n\t;") || bytes.IndexByte(cell, s.separator) >= 0 || bytes.IndexByte(cell, ',') >= 0 && !looksNumeric(cell)
	if quote {
		b = append(b, '"')
	}
	if isFormula(cell) {
		b = append(b, '\'')
	}
	if !quote {
		return append(append(b, cell...), s.separator)
	}
	for _, character := range cell {
		if b = append(b, character); character == '"' {
			b = append(b, '"')
		}
	}
	return append(b, '"', s.separator)
}

func isFormula(cell []byte) bool {
	text := notation.Trim(cell)
	return len(text) > 0 && bytes.IndexByte([]byte("=+-@"), text[0]) >= 0 && !looksNumeric(text)
}

// looksNumeric reports whether a cell is a signed number in any locale, and nothing more.
func looksNumeric(cell []byte) bool {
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
