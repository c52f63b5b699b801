package records

import (
	"bytes"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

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
		var it item
		if err == nil {
			it, err = f.rowItem(&row)
		}
		if err != nil && err.Reason == invalidNumber && f.headerOf(text, f.table.separator) != nil {
			return broken(line, "a second header names other columns; give each table as a file of its own")
		}
		record := f.newRecord(line, text, it, err)
		if !yield(record) {
			return errStopped
		}
		if f.canLearnFrom(record, &it) && f.regular.wantsLayout(f.in.latest) {
			f.regular.learn(f.rowLayout(f.in.latest, &record.Question))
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
	// A row that has far too many cells is bad anyway, and to follow each such row to its end would take quadratic time.
	for ok && state == rowInQuotes && next <= MaxLineBytes && row.len() <= 2*len(f.table.header) {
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
	for id, column := range f.table.places {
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
	return row.len() > last+1 && t.separator == "," && !slices.Contains(t.places[:toColumn+1], last) && isNumber(row.cell(last))
}

func (f *File) rowItem(row *splitter) (item, *fault.Error) {
	if f.table.err != nil {
		return item{}, f.table.err
	}
	if f.table.isShifted(row) {
		return item{}, fault.New(fault.Malformed, "", "the row has %d cells, but the header has %d; a cell that holds %q needs quotes",
			row.len(), len(f.table.header), f.table.separator)
	}
	var c cells
	for id, column := range f.table.places {
		if column >= 0 && column < row.len() {
			c[id] = row.cell(column)
		}
	}
	it, err := f.item(&c)
	if err == nil && f.scenario != nil {
		err = f.scenario.checkMap(row, &it.Question)
	}
	return it, err
}
