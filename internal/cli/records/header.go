package records

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
	"github.com/knightly/knightly/internal/cli/text"
)

// A Table is what the header of a CSV or TSV file says.
type Table struct {
	Separator string
	Header    []string // Header has the columns' names, in the bytes that the file has.
	HasBOM    bool     // HasBOM says that the file began with a byte-order mark.
	Encoding  *text.Encoding
	text      string // text is the header's line.

	// The embedded binding is of this problem's fields, and other is of the other problem's.
	// In both, a column for a whole square counts as two fields found.
	naming.Binding
	other naming.Binding
}

func (in *input) newTable(separator, line string) *Table {
	return &Table{Separator: separator, text: line, HasBOM: in.source.HasBOM, Encoding: in.source.Encoding}
}

// NewSplitter returns a splitter for the rows.
func (t *Table) NewSplitter() csv.Splitter {
	return csv.Splitter{Separator: t.Separator, Encoding: t.Encoding}
}

// Name returns the name of a column, as UTF-8.
func (t *Table) Name(column int) string {
	return string(notation.Trim(t.Encoding.Decode([]byte(t.Header[column]))))
}

func (t *Table) names() []string {
	names := make([]string, len(t.Header))
	for column := range names {
		names[column] = t.Name(column)
	}
	return names
}

// known returns how many fields of one problem the header names.
func (t *Table) known() int { return max(t.Found, t.other.Found) }

// A likeness says how surely a line is a header and no title, such as a spreadsheet has above its columns.
type likeness int

const (
	bySecondNames likeness = iota
	byWholeSquares
	surelyHeader
)

func (t *Table) likeness() likeness {
	fuller := t.Binding
	if t.other.Found > t.Found {
		fuller = t.other
	}
	switch {
	case fuller.HasSecondNames:
		return bySecondNames
	case t.hasWholeSquare():
		return byWholeSquares
	}
	return surelyHeader
}

func (t *Table) hasWholeSquare() bool { return max(t.Places[fromSquare], t.Places[toSquare]) >= 0 }

var usualSeparators = []string{",", ";", "\t", "|"}

// IsUsualSeparator reports whether separator is a comma, a semicolon, a tab or a bar.
func IsUsualSeparator(separator string) bool { return slices.Contains(usualSeparators, separator) }

// declaredSeparator returns the character of a line such as sep=;, which Excel heeds, or "".
func declaredSeparator(line []byte) string {
	line = bytes.TrimPrefix(line, []byte(`"`))
	const prefix = "sep="
	if len(line) <= len(prefix) || !bytes.EqualFold(line[:len(prefix)], []byte(prefix)) || line[len(prefix)] == '"' {
		return ""
	}
	_, size := utf8.DecodeRune(line[len(prefix):])
	return string(line[len(prefix):][:size])
}

// headerOf returns the table that line is the header of, or nil if it names too little. declared may be empty.
func (f *File) headerOf(line []byte, declared string) *Table {
	var best *Table
	for i, separator := range append([]string{cmp.Or(declared, ",")}, usualSeparators...) {
		// A header may have one column, but a letter alone is a piece.
		if !bytes.Contains(line, []byte(separator)) && (i > 0 || len(notation.Trim(f.in.decode(line))) <= 2) {
			continue
		}
		row := csv.Splitter{Separator: separator}
		if row.Split(line) != csv.RowComplete {
			continue
		}
		t := f.in.newTable(separator, string(line))
		for i := range row.Len() {
			t.Header = append(t.Header, string(row.Cell(i)))
		}
		names := naming.Of(t.names())
		t.Binding = f.Schema.bindColumns(names, &f.Defaults)
		t.other = f.Schema.other().bindColumns(names, &f.Defaults)
		if isBlankOrComment(line) {
			// A comment such as "# from, to" may well stand above a contest's items.
			t.Binding, t.other = f.Schema.bindFirstNames(names), f.Schema.other().bindFirstNames(names)
		}
		if t.known()+f.Defaults.squareCount() >= 3 && (best == nil || t.known() > best.known()) {
			best = t
		}
	}
	return best
}

// bindColumns binds a header's names.
func (s *Schema) bindColumns(names []naming.Name, defaults *Defaults) naming.Binding {
	return s.bindAllNames(names, defaults, s.bindFirstNames)
}

// bindFirstNames takes a column such as "start" for the user's own, where that square's row and column have columns.
func (s *Schema) bindFirstNames(names []naming.Name) naming.Binding {
	b := vocabularyOf(s.fields[:fromSquare]).Bind(names)
	b.Places = append(b.Places, -1, -1)
	for _, end := range ends {
		if min(b.Places[end.row], b.Places[end.column]) >= 0 {
			continue
		}
		whole := vocabularyOf(s.fields[end.whole:][:1]).Bind(names)
		b.Err = cmp.Or(b.Err, whole.Err)
		if whole.Found > 0 {
			b.Places[end.whole] = whole.Places[0]
			b.Found += 2
			dropParts(&b, names, end.row, end.column)
		}
	}
	return b
}

// useHeader adopts the header that is pending from start to next.
func (f *File) useHeader(t *Table, start, next int) error {
	f.in.consume(start)
	line := f.in.line
	f.in.consume(next - start)
	f.Table, f.Format = t, CSV
	if t.Separator == "\t" {
		f.Format = TSV
	}

	spelt := t.Err == nil // a misspelling is each item's error instead
	missing := slices.IndexFunc(f.Schema.Numbers, func(id FieldID) bool { return !f.hasColumnFor(id) })
	hasPiece := max(t.Places[PiecesField], t.Places[BetzaField]) >= 0 || f.Defaults.Piece.String() != ""
	switch {
	case missing >= 0 && t.other.Found > t.Found:
		return f.wrongCommand(line)
	case missing >= 0 && spelt:
		return broken(line, "the header has no column %s; %s",
			f.Schema.ColumnName(f.Schema.Numbers[missing]), f.Schema.columnsHelp())
	case spelt && f.Schema.Kind == chess.Query && !hasPiece:
		return broken(line, "the header has no column pieces or betza; add one, or give --piece")
	}
	if f.scenario == nil {
		f.maker.remarks.addUnusedNames(t.names(), t.Binding)
	}
	return nil
}

// useBestHeader adopts t, which is pending from start to next, or a likelier header that comes before t's first item.
func (f *File) useBestHeader(t *Table, start, next int) error {
	at := next
	for lines := 0; t.likeness() < surelyHeader && lines < maxTitleLines && at <= MaxLineBytes; lines++ {
		line, after, ok := f.in.lineAt(at)
		if below := f.headerOf(line, t.Separator); below != nil && below.likeness() > t.likeness() {
			t, start, next = below, at, after
		} else if !ok || t.hasSquare(line) {
			break
		}
		at = after
	}
	return f.useHeader(t, start, next)
}

// hasSquare reports whether a line has a square in a column for a whole one, or a number in a column for a part of
// one.
func (t *Table) hasSquare(line []byte) bool {
	row := t.NewSplitter()
	row.Split(line)
	cell := func(id FieldID) []byte {
		if column := t.Places[id]; column >= 0 && column < row.Len() {
			return notation.Trim(row.Text(column))
		}
		return nil
	}
	return slices.ContainsFunc(ends[:], func(end end) bool {
		_, err := notation.Square(string(cell(end.whole)))
		return err == nil || !t.hasWholeSquare() && isNumber(cell(end.row))
	})
}

// hasColumnFor reports whether the table or the defaults give a field of numbers.
func (f *File) hasColumnFor(id FieldID) bool {
	columns := f.Table.Places
	if id > toColumn {
		return columns[id] >= 0 || columns[BoardField] >= 0 || f.Defaults.has(id)
	}
	end := ends[id/2]
	hasPart := max(columns[end.row], columns[end.column]) >= 0
	return columns[id] >= 0 || !hasPart && (columns[end.whole] >= 0 || f.Defaults.has(id))
}
