package records

import (
	"bytes"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/csv"
)

func (f *File) readTable(yield func(*Record) bool) error {
	row := f.Table.NewSplitter()
	for {
		line := f.in.line
		text, err, ok := f.nextRow(&row)
		if !ok {
			return nil
		}
		if err == nil && f.Table.isFiller(&row, text) {
			continue
		}
		var it item
		if err == nil {
			it, err = f.rowItem(&row)
		}
		if err != nil && err.Reason == invalidNumber && f.headerOf(text, f.Table.Separator) != nil {
			return broken(line, "a second header names other columns; give each table as a file of its own")
		}
		record := f.maker.newRecord(line, text, it, err)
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

// isFiller reports whether a row is no item: it is blank, a comment, a Markdown fence, or the header again.
func (t *Table) isFiller(row *csv.Splitter, line []byte) bool {
	isComment := row.Len() == 1 && isBlankOrComment(line)
	return row.IsBlank() || isComment || isFence(line) || string(notation.Trim(line)) == t.text
}

// nextRow consumes a row, which may span lines inside quotes. Where quotes go
// wrong it consumes only the first line, since the next may well be a good row.
func (f *File) nextRow(row *csv.Splitter) (text []byte, bad *fault.Error, ok bool) {
	line, next, ok := f.in.lineAt(0)
	end := len(line)
	state := row.Split(line)
	standsAlone := state == csv.RowInQuotes && f.isLiteralRow(line)
	// A row that has far too many cells is bad anyway, and to follow each such row to its end would take quadratic
	// time.
	for ok && state == csv.RowInQuotes && next <= MaxLineBytes && row.Len() <= 2*len(f.Table.Header) {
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
		state = row.Resume(f.in.pending[lastEnd:end])
	}
	if !ok {
		return nil, nil, false
	}
	if state == csv.RowComplete && end <= MaxLineBytes {
		text = f.in.pending[:end]
		f.in.consume(next)
		return text, nil, true
	}

	text, _, bad, _ = f.in.nextLine()
	switch {
	case bad != nil:
	case state == csv.RowTooLarge && row.Split(text) == csv.RowTooLarge:
		text, bad = nil, fault.New(fault.LimitExceeded, "",
			"the row has a cell longer than %d MiB, or more than %d cells", csv.MaxFieldBytes>>20, csv.MaxColumns)
	case f.isLiteralRow(text):
		row.SplitLiterally(text)
	default:
		bad = fault.New(fault.Malformed, "", "a cell's opening quote has no closing quote at the cell's end")
	}
	return text, bad, true
}

// isLiteralRow reports whether line is a whole item if its quotes are only text.
func (f *File) isLiteralRow(line []byte) bool {
	row := f.Table.NewSplitter()
	if row.SplitLiterally(line) != csv.RowComplete || row.Len() != len(f.Table.Header) {
		return false
	}
	for id, column := range f.Table.Places {
		if column < 0 {
			continue
		}
		hasQuote, isCoordinate := bytes.IndexByte(row.Cell(column), '"') >= 0, FieldID(id) <= toColumn
		if hasQuote || isCoordinate && !isNumber(row.Text(column)) {
			return false
		}
	}
	return true
}

// isShifted reports whether a row has cells past the header's end. Empty ones
// are harmless, unless a number has been pushed into a last column that may be empty.
func (t *Table) isShifted(row *csv.Splitter) bool {
	last := len(t.Header) - 1
	for i := last + 1; i < row.Len(); i++ {
		if len(notation.Trim(row.Cell(i))) > 0 {
			return true
		}
	}
	lastMayBeEmpty := !slices.Contains(t.Places[:toColumn+1], last)
	return row.Len() > last+1 && t.Separator == "," && lastMayBeEmpty && isNumber(row.Text(last))
}

func (f *File) rowItem(row *csv.Splitter) (item, *fault.Error) {
	if f.Table.Err != nil {
		return item{}, f.Table.Err
	}
	if f.Table.isShifted(row) {
		return item{}, fault.New(fault.Malformed, "",
			"the row has %d cells, but the header has %d; a cell that holds %q needs quotes",
			row.Len(), len(f.Table.Header), f.Table.Separator)
	}
	var c cells
	for id, column := range f.Table.Places {
		if column >= 0 && column < row.Len() {
			c[id] = row.Text(column)
		}
	}
	it, err := f.maker.item(&c)
	if err == nil && f.scenario != nil {
		err = f.scenario.checkMap(row, &it.Question)
	}
	return it, err
}
