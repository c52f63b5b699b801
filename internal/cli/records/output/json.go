package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// appendObject appends a line of JSON Lines: the record as the API's message,
// with the user's own fields, and then its result. It writes the API's JSON by
// hand, because protojson varies its white space on purpose.
func (w *Writer) appendObject(b []byte, record *records.Record, result *client.Result) []byte {
	start := len(b)
	switch {
	case w.file.Format == records.JSONL && isObject(record):
		b = append(b, bytes.TrimSuffix(record.Raw, []byte("}"))...)
		if len(b) > start+1 {
			b = append(b, ',')
		}
		if w.lacksItsBoard(record) {
			b = w.appendBoard(b, &record.Question)
		}
	case w.file.Format == records.JSONL:
		b = append(b, '{')
		b = appendText(b, "input", string(record.Raw))
	default:
		b = append(b, '{')
		if record.Err == nil {
			b = w.appendQuestion(b, &record.Question)
		}
		b = w.appendOwnColumns(b, record)
	}

	key, id := "result", ""
	if w.file.Format != records.Contest {
		key, id = resultKeyAndID(b[start:])
	}
	b = appendKey(b, key)
	b = appendResult(b, id, result, w.Style(&record.Question))
	return append(b, '}', '\n')
}

// resultKeyAndID returns a key for the result that an object lacks, and its id. The object need not be closed.
func resultKeyAndID(object []byte) (key, id string) {
	key, id = "result", gjson.GetBytes(object, "id").Str
	if !gjson.GetBytes(object, key).Exists() {
		return key, id
	}
	taken := map[string]bool{}
	gjson.ParseBytes(object).ForEach(func(key, _ gjson.Result) bool {
		taken[key.Str] = true
		return true
	})
	return naming.Unused(key, func(name string) bool { return taken[name] }), id
}

func (w *Writer) appendQuestion(b []byte, q *records.Question) []byte {
	kind := w.file.Schema.Kind
	q = q.Renumbered(w.file.Numbering)
	letters, betza := q.Piece.Fields()
	b = appendText(b, "pieces", letters)
	b = appendText(b, "betza", betza)
	if kind == chess.Game || w.file.HasOwnBoard(q) {
		b = w.appendBoard(b, q)
	}
	if kind == chess.Game {
		b = appendKey(b, kind.ToField())
		b = appendSquare(b, q.To)
		b = appendKey(b, kind.FromField())
		return appendSquare(b, q.From)
	}
	b = appendKey(b, kind.FromField())
	b = appendSquare(b, q.From)
	b = appendKey(b, kind.ToField())
	return appendSquare(b, q.To)
}

func (w *Writer) appendBoard(b []byte, q *records.Question) []byte {
	isQuery := w.file.Schema.Kind == chess.Query
	b = appendKey(b, "board")
	b = append(b, '{')
	if isQuery && q.Board.Infinite() {
		b = append(appendKey(b, "infinite"), "true,"...)
	} else {
		b = appendInteger(b, "rows", q.Rows)
		b = appendInteger(b, "columns", q.Columns)
	}
	if isQuery {
		b = w.appendSquares(b, "blocked", q.Board.Blocked(), q.Rows)
		b = w.appendSquares(b, "occupied", q.Board.Occupied(), q.Rows)
	}
	return closeWith(b, '}')
}

// appendSquares appends some squares of a board that has the given number of rows. It leaves out an empty list.
func (w *Writer) appendSquares(b []byte, key string, squares []client.Square, rows int64) []byte {
	if len(squares) == 0 {
		return b
	}
	b = appendKey(b, key)
	b = append(b, '[')
	for _, square := range squares {
		b = appendSquare(b, w.file.Numbering.FromAPI(square, rows))
	}
	return closeWith(b, ']')
}

// lacksItsBoard reports whether a JSON object's board is not the default and yet not in the object, as a chunk's is.
func (w *Writer) lacksItsBoard(record *records.Record) bool {
	isOwn := w.file.HasOwnBoard(&record.Question)
	if w.file.Schema.Kind == chess.Game {
		rows, columns := w.file.Defaults.Board.Size()
		isOwn = record.Rows != rows || record.Columns != columns
	}
	if record.Err != nil || !isOwn {
		return false
	}
	places := w.fields.bind(record).Places
	hasSides := places[records.BoardRows] >= 0 || places[records.BoardColumns] >= 0
	return !hasSides && places[records.BoardField] < 0 && places[records.BlockedField] < 0
}

// appendOwnColumns appends a table's other columns, or all of a row that could not be read.
func (w *Writer) appendOwnColumns(b []byte, record *records.Record) []byte {
	t := w.file.Table
	if t == nil {
		return b
	}
	column := 0
	w.fields.eachCell(record, func(cell []byte) {
		if record.Err != nil || !slices.Contains(t.Places, column) {
			b = w.appendOwnColumn(b, column, cell)
		}
		column++
	})
	return b
}

func (w *Writer) appendOwnColumn(b []byte, column int, cell []byte) []byte {
	switch t := w.file.Table; {
	case column < len(t.Header) && t.Name(column) != "":
		b = appendKey(b, w.keys[column])
	case len(cell) > 0:
		b = appendKey(b, "column_"+strconv.Itoa(column+1))
	default:
		return b
	}
	return append(appendString(b, string(w.file.Table.Encoding.Decode(cell))), ',')
}

// keysOf returns a table's column names as keys that differ from each other and from the API's.
func keysOf(f *records.Description) []string {
	taken := map[string]bool{f.Schema.Kind.FromField(): true, f.Schema.Kind.ToField(): true}
	isTaken := func(name string) bool { return taken[name] }
	keys := make([]string, len(f.Table.Header))
	for column := range keys {
		keys[column] = f.Table.Name(column)
		if taken[keys[column]] {
			keys[column] = naming.Unused(keys[column]+"_"+strconv.Itoa(column+1), isTaken)
		}
		taken[keys[column]] = true
	}
	return keys
}

func appendResult(b []byte, id string, result *client.Result, style notation.Style) []byte {
	b = append(b, '{')
	b = appendText(b, "id", id)
	if failure, ok := errors.AsType[*client.Error](result.Err); ok {
		b = appendKey(b, "error")
		b = append(b, '{')
		b = appendText(b, "reason", failure.Reason)
		b = appendText(b, "field", failure.Field)
		b = appendText(b, "message", failure.Message)
		b = closeWith(b, '}')
	} else {
		b = appendText(b, "outcome", pb.Outcome_name[int32(result.Outcome)])
	}
	if hasMoves(result) {
		b = appendInteger(b, "moves", result.Moves)
	}
	if len(result.Route) > 0 {
		b = appendKey(b, "route")
		b = append(b, '[')
		for _, leg := range result.Route {
			b = append(b, '{')
			b = appendKey(b, "start")
			b = appendSquare(b, style.Numbers(leg.Start))
			b = appendKey(b, "steps")
			b = append(b, '[')
			for _, step := range leg.Steps {
				b = append(b, '{')
				b = appendText(b, "piece", step.Piece)
				b = appendInteger(b, "row_delta", style.RowDelta(step.RowDelta))
				b = appendInteger(b, "column_delta", step.ColumnDelta)
				b = closeWith(b, '}')
			}
			b = closeWith(b, ']')
			b = appendInteger(b, "times", leg.Times)
			b = closeWith(b, '}')
		}
		b = closeWith(b, ']')
	}
	return bytes.TrimSuffix(closeWith(b, '}'), []byte(","))
}

// The functions below that write a whole member or element leave a comma after
// it. closeWith removes the last one before it closes the object or the array.

func closeWith(b []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(b, []byte(",")), bracket, ',')
}

func appendSquare(b []byte, s client.Square) []byte {
	b = append(b, '{')
	b = appendInteger(b, "row", s.Row)
	b = appendInteger(b, "column", s.Column)
	return closeWith(b, '}')
}

// appendInteger writes a string, as the API's JSON does: a JavaScript number rounds past 2^53.
func appendInteger(b []byte, key string, n int64) []byte {
	b = appendKey(b, key)
	b = append(b, '"')
	b = strconv.AppendInt(b, n, 10)
	return append(b, '"', ',')
}

// appendText leaves out an empty text.
func appendText(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	b = appendKey(b, key)
	b = appendString(b, text)
	return append(b, ',')
}

func appendKey(b []byte, key string) []byte { return append(appendString(b, key), ':') }

func appendString(b []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		b = append(b, '"')
		b = append(b, text...)
		return append(b, '"')
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(b, quoted...)
}
