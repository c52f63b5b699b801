// Package records reads games and queries from files as people really save them. Whatever is ambiguous is an error,
// never a guess.
//
// [Open] finds the format. The reader of each format (read_contest.go, read_table.go and read_json.go) only cuts an
// item into fields. A [Schema] says which fields a problem has, and a recordMaker gives them their meaning. That is
// the full parser, and it is slow, so from an item that it has read a reader makes a layout: the item's text with
// slots for its plain values. Later items that fit a layout are read by that alone (read_regular.go). Both ways fill a
// [Block], whose columns go to a batch as they are. Package output writes the records back with their answers.
package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/knightly/knightly/client"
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
	Question // The question is zero if the item cannot be read.
	Line     int64
	Err      *fault.Error // Err says why the item cannot be read.

	Raw        []byte // Raw is the item's CSV row or JSON object.
	boardBytes int    // boardBytes is the memory of its board, or 0 if an earlier record has that board.
}

// Clone returns a copy of r that stays valid.
func (r Record) Clone() *Record {
	r.Raw = slices.Clone(r.Raw)
	return &r
}

// A Description is what is known of a file apart from its items: how it is laid out, and what the flags add to it.
// The readers of the formats and the writer of the output share it.
type Description struct {
	Format    Format
	Schema    *Schema
	Defaults  Defaults
	Numbering notation.Numbering
	Table     *Table // Table is the header, or nil unless Format is CSV or TSV.
	IsSingle  bool   // IsSingle says that the one item comes from the flags, and there is no file.

	firstForms []notation.Form // firstForms is how the first record gave its squares, or nil if it is bad.
}

// A File is an input whose format has been found, and whose records can be read once.
type File struct {
	Description

	raw      rawReader
	in       *input         // in is nil if IsSingle is true.
	scenario *scenario      // scenario is nil unless the table is one.
	regular  *regularReader // regular is nil unless the file is read in blocks.
	maker    recordMaker
}

// A recordMaker gives the fields of an item their meaning, whichever format they came from. It fills in the
// defaults, renumbers the squares, and lets items that have the same board share it.
type recordMaker struct {
	file    *Description
	boards  boardCache
	remarks Remarks

	latest    Record
	hasRecord bool
}

func newFile(schema *Schema, options Options) *File {
	f := new(File)
	f.Format, f.Schema, f.Defaults, f.Numbering = options.Format, schema, options.Defaults, options.Numbering
	f.maker.file = &f.Description
	return f
}

// Options say how to read a file.
type Options struct {
	Format    Format // If Format is empty, the content tells.
	Defaults  Defaults
	Numbering notation.Numbering
	// NeverWaits says that no read will wait for a writer, as of a file on disk.
	NeverWaits bool
}

// Open reads as far as it needs to tell r's format, if that is not given, and its header.
func Open(r io.Reader, schema *Schema, options Options) (*File, error) {
	f := newFile(schema, options)
	f.raw = rawReader{reader: r, neverWaits: options.NeverWaits}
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
	f := newFile(schema, options)
	f.Format, f.IsSingle = Contest, true
	return f
}

// each calls yield with each record until that returns false. A record is valid
// only during the call. The error says where the file as a
// whole breaks off.
func (f *File) each(yield func(*Record) bool) error {
	if f.IsSingle {
		it, err := f.maker.item(new(cells))
		yield(f.maker.newRecord(0, nil, it, err))
		return nil
	}
	var err error
	switch f.Format {
	case Contest:
		reader := contestReader{file: &f.Description, in: f.in, regular: f.regular, maker: &f.maker, yield: yield}
		err = reader.read()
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
func (d *Description) FieldName(path string) string {
	id := slices.IndexFunc(d.Schema.fields, func(field field) bool { return field.path == path })
	whole, _, _ := strings.Cut(path, ".")
	switch {
	case id < 0 || d.Format == JSONL:
		return path
	case d.Table != nil && d.Table.Places[id] >= 0:
		return text.Printable(d.Table.Name(d.Table.Places[id]))
	case d.Table != nil && FieldID(id) <= toColumn && d.Table.Places[ends[id/2].whole] >= 0:
		return d.FieldName(whole)
	}
	return d.Schema.fields[id].names[0]
}

// FirstHas reports whether the first record gave a square in some form. That record must have been read.
func (d *Description) FirstHas(form notation.Form) bool { return slices.Contains(d.firstForms, form) }

// newRecord returns a record that is valid until the next.
func (m *recordMaker) newRecord(line int64, raw []byte, it item, err *fault.Error) *Record {
	var q Question
	if err == nil {
		q, err = m.question(&it)
	}
	if err == nil {
		m.remarks.addItem(m.file.Schema.Kind, &it)
	}
	if !m.hasRecord && err == nil {
		m.file.firstForms = []notation.Form{it.forms[0], it.forms[1]}
	}
	m.hasRecord = true
	m.latest = Record{q, line, err, raw, m.boards.takeUncharged()}
	return &m.latest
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

func (d *Description) wrongCommand(line int64) error {
	return broken(line, "this looks like input for \"knightly %s\", not \"knightly %s\"",
		d.Schema.other().Command, d.Schema.Command)
}

// Explain says what is wrong with an item, in the file's own terms.
func (d *Description) Explain(err error) string {
	if failure, ok := errors.AsType[*client.Error](err); ok && failure.Field != "" {
		return d.FieldName(failure.Field) + ": " + failure.Message
	}
	return err.Error()
}

// HasOwnBoard is false for a file's default board, which is not part of the input.
func (d *Description) HasOwnBoard(q *Question) bool {
	return q.Board != nil && (q.Board != d.Defaults.Board || d.IsSingle)
}
