package output

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
	"github.com/knightly/knightly/internal/cli/text"
)

// A tableOutput is the state of CSV or TSV output.
type tableOutput struct {
	separator byte
	header    string // header is the last header that was written.
	pending   []byte // pending is the header to write before the next row.
}

func (w *Writer) startTable() {
	t, first := w.file.Table, w.tableOutput.header == ""
	switch {
	case w.Format == records.TSV:
		w.tableOutput.separator = '\t'
	case first && t != nil && t.Separator != "\t" && records.IsUsualSeparator(t.Separator):
		w.tableOutput.separator = t.Separator[0]
	case first:
		w.tableOutput.separator = ','
	}

	names := slices.Clone(w.fields.names)
	normalNames := map[string]bool{}
	for _, name := range names {
		normalNames[naming.Normal(name)] = true
	}
	taken := func(name string) bool { return normalNames[naming.Normal(name)] }
	for _, name := range []string{"outcome", "moves", "error", "route"} {
		if name != "route" || w.WithRoute {
			names = append(names, naming.Unused(name, taken))
		}
	}
	var header []byte
	for _, name := range names {
		header = w.tableOutput.appendCell(header, []byte(name))
	}
	header[len(header)-1] = '\n'
	if string(header) == w.tableOutput.header {
		return
	}
	// Excel reads UTF-8 only after a byte-order mark.
	w.tableOutput.header = string(header)
	if first && t != nil && t.HasBOM {
		header = append([]byte(text.ByteOrderMark), header...)
	}
	w.tableOutput.pending = header
}

func (w *Writer) appendRow(b []byte, record *records.Record, result *client.Result) []byte {
	width := len(w.fields.names)
	var surplus []byte // cells past the header's end go after the answer, which stays in its columns
	column := 0
	w.fields.eachCell(record, func(cell []byte) {
		column++
		if column <= width {
			b = w.tableOutput.appendCell(b, cell)
		} else if len(cell) > 0 {
			surplus = w.tableOutput.appendCell(surplus, cell)
		}
	})
	for ; column < width; column++ {
		b = append(b, w.tableOutput.separator)
	}

	b = append(append(b, result.Outcome.String()...), w.tableOutput.separator)
	if hasMoves(result) {
		b = strconv.AppendInt(b, result.Moves, 10)
	}
	var explanation []byte
	if result.Err != nil {
		explanation = w.explanation(record, result.Err)
	}
	b = w.tableOutput.appendCell(append(b, w.tableOutput.separator), explanation)
	if w.WithRoute {
		b = w.tableOutput.appendQuoted(b, w.Style(&record.Question).AppendRoute(nil, result.Route))
	}
	b = append(b, surplus...)
	b[len(b)-1] = '\n'
	return b
}

// explanation returns the cell for an error. It may quote the row or the header, whose bytes the output keeps,
// and so it is in their encoding.
func (w *Writer) explanation(record *records.Record, err error) []byte {
	message, table := w.file.Explain(err), w.file.Table
	if table == nil {
		return []byte(message)
	}
	original := append([]byte(strings.Join(table.Header, ",")+"\n"), record.Raw...)
	return table.Encoding.EncodeBeside(original, message)
}

func hasMoves(result *client.Result) bool {
	return result.Outcome != client.Failed && result.Outcome != client.Unreachable
}

// appendCell appends a user's text as a cell that no spreadsheet will run, and a separator.
func (s *tableOutput) appendCell(b, cell []byte) []byte {
	return s.appendQuoted(b, csv.MarkFormulas(cell, s.separator))
}

// appendQuoted appends a cell, in quotes if it needs them, and a separator.
func (s *tableOutput) appendQuoted(b, cell []byte) []byte {
	// Any likely separator is quoted, since the spreadsheet may split on it as well as on ours.
	hasBreak := bytes.ContainsAny(cell, "\"\r\n\t;") || bytes.IndexByte(cell, s.separator) >= 0
	hasCommaInText := bytes.IndexByte(cell, ',') >= 0 && !csv.LooksNumeric(cell)
	if !hasBreak && !hasCommaInText {
		return append(append(b, cell...), s.separator)
	}
	b = append(b, '"')
	for _, character := range cell {
		b = append(b, character)
		if character == '"' {
			b = append(b, '"')
		}
	}
	return append(b, '"', s.separator)
}
