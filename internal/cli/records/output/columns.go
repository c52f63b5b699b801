package output

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// A fieldSource gives the records of any file as the columns of a table.
type fieldSource struct {
	file  *records.Description
	names []string

	questionFields []records.FieldID // the columns that are written from the question, if the file is no table
	// hasOccupiedColumn says that the board's men come next. Only --occupied gives men, so no field reads them.
	hasOccupiedColumn bool
	// userKeys gives the place of each of the first JSON object's other keys. Their columns come next, and then
	// otherKeysColumn.
	userKeys map[string]int

	row    csv.Splitter
	object records.Object
	binder records.Binder
	cell   []byte
}

const occupiedColumn, otherKeysColumn = "occupied", "other_keys"

func newFieldSource(f *records.Description, first *records.Record) fieldSource {
	s := fieldSource{file: f}
	if f.Table != nil {
		s.names, s.row.Separator = f.Table.Header, f.Table.Separator
		return s
	}

	s.questionFields = slices.Clone(f.Schema.Numbers)
	isQuery, isJSON := f.Schema.Kind == chess.Query, f.Format == records.JSONL
	if isJSON {
		s.questionFields = slices.Insert(s.questionFields, 0, records.PiecesField, records.BetzaField)
	} else if isQuery || first != nil && first.Piece != (client.Piece{}) {
		// Games in the contest format seldom name a piece, so the first decides.
		s.questionFields = slices.Insert(s.questionFields, 0, records.PiecesField)
	}
	if isQuery && (isJSON || f.IsSingle && f.Defaults.Board != nil) {
		s.questionFields = append(s.questionFields, records.BoardRows, records.BoardColumns, records.BlockedField)
		s.hasOccupiedColumn = len(f.Defaults.Board.Occupied()) > 0
	}
	for _, id := range s.questionFields {
		s.names = append(s.names, f.Schema.ColumnName(id))
	}
	if isJSON {
		s.binder, s.userKeys = f.NewBinder(), map[string]int{}
		s.eachOwnKey(first, func(key string, _ gjson.Result) {
			if !s.isUserKey(key) {
				s.userKeys[key] = len(s.userKeys)
				s.names = append(s.names, key)
			}
		})
		s.names = append(s.names, naming.Unused(otherKeysColumn, s.isUserKey))
	}
	if s.hasOccupiedColumn {
		s.names = slices.Insert(s.names, len(s.questionFields), naming.Unused(occupiedColumn, s.isUserKey))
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
		row: csv.Splitter{Separator: s.row.Separator}, binder: s.file.NewBinder(),
		hasOccupiedColumn: s.hasOccupiedColumn,
	}
}

// eachCell calls use with each of a record's cells, of which there may be more or fewer than names.
func (s *fieldSource) eachCell(record *records.Record, use func(cell []byte)) {
	if s.file.Table != nil {
		s.cell = append(s.cell[:0], record.Raw...)
		state := s.row.Split(s.cell)
		if state != csv.RowComplete && record.Err == nil {
			state = s.row.SplitLiterally(s.cell)
		}
		if state != csv.RowComplete {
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
	if s.hasOccupiedColumn {
		use(s.occupiedCell(&record.Question))
	}
	if s.file.Format == records.JSONL {
		s.eachOwnCell(record, use)
	} else if s.questionFields[0] != records.PiecesField {
		use([]byte(notation.PieceWord(record.Piece))) // past the header's end, but not lost
	}
}

func (s *fieldSource) appendField(b []byte, q *records.Question, id records.FieldID) []byte {
	letters, betza := q.Piece.Fields()
	switch {
	case id == records.PiecesField && s.file.Format == records.JSONL:
		return append(b, letters...)
	case id == records.PiecesField:
		return append(b, notation.PieceWord(q.Piece)...)
	case id == records.BetzaField:
		return append(b, betza...)
	case id >= records.BoardRows && s.file.Schema.Kind == chess.Query && !s.file.HasOwnBoard(q):
		return b
	case id == records.BlockedField:
		return s.inNumbers(q).AppendSquares(b, q.Board.Blocked())
	case id >= records.BoardRows && s.file.Schema.Kind == chess.Query && q.Board.Infinite():
		return b
	}
	return strconv.AppendInt(b, *q.Renumbered(s.file.Numbering).Number(id), 10)
}

// occupiedCell is empty wherever the other cells of the board are.
func (s *fieldSource) occupiedCell(q *records.Question) []byte {
	if !s.file.HasOwnBoard(q) {
		return nil
	}
	return s.inNumbers(q).AppendSquares(nil, q.Board.Occupied())
}

// inNumbers returns the style that writes q's squares in the user's numbers.
func (s *fieldSource) inNumbers(q *records.Question) notation.Style {
	return notation.Style{Numbering: s.file.Numbering}.On(q.Rows, q.Columns)
}

// eachOwnCell gives an object's own keys. Those that have no column go in the
// last, as JSON, and so does the whole of an object that could not be read.
func (s *fieldSource) eachOwnCell(record *records.Record, use func(cell []byte)) {
	cells := make([][]byte, len(s.userKeys))
	var others []byte
	s.eachOwnKey(record, func(key string, value gjson.Result) {
		if i, hasColumn := s.userKeys[key]; hasColumn && cells[i] == nil {
			cells[i] = records.Scalar(value)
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
		others = record.Raw
	} else if others != nil {
		others[0] = '{'
		others = append(others, '}')
	}
	use(others)
}

func (s *fieldSource) eachOwnKey(record *records.Record, use func(key string, value gjson.Result)) {
	if record == nil || !isObject(record) {
		return
	}
	bound := s.bind(record)
	for place, key := range s.object.Keys {
		if !slices.Contains(bound.Places, place) {
			use(key, s.object.Values[place])
		}
	}
}

// bind takes a record's object apart, into s.object.
func (s *fieldSource) bind(record *records.Record) naming.Binding {
	s.object.Parse(gjson.ParseBytes(record.Raw))
	bound, _ := s.binder.Bind(s.object.Keys)
	return bound
}

// isObject reports whether a record of a JSON file is a valid object, be it a valid question or not.
func isObject(record *records.Record) bool {
	raw := record.Raw
	return record.Err == nil || len(raw) > 0 && raw[0] == '{' && json.Valid(raw)
}
