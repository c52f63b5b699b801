package records

import (
	"bytes"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A table is what the header of a CSV or TSV file says.
type table struct {
	separator    byte
	header       []string // in the file's own encoding
	text         string   // the header's line
	columns      []int    // by fieldID; -1 if absent
	misnamed     *fault.Error
	hasBOM       bool // the file began with a byte-order mark
	found        int  // how many names are fields of this problem
	foundOfOther int  // how many are fields of the other problem
}

func (t *table) name(column int) string {
	return string(trimmed([]byte(t.header[column])))
}

// headerOf returns the table that line is the header of, or nil if it names too little.
func (f *File) headerOf(line []byte) *table {
	var best *table
	for _, separator := range []byte(",;\t|") {
		if bytes.IndexByte(line, separator) < 0 {
			continue
		}
		row := splitter{separator: separator}
		if row.split(line) != rowComplete {
			continue
		}
		t := &table{separator: separator, text: string(line), hasBOM: f.in.hasBOM}
		var names []string
		for i := range row.len() {
			t.header = append(t.header, string(row.cell(i)))
			names = append(names, t.name(i))
		}
		ours := vocabulary(f.schema.fields).bind(names)
		t.columns = ours.places
		t.found = ours.found
		t.misnamed = ours.err
		t.foundOfOther = vocabulary(f.schema.other().fields).bind(names).found
		if known := max(t.found, t.foundOfOther); known >= 3 && (best == nil || known > max(best.found, best.foundOfOther)) {
			best = t
		}
	}
	return best
}

// useHeader adopts the header that is pending from start to next.
func (f *File) useHeader(t *table, start, next int) error {
	f.in.consume(start)
	line := f.in.line
	f.in.consume(next - start)
	f.table, f.Format = t, CSV
	if t.separator == '\t' {
		f.Format = TSV
	}

	spelt := t.misnamed == nil // a misspelling is each item's error instead
	hasBoard := t.columns[boardField] >= 0 || f.defaults.Board != nil
	missing := slices.IndexFunc(f.schema.numbers, func(id fieldID) bool { return t.columns[id] < 0 && (id < boardRows || !hasBoard) })
	switch {
	case missing >= 0 && t.foundOfOther > t.found:
		return f.wrongCommand(line)
	case missing >= 0 && spelt:
		return broken(line, "the header has no column %s; the columns are %s", f.schema.fields[f.schema.numbers[missing]].names[0], f.schema.header())
	case spelt && f.schema.Kind == chess.Query && max(t.columns[piecesField], t.columns[betzaField]) < 0 && f.defaults.Piece.String() == "":
		return broken(line, "the header has no column pieces or betza; add one, or give --pieces or --betza")
	}
	return nil
}

func (f *File) readTable(yield func(*Record) bool) error {
	row := splitter{separator: f.table.separator}
	for {
		line := f.in.line
		text, err, ok := f.nextRow(&row)
		if !ok {
			return nil
		}
		if err == nil && (row.blank() || row.len() == 1 && isBlankOrComment(text) || isFence(text) || string(notation.Trim(text)) == f.table.text) {
			continue
		}
		var q Question
		if err == nil {
			q, err = f.rowQuestion(&row)
		}
		if err != nil && err.Reason == invalidNumber && f.headerOf(text) != nil {
			return broken(line, "a second header names other columns; give each table as a file of its own")
		}
		if !yield(f.newRecord(line, text, q, err)) {
			return errStopped
		}
		if err == nil && f.regular.wantsLayout(f.in.latest) {
			f.regular.learn(f.rowLayout(f.in.latest, &q))
		}
		if _, err := f.regular.read(math.MaxInt64); err != nil {
			return err
		}
	}
}

// nextRow consumes a row, which may span lines inside quotes. Where quotes go
// wrong it consumes only the first line, since the next may well be a good row.
func (f *File) nextRow(row *splitter) (text []byte, bad *fault.Error, ok bool) {
	line, next, ok := f.in.lineAt(0)
	end := len(line)
	state := row.split(line)
	standsAlone := state == rowInQuotes && f.isLiteralRow(line)
	for ok && state == rowInQuotes && next <= MaxLineBytes {
		lastEnd, start := end, next
		line, next, ok = f.in.lineAt(start)
		if !ok {
			ok = f.in.failure() == nil
			break
		}
		if standsAlone && f.isLiteralRow(line) {
			break // both lines are whole items, and reading them as one quoted cell would silently lose one
		}
		end = start + len(line)
		state = row.resume(f.in.pending[lastEnd:end])
	}
	if !ok {
		return nil, nil, false
	}
	if state == rowComplete && end <= MaxLineBytes {
		text = f.in.pending[:end]
		f.in.consume(next)
		return text, nil, true
	}

	text, _, bad, _ = f.in.nextLine()
	switch {
	case bad != nil:
	case state == rowTooLarge && row.split(text) == rowTooLarge:
		text, bad = nil, fault.New(fault.LimitExceeded, "", "the row has a cell longer than %d MiB, or more than %d cells", MaxFieldBytes>>20, MaxColumns)
	case f.isLiteralRow(text):
		row.splitLiterally(text)
	default:
		bad = fault.New(fault.Malformed, "", "a cell's opening quote has no closing quote at the cell's end")
	}
	return text, bad, true
}

// isLiteralRow reports whether line is a whole item if its quotes are only text.
func (f *File) isLiteralRow(line []byte) bool {
	row := splitter{separator: f.table.separator}
	if row.splitLiterally(line) != rowComplete || row.len() != len(f.table.header) {
		return false
	}
	for id, column := range f.table.columns {
		if column >= 0 && (bytes.IndexByte(row.cell(column), '"') >= 0 || fieldID(id) <= toColumn && !isNumber(row.cell(column))) {
			return false
		}
	}
	return true
}

// isShifted reports whether a row has cells past the header's end. Empty ones
// are harmless, unless a number has been pushed into a last column that may be empty.
func (t *table) isShifted(row *splitter) bool {
	last := len(t.header) - 1
	for i := last + 1; i < row.len(); i++ {
		if len(notation.Trim(row.cell(i))) > 0 {
			return true
		}
	}
	return row.len() > last+1 && t.separator == ',' && !slices.Contains(t.columns[:toColumn+1], last) && isNumber(row.cell(last))
}

func (f *File) rowQuestion(row *splitter) (Question, *fault.Error) {
	if f.table.misnamed != nil {
		return Question{}, f.table.misnamed
	}
	if f.table.isShifted(row) {
		return Question{}, fault.New(fault.Malformed, "", "the row has %d cells, but the header has %d; a cell that holds %q needs quotes",
			row.len(), len(f.table.header), f.table.separator)
	}
	var c cells
	for id, column := range f.table.columns {
		if column >= 0 && column < row.len() {
			c[id] = row.cell(column)
		}
	}
	return f.question(&c)
}
