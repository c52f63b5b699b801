// Package output writes records with their results, in any format from any, and keeps what is the user's own: other
// columns, other keys, and the bytes of a legacy file.
//
// [Writer.Append] writes any one record. [Writer.WriteSpan] gives the same text for many at once, on several
// processors, and copies the input's text where it can. A [Stream] takes that text to a file.
package output

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// A Writer turns records and their results into output, in any format from any.
type Writer struct {
	Format    records.Format // If Format is empty, that of the first file is used.
	WithRoute bool

	file        *records.Description
	style       notation.Style
	fields      fieldSource
	tableOutput tableOutput
	keys        []string  // keys has the JSON key for each column of a table.
	helpers     []*helper // helpers are copies of the writer, for this file.
}

// Start begins a file. first is its first record, or nil if it has none.
func (w *Writer) Start(file *records.Description, first *records.Record) {
	w.file, w.fields, w.helpers = file, newFieldSource(file, first), nil
	if w.Format == "" {
		w.Format = file.Format
	}
	w.style = notation.Style{Numbering: file.Numbering, Algebraic: file.FirstHas(notation.Name)}
	if w.Format == records.CSV || w.Format == records.TSV {
		w.startTable()
	} else if file.Table != nil {
		w.keys = keysOf(file)
	}
}

// Style returns the way to write a question's squares: by name, if the file's first item had one.
func (w *Writer) Style(q *records.Question) notation.Style { return w.style.On(q.Rows, q.Columns) }

// AppendHeader appends whatever must come before the file's records, the first
// time that it is called. Append calls it.
func (w *Writer) AppendHeader(b []byte) []byte {
	b = append(b, w.tableOutput.pending...)
	w.tableOutput.pending = nil
	return b
}

// Append appends a record with its result.
func (w *Writer) Append(b []byte, record *records.Record, result *client.Result) []byte {
	switch w.Format {
	case records.Contest:
		b = append(notation.AppendAnswer(b, result.Outcome, result.Moves), '\n')
		if w.WithRoute && len(result.Route) > 0 {
			b = w.appendRouteLine(b, &record.Question, result.Route)
		}
		return b
	case records.JSONL:
		return w.appendObject(b, record, result)
	default:
		return w.appendRow(w.AppendHeader(b), record, result)
	}
}

// appendRouteLine appends a route as the contest format shows it, on a line of its own.
func (w *Writer) appendRouteLine(b []byte, q *records.Question, route client.Route) []byte {
	b = append(b, "  "...)
	b = w.Style(q).AppendRoute(b, route)
	return append(b, '\n')
}
