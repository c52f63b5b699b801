package records

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/internal/chess"
)

// The methods here find the slots in an item's whole lines, which the full parser has read as q.
// A value that is not plain stays in the layout as fixed text, with the meaning that it had.

// canLearnFrom reports whether an item's layout would hold for other squares. Among men the
// board depends on the squares, and a scenario's rows must each be checked against their map.
func (f *File) canLearnFrom(record *Record, it *item) bool {
	return record.Err == nil && it.men == nil && f.scenario == nil
}

// padded returns text with room to look ahead after it.
func padded(text []byte) []byte { return append(slices.Clip(text), make([]byte, lookahead)...) }

// tryValue makes a slot of the value at text[start:end] if all of it fits one of that kind, and reports whether it
// does.
func (b *layoutBuilder) tryValue(kind slotKind, field FieldID, start, end int) bool {
	var length int
	switch rest := padded(b.text[start:min(end+1, len(b.text))]); kind {
	case numberSlot:
		length = numberLength(rest)
	case lettersSlot:
		_, length = plainLetters((*[lookahead]byte)(rest))
	default:
		length = ownValueLength(kind, rest)
	}
	if length != end-start {
		return false
	}
	b.addSlot(kind, field, start, end)
	return true
}

// tryField is tryValue for the value of one of the schema's fields.
func (b *layoutBuilder) tryField(schema *Schema, id FieldID, start, end int) bool {
	if id == PiecesField {
		return b.tryValue(lettersSlot, id, start, end)
	}
	return slices.Contains(schema.Numbers, id) && b.tryValue(numberSlot, id, start, end)
}

// contestLayout returns nil unless the text is just a piece or none, and the given fields as plain numbers.
func (d *Description) contestLayout(text []byte, fields []FieldID, q *Question) *layout {
	var words [][2]int
	for start := 0; start < len(text); start++ {
		if length := bytes.IndexAny(text[start:], " \t\r\n"); length > 0 {
			words = append(words, [2]int{start, start + length})
			start += length
		}
	}
	b := layoutBuilder{layout: layout{question: *q.Renumbered(d.Numbering)}, text: text}
	if len(words) == len(fields)+1 {
		b.tryField(d.Schema, PiecesField, words[0][0], words[0][1])
		words = words[1:]
	}
	if len(words) != len(fields) {
		return nil
	}
	for i, id := range fields {
		if !b.tryField(d.Schema, id, words[i][0], words[i][1]) {
			return nil
		}
	}
	return b.finish(d.Schema)
}

// rowLayout returns nil unless the row has a cell for each of the header's, no unusual quotes or separator, and its
// squares are plain numbers.
func (d *Description) rowLayout(text []byte, q *Question) *layout {
	if !IsUsualSeparator(d.Table.Separator) {
		return nil
	}
	row := bytes.TrimRight(text, "\r\n")
	b := layoutBuilder{text: text, layout: layout{
		question: *q.Renumbered(d.Numbering), form: PlainRow, isKept: true, trail: len(text) - len(row),
	}}
	column := 0
	for start := 0; start <= len(row); column++ {
		end := start + cellLength(row[start:], d.Table.Separator[0])
		id := FieldID(slices.Index(d.Table.Places, column))
		if hasStrayQuotes(row[start:end]) {
			return nil
		}
		isOfSquare := id >= fromRow && id <= toColumn || id >= fromSquare
		if !b.addCell(d.Schema, id, start, end) && isOfSquare {
			return nil
		}
		start = end + 1
	}
	if column != len(d.Table.Header) || bytes.ContainsAny(row, "\r\n") {
		return nil
	}
	return b.finish(d.Schema)
}

// cellLength returns how far it is to the first separator outside quotes.
func cellLength(row []byte, separator byte) int {
	inQuotes := false
	for i, c := range row {
		inQuotes = inQuotes != (c == '"')
		if c == separator && !inQuotes {
			return i
		}
	}
	return len(row)
}

func hasStrayQuotes(cell []byte) bool {
	quotes := bytes.Count(cell, []byte(`"`))
	return quotes > 0 && (quotes != 2 || cell[0] != '"' || cell[len(cell)-1] != '"')
}

// addCell reports whether it made a slot of a cell that holds a field, or if id is -1 the user's own text.
func (b *layoutBuilder) addCell(schema *Schema, id FieldID, start, end int) (isSlot bool) {
	cell, own := b.text[start:end], cellSlot
	if plainCellLength(padded(b.text[start:end+1])) != len(cell) {
		b.form = unusual
	}
	switch {
	case len(cell) > 0 && cell[0] == '"':
		start, end, own = start+1, end-1, stringSlot
	case len(cell) > 0 && cell[0] == ' ':
		start++
	}
	if id < 0 {
		return b.tryValue(own, id, start, end)
	}
	return b.tryField(schema, id, start, end)
}

// objectLayout is for the object that r has just read, which starts at text[start] and has the given length.
func (r *objectReader) objectLayout(text []byte, start, length int, q *Question) *layout {
	object := text[start : start+length]
	if !utf8.Valid(object) || bytes.ContainsAny(object, "\r\n") {
		return nil
	}
	b := layoutBuilder{text: text, layout: layout{
		question: *q.Renumbered(r.file.Numbering), form: PlainObject, encoding: r.in.source.Encoding,
		isKept: true, lead: start, trail: len(text) - start - length, hasSpaces: length != r.compact.Len(),
	}}
	place := 0
	gjson.Parse(string(object)).ForEach(func(key, value gjson.Result) bool {
		if key.Str == "result" {
			b.form = unusual
		} else if key.Str == "id" && b.form == PlainObject {
			b.form = ObjectWithID
		}
		b.addMember(r.file.Schema, FieldID(slices.Index(r.binder.binding.Places, place)), value)
		place++
		return true
	})
	return b.finish(r.file.Schema)
}

// partsOf gives the fields within the objects that are made of just two numbers.
var partsOf = map[FieldID]map[string]FieldID{
	fromSquare: {"row": fromRow, "column": fromColumn, "y": fromRow, "x": fromColumn},
	toSquare:   {"row": toRow, "column": toColumn, "y": toRow, "x": toColumn},
	BoardField: {"rows": BoardRows, "columns": BoardColumns},
}

// addMember makes slots of a value that holds a field, or if id is -1 the user's own.
func (b *layoutBuilder) addMember(schema *Schema, id FieldID, value gjson.Result) {
	start := b.lead + value.Index
	end, own := start+len(value.Raw), decimalSlot
	if value.Type == gjson.String {
		start, end, own = start+1, end-1, stringSlot
	}
	switch {
	case id < 0:
		b.tryValue(own, id, start, end)
	case !value.IsObject():
		b.tryField(schema, id, start, end)
	case id != BoardField || schema.Kind == chess.Game && len(value.Map()) == 2:
		value.ForEach(func(key, part gjson.Result) bool {
			if partID, known := partsOf[id][key.Str]; known {
				b.addMember(schema, partID, part)
			}
			return true
		})
	}
}
