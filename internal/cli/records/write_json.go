package records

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
)

// appendObject appends a line of JSON Lines: the record as the API's message,
// with the user's own fields, and then its result. It writes the API's JSON by
// hand, because protojson varies its white space on purpose.
func (w *Writer) appendObject(b []byte, record *Record, result *client.Result) []byte {
	start := len(b)
	switch {
	case w.file.Format == JSONL && isObject(record):
		b = append(b, strings.TrimSuffix(record.raw(), "}")...)
		if len(b) > start+1 {
			b = append(b, ',')
		}
	case w.file.Format == JSONL:
		b = appendText(append(b, '{'), "input", record.raw())
	default:
		b = append(b, '{')
		if record.Err() == nil {
			b = w.appendQuestion(b, &record.Question)
		}
		b = w.appendOwnColumns(b, record)
	}

	// gjson finds keys in an object that is not yet closed.
	key, id := "result", gjson.Result{}
	if record.Extra != nil {
		key = unusedName(key, func(name string) bool { return gjson.GetBytes(b[start:], name).Exists() })
		id = gjson.GetBytes(b[start:], "id")
	}
	return append(appendResult(appendKey(b, key), id.Str, result), '}', '\n')
}

func (w *Writer) appendQuestion(b []byte, q *Question) []byte {
	kind := w.file.schema.Kind
	letters, betza := q.Piece.Fields()
	b = appendText(appendText(b, "pieces", letters), "betza", betza)
	if kind == chess.Game || w.file.hasOwnBoard(q) {
		b = appendInteger(appendInteger(append(appendKey(b, "board"), '{'), "rows", q.Rows), "columns", q.Columns)
		if kind == chess.Query && len(q.Board.Blocked()) > 0 {
			b = append(appendKey(b, "blocked"), '[')
			for _, square := range q.Board.Blocked() {
				b = appendSquare(b, square)
			}
			b = closeWith(b, ']')
		}
		b = closeWith(b, '}')
	}
	if kind == chess.Game {
		return appendSquare(appendKey(appendSquare(appendKey(b, kind.ToField()), q.To), kind.FromField()), q.From)
	}
	return appendSquare(appendKey(appendSquare(appendKey(b, kind.FromField()), q.From), kind.ToField()), q.To)
}

// appendOwnColumns appends a table's other columns, or all of a row that could not be read.
func (w *Writer) appendOwnColumns(b []byte, record *Record) []byte {
	t := w.file.table
	if t == nil {
		return b
	}
	column := 0
	w.fields.eachCell(record, func(cell []byte) {
		key := "column_" + strconv.Itoa(column+1)
		named := column < len(t.header) && t.name(column) != ""
		if named {
			key = w.keys[column]
		}
		if (named || len(cell) > 0) && (record.Err() != nil || !slices.Contains(t.columns, column)) {
			b = append(appendString(appendKey(b, key), string(notation.UTF8(cell))), ',')
		}
		column++
	})
	return b
}

// keysOf returns a table's column names as keys that differ from each other and from the API's.
func keysOf(f *File) []string {
	taken := map[string]bool{f.schema.Kind.FromField(): true, f.schema.Kind.ToField(): true}
	keys := make([]string, len(f.table.header))
	for column := range keys {
		keys[column] = f.table.name(column)
		if taken[keys[column]] {
			keys[column] = unusedName(keys[column]+"_"+strconv.Itoa(column+1), func(name string) bool { return taken[name] })
		}
		taken[keys[column]] = true
	}
	return keys
}

func appendResult(b []byte, id string, result *client.Result) []byte {
	b = appendText(append(b, '{'), "id", id)
	if failure, ok := errors.AsType[*client.Error](result.Err); ok {
		b = appendText(append(appendKey(b, "error"), '{'), "reason", failure.Reason)
		b = closeWith(appendText(appendText(b, "field", failure.Field), "message", failure.Message), '}')
	} else {
		b = appendText(b, "outcome", pb.Outcome_name[int32(result.Outcome)])
	}
	if hasMoves(result) {
		b = appendInteger(b, "moves", result.Moves)
	}
	if len(result.Route) > 0 {
		b = append(appendKey(b, "route"), '[')
		for _, leg := range result.Route {
			b = append(appendKey(appendSquare(appendKey(append(b, '{'), "start"), leg.Start), "steps"), '[')
			for _, step := range leg.Steps {
				b = appendText(append(b, '{'), "piece", step.Piece)
				b = closeWith(appendInteger(appendInteger(b, "row_delta", step.RowDelta), "column_delta", step.ColumnDelta), '}')
			}
			b = closeWith(appendInteger(closeWith(b, ']'), "times", leg.Times), '}')
		}
		b = closeWith(b, ']')
	}
	return bytes.TrimSuffix(closeWith(b, '}'), []byte(","))
}

// Each of these leaves a comma after its value, which closeWith takes back.

func closeWith(b []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(b, []byte(",")), bracket, ',')
}

func appendSquare(b []byte, s client.Square) []byte {
	return closeWith(appendInteger(appendInteger(append(b, '{'), "row", s.Row), "column", s.Column), '}')
}

// appendInteger writes a string, as the API's JSON does: a JavaScript number rounds past 2^53.
func appendInteger(b []byte, key string, n int64) []byte {
	return append(strconv.AppendInt(append(appendKey(b, key), '"'), n, 10), '"', ',')
}

// appendText leaves out an empty text.
func appendText(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	return append(appendString(appendKey(b, key), text), ',')
}

func appendKey(b []byte, key string) []byte { return append(appendString(b, key), ':') }

func appendString(b []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(b, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(b, quoted...)
}
