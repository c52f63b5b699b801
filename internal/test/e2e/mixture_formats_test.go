package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// This file writes the items of a mixture in each format, and reads the answers back.

// An itemWriter gives the text of one item, in a layout that it draws. The text has no last line end.
type itemWriter func(mixedItem) string

// A namedSquare is one of an item's two squares, with the name of its field.
type namedSquare struct {
	name   string
	square oracle.Square
}

// squaresOf returns an item's squares in the contest's order.
func (m *mixture) squaresOf(item mixedItem) []namedSquare {
	if m.isGame {
		return []namedSquare{{"pawn", item.to}, {"pursuer", item.from}}
	}
	return []namedSquare{{"start", item.from}, {"target", item.to}}
}

// varies reports whether to leave the plainest layout. A long file keeps to a few layouts, as a program's output does.
func (m *mixture) varies() bool { return !m.isLong && m.rng.IntN(3) == 0 }

func (m *mixture) hasOwnPiece(item mixedItem) bool {
	return item.piece.text != m.defaultPiece.text || item.piece.field != m.defaultPiece.field
}

func (m *mixture) contestWriter() itemWriter {
	return func(item mixedItem) string {
		var groups []string
		switch {
		case !m.hasOwnPiece(item):
		case item.piece.field == "betza":
			groups = append(groups, "betza="+item.piece.text)
		default:
			groups = append(groups, item.piece.text)
		}
		if m.isGame {
			groups = append(groups, fmt.Sprint(item.board.Rows, item.board.Columns))
		}
		for _, s := range m.squaresOf(item) {
			groups = append(groups, strings.Replace(m.numbering.word(item.board, s.square, m.varies()), ",", " ", 1))
		}
		if m.varies() {
			return strings.Join(groups, chesstest.OneOf(m.rng, "\t", "  ", "\n"))
		}
		return strings.Join(groups, " ")
	}
}

// cellsOf returns an item's fields by the names of their columns, in every form that a column can have.
func (m *mixture) cellsOf(item mixedItem) map[string]string {
	cells := map[string]string{"note": fmt.Sprint("n", m.rng.IntN(1000))}
	if m.varies() {
		cells["note"] = `a "long", odd; note`
	}
	if m.hasOwnPiece(item) {
		cells[item.piece.field] = item.piece.text
	}
	if item.board != m.defaultBoard {
		cells["board"], cells["blocked"] = item.board.size(), m.numbering.blockedWords(item.board)
		cells["rows"], cells["columns"] = strconv.Itoa(item.board.Rows), strconv.Itoa(item.board.Columns)
	}
	for _, s := range m.squaresOf(item) {
		row, column := m.numbering.numbers(item.board, s.square)
		cells[s.name+"_row"], cells[s.name+"_column"] = strconv.Itoa(row), strconv.Itoa(column)
		cells[s.name] = m.numbering.word(item.board, s.square, m.varies())
	}
	return cells
}

// drawColumns returns one form of each field, in any order.
func (m *mixture) drawColumns() []string {
	columns := append([]string{"note", "pieces", "betza"}, chesstest.OneOf(m.rng, []string{"board"}, []string{"rows", "columns"})...)
	if !m.isGame {
		columns = append(columns, "blocked")
	}
	for _, s := range m.squaresOf(mixedItem{}) {
		if m.varies() {
			columns = append(columns, s.name)
		} else {
			columns = append(columns, s.name+"_row", s.name+"_column")
		}
	}
	return shuffled(m.rng, columns)
}

func shuffled[T any](rng *rand.Rand, values []T) []T {
	values = slices.Clone(values)
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

func (m *mixture) tableWriter(separator string) (header string, _ itemWriter) {
	columns := m.drawColumns()
	return strings.Join(columns, separator), func(item mixedItem) string {
		cells := m.cellsOf(item)
		var row []string
		for _, column := range columns {
			cell := cells[column]
			if strings.ContainsAny(cell, separator+`"`) {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			row = append(row, cell)
		}
		return strings.Join(row, separator)
	}
}

// jsonWriter gives objects that have a table's columns as their keys, or else the API's messages.
func (m *mixture) jsonWriter() itemWriter {
	usualKeys, isUsuallyFlat, comma := m.drawColumns(), m.rng.IntN(2) == 0, chesstest.OneOf(m.rng, ",", ", ")
	return func(item mixedItem) string {
		keys := usualKeys
		if m.varies() {
			keys = m.drawColumns()
		}
		members := m.messageMembers(item)
		if isUsuallyFlat != m.varies() {
			members = m.flatMembers(item, keys)
		}
		return "{" + strings.Join(members, comma) + "}"
	}
}

func (m *mixture) flatMembers(item mixedItem, keys []string) (members []string) {
	cells := m.cellsOf(item)
	for _, key := range keys {
		if _, err := strconv.Atoi(cells[key]); err == nil {
			members = append(members, fmt.Sprintf("%q:%s", key, cells[key]))
		} else if cells[key] != "" {
			members = append(members, fmt.Sprintf("%q:%q", key, cells[key]))
		}
	}
	return members
}

func (m *mixture) messageMembers(item mixedItem) []string {
	message := func(square oracle.Square) string {
		row, column := m.numbering.numbers(item.board, square)
		return fmt.Sprintf(`{"row":%d,"column":"%d"}`, row, column)
	}
	members := m.flatMembers(item, []string{"pieces", "betza"})
	for _, s := range m.squaresOf(item) {
		members = append(members, fmt.Sprintf("%q:%s", s.name, message(s.square)))
	}
	if item.board == m.defaultBoard {
		return members
	}
	board := fmt.Sprintf(`"rows":%d,"columns":%d`, item.board.Rows, item.board.Columns)
	var blocked []string
	for _, square := range item.board.blocked {
		blocked = append(blocked, message(square))
	}
	if len(blocked) > 0 {
		board += `,"blocked":[` + strings.Join(blocked, ",") + "]"
	}
	return append(members, `"board":{`+board+"}")
}

// A readAnswer is what the output says of one item. Only JSON's routes are read.
type readAnswer struct {
	verdict
	route []jsonLeg
}

type jsonLeg struct {
	Start struct {
		Row    int `json:"row,string"`
		Column int `json:"column,string"`
	} `json:"start"`
	Steps []struct {
		Rows    int `json:"row_delta,string"`
		Columns int `json:"column_delta,string"`
	} `json:"steps"`
	Times int `json:"times,string"`
}

func readAnswers(t *testing.T, format, text string) (answers []readAnswer) {
	t.Helper()
	if format == "csv" || format == "tsv" {
		return readTableAnswers(t, text)
	}
	for line := range strings.Lines(text) {
		if format == "jsonl" {
			answers = append(answers, readJSONAnswer(t, line))
		} else {
			answers = append(answers, readAnswer{verdict: readContestAnswer(t, line)})
		}
	}
	return answers
}

func readContestAnswer(t *testing.T, line string) verdict {
	words := strings.Fields(line)
	if words[0] == "-1" {
		return verdict{outcome: "unreachable"}
	}
	outcome, count := "reachable", words[0]
	if len(words) > 1 { // as in "Win in 1 knight move(s)."
		outcome, count = strings.ToLower(words[0]), words[2]
	}
	moves, err := strconv.Atoi(count)
	must(t, err)
	return verdict{outcome, moves}
}

func readJSONAnswer(t *testing.T, line string) readAnswer {
	var object struct {
		Result struct {
			Outcome string    `json:"outcome"`
			Moves   int       `json:"moves,string"`
			Route   []jsonLeg `json:"route"`
		} `json:"result"`
	}
	must(t, json.Unmarshal([]byte(line), &object))
	outcome := strings.ToLower(strings.TrimPrefix(object.Result.Outcome, "OUTCOME_"))
	return readAnswer{verdict{outcome, object.Result.Moves}, object.Result.Route}
}

func readTableAnswers(t *testing.T, text string) (answers []readAnswer) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = rune(text[strings.IndexAny(text, ",;\t")])
	rows, err := reader.ReadAll()
	must(t, err)
	outcomeColumn, movesColumn := slices.Index(rows[0], "outcome"), slices.Index(rows[0], "moves")
	for _, row := range rows[1:] {
		answer := verdict{outcome: row[outcomeColumn]}
		if answer.outcome != "unreachable" {
			answer.moves, err = strconv.Atoi(row[movesColumn])
			must(t, err)
		}
		answers = append(answers, readAnswer{verdict: answer})
	}
	return answers
}
