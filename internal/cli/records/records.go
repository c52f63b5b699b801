// Package records reads games and queries from files as people really save
// them, and writes them back with their answers.
//
// A format only splits and joins fields, and each problem gives one Schema that
// says what the fields mean. Whatever is ambiguous is an error, never a guess.
package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/text"
)

// A Format is a way of laying out records.
type Format string

// The formats. TSV is CSV with tabs; JSONL also reads a JSON array.
const (
	Contest Format = "contest"
	CSV     Format = "csv"
	TSV     Format = "tsv"
	JSONL   Format = "jsonl"
)

// Formats lists the formats by name.
var Formats = []string{string(Contest), string(CSV), string(TSV), string(JSONL)}

// MaxLineBytes is the limit on a line, a CSV row or a JSON object.
const MaxLineBytes = 16 << 20

// invalidNumber is the reason of an error for a number that cannot be read, and so never gets to a server.
const invalidNumber fault.Reason = "INVALID_NUMBER"

// A Record is one item of a file.
type Record struct {
	Question // zero if the item cannot be read
	Line     int64
	Err      *fault.Error // why the item cannot be read

	raw        []byte // the CSV row or the JSON object
	boardBytes int    // the memory of its board, if no earlier record has that
}

// Clone returns a copy of r that stays valid.
func (r Record) Clone() *Record {
	r.raw = slices.Clone(r.raw)
	return &r
}

// A File is a source of records.
type File struct {
	Format Format

	schema    *Schema
	defaults  Defaults
	numbering notation.Numbering
	raw       rawReader
	in        *input // nil in a File from Single
	table     *table // the header, if Format is CSV or TSV

	scenario *scenario // nil unless the table is one
	remarks  Remarks

	boards  boardCache
	regular *regularReader // nil unless the file is read in blocks
	latest  Record

	hasRecord  bool
	firstForms []notation.Form // nil if the first record is bad
}

// Options say how to read a file.
type Options struct {
	Format    Format // if empty, the content tells
	Defaults  Defaults
	Numbering notation.Numbering
	// NeverWaits says that no read will wait for a writer, as of a file on disk.
	NeverWaits bool
}

// Open reads as far as it needs to tell r's format, if that is not given, and its header.
func Open(r io.Reader, schema *Schema, options Options) (*File, error) {
	f := &File{Format: options.Format, schema: schema, defaults: options.Defaults, numbering: options.Numbering, raw: rawReader{reader: r, neverWaits: options.NeverWaits}}
	var err error
	f.in, err = newInput(&f.raw)
	if err != nil {
		return nil, err
	}
	if err := f.detect(); err != nil {
		return nil, err
	}
	return f, nil
}

// Single returns a File that holds one question, as the command line gives it. The defaults must have both squares.
func Single(schema *Schema, options Options) *File {
	return &File{Format: Contest, schema: schema, defaults: options.Defaults, numbering: options.Numbering}
}

// each calls yield with each record until that returns false. A record is valid
// only during the call. The error says where the file as a
// whole breaks off.
func (f *File) each(yield func(*Record) bool) error {
	if f.in == nil {
		it, err := f.item(new(cells))
		yield(f.newRecord(0, nil, it, err))
		return nil
	}
	var err error
	switch f.Format {
	case Contest:
		err = (&contestReader{File: f, yield: yield}).read()
	case JSONL:
		err = f.readJSON(yield)
	default:
		err = f.readTable(yield)
	}
	switch {
	case errors.Is(err, errStopped):
		return nil
	case f.in.failure() != nil:
		return f.in.failure()
	}
	return err
}

var errStopped = errors.New("the caller wants no more")

// FieldName returns the file's own name for one of the API's fields.
func (f *File) FieldName(path string) string {
	id := slices.IndexFunc(f.schema.fields, func(field field) bool { return field.path == path })
	whole, _, _ := strings.Cut(path, ".")
	switch {
	case id < 0 || f.Format == JSONL:
		return path
	case f.table != nil && f.table.Places[id] >= 0:
		return text.Printable(f.table.name(f.table.Places[id]))
	case f.table != nil && fieldID(id) <= toColumn && f.table.Places[ends[id/2].whole] >= 0:
		return f.FieldName(whole)
	}
	return f.schema.fields[id].names[0]
}

// FirstHas reports whether the first record gave a square in some form. That record must have been read.
func (f *File) FirstHas(form notation.Form) bool { return slices.Contains(f.firstForms, form) }

// newRecord returns a record that is valid until the next.
func (f *File) newRecord(line int64, raw []byte, it item, err *fault.Error) *Record {
	var q Question
	if err == nil {
		q, err = f.question(&it)
	}
	if err == nil {
		f.remarks.addItem(f.schema.Kind, &it)
	}
	if !f.hasRecord && err == nil {
		f.firstForms = []notation.Form{it.forms[0], it.forms[1]}
	}
	f.hasRecord = true
	f.latest = Record{q, line, err, raw, f.boards.takeUncharged()}
	return &f.latest
}

// A BrokenError says where a file stops making sense as a whole.
type BrokenError struct {
	Line    int64
	Message string
}

func (e *BrokenError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func broken(line int64, format string, args ...any) error {
	return &BrokenError{line, fmt.Sprintf(format, args...)}
}

func (f *File) wrongCommand(line int64) error {
	return broken(line, "this looks like input for \"knightly %s\", not \"knightly %s\"", f.schema.other().Command, f.schema.Command)
}
