package records

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// A fieldSource gives the records of any file as the columns of a table.
type fieldSource struct {
	file  *Description
	names []string

	questionFields []fieldID // the columns that are written from the question, if the file is no table
	// userKeys gives the place of each of the first JSON object's other keys. Their columns come next, and then otherKeysColumn.
	userKeys map[string]int

	row    csv.Splitter
	object object
	binder binder
	cell   []byte
}

const otherKeysColumn = "other_keys"

func newFieldSource(f *Description, first *Record) fieldSource {
	s := fieldSource{file: f}
	if f.table != nil {
		s.names, s.row.Separator = f.table.header, f.table.separator
		return s
	}

	s.questionFields = slices.Clone(f.schema.numbers)
	isQuery, isJSON := f.schema.Kind == chess.Query, f.Format == JSONL
	if isJSON {
		s.questionFields = slices.Insert(s.questionFields, 0, piecesField, betzaField)
	} else if isQuery || first != nil && first.Piece != (client.Piece{}) {
		// Games in the contest format seldom name a piece, so the first decides.
		s.questionFields = slices.Insert(s.questionFields, 0, piecesField)
	}
	if isQuery && (isJSON || f.IsSingle && f.defaults.Board != nil) {
		s.questionFields = append(s.questionFields, boardRows, boardColumns, blockedField)
	}
	for _, id := range s.questionFields {
		s.names = append(s.names, f.schema.columnName(id))
	}
	if isJSON {
		s.binder, s.userKeys = f.newBinder(), map[string]int{}
		s.eachOwnKey(first, func(key string, _ gjson.Result) {
			if !s.isUserKey(key) {
				s.userKeys[key] = len(s.userKeys)
				s.names = append(s.names, key)
			}
		})
		s.names = append(s.names, naming.Unused(otherKeysColumn, s.isUserKey))
	}
	return s
}

func (s *fieldSource) isUserKey(key string) bool {
	_, found := s.userKeys[key]
	return found
}

// withOwnScratch returns a copy that another goroutine can use.
func (s *fieldSource) withOwnScratch() fieldSource {
	return fieldSource{
		file: s.file, names: s.names, questionFields: s.questionFields, userKeys: s.userKeys,
		row: csv.Splitter{Separator: s.row.Separator}, binder: s.file.newBinder(),
	}
}

// eachCell calls use with each of a record's cells, of which there may be more or fewer than names.
func (s *fieldSource) eachCell(record *Record, use func(cell []byte)) {
	if s.file.table != nil {
		s.cell = append(s.cell[:0], record.raw...)
		if s.row.Split(s.cell) != csv.RowComplete && (record.Err != nil || s.row.SplitLiterally(s.cell) != csv.RowComplete) {
			use(s.cell)
			return
		}
		for i := range s.row.Len() {
			use(s.row.Cell(i))
		}
		return
	}

	for _, id := range s.questionFields {
		s.cell = s.cell[:0]
		if record.Err == nil {
			s.cell = s.appendField(s.cell, &record.Question, id)
		}
		use(s.cell)
	}
	if s.file.Format == JSONL {
		s.eachOwnCell(record, use)
	} else if s.questionFields[0] != piecesField {
		use([]byte(notation.PieceWord(record.Piece))) // past the header's end, but not lost
	}
}

func (s *fieldSource) appendField(b []byte, q *Question, id fieldID) []byte {
	letters, betza := q.Piece.Fields()
	switch {
	case id == piecesField && s.file.Format == JSONL:
		return append(b, letters...)
	case id == piecesField:
		return append(b, notation.PieceWord(q.Piece)...)
	case id == betzaField:
		return append(b, betza...)
	case id >= boardRows && s.file.schema.Kind == chess.Query && !s.file.hasOwnBoard(q):
		return b
	case id == blockedField:
		for i, square := range q.Board.Blocked() {
			if i > 0 {
				b = append(b, ' ')
			}
			b = append(b, s.file.numbering.FromAPI(square, q.Rows).String()...)
		}
		return b
	case id >= boardRows && s.file.schema.Kind == chess.Query && q.Board.Infinite():
		return b
	}
	return strconv.AppendInt(b, *q.renumbered(s.file.numbering).number(id), 10)
}

// eachOwnCell gives an object's own keys. Those that have no column go in the
// last, as JSON, and so does the whole of an object that could not be read.
func (s *fieldSource) eachOwnCell(record *Record, use func(cell []byte)) {
	cells := make([][]byte, len(s.userKeys))
	var others []byte
	s.eachOwnKey(record, func(key string, value gjson.Result) {
		if i, hasColumn := s.userKeys[key]; hasColumn && cells[i] == nil {
			cells[i] = scalar(value)
		} else {
			others = append(others, ',')
			others = appendKey(others, key)
			others = append(others, value.Raw...)
		}
	})
	for _, cell := range cells {
		use(cell)
	}
	if record.Err != nil {
		others = record.raw
	} else if others != nil {
		others[0] = '{'
		others = append(others, '}')
	}
	use(others)
}

func (s *fieldSource) eachOwnKey(record *Record, use func(key string, value gjson.Result)) {
	if record == nil || !isObject(record) {
		return
	}
	bound := s.bind(record)
	for place, key := range s.object.keys {
		if !slices.Contains(bound.Places, place) {
			use(key, s.object.values[place])
		}
	}
}

// bind takes a record's object apart, into s.object.
func (s *fieldSource) bind(record *Record) naming.Binding {
	s.object.parse(gjson.ParseBytes(record.raw))
	bound, _ := s.binder.bind(s.object.keys)
	return bound
}

// isObject reports whether a record of a JSON file is a valid object, be it a valid question or not.
func isObject(record *Record) bool {
	raw := record.raw
	return record.Err == nil || len(raw) > 0 && raw[0] == '{' && json.Valid(raw)
}
