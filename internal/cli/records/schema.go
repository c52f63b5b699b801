package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/naming"
	"github.com/knightly/knightly/internal/cli/text"
)

// A FieldID names one of the fields that an item may have.
type FieldID int

// The fields. Those up to BoardColumns are numbers.
const (
	fromRow FieldID = iota
	fromColumn
	toRow
	toColumn
	BoardRows
	BoardColumns
	PiecesField
	BetzaField
	BoardField   // the size, as 8x8
	BlockedField // squares, as 3,5 e4
	fromSquare   // in place of fromRow and fromColumn
	toSquare

	fieldCount
)

// An end is the fields of one of a question's two squares.
type end struct{ row, column, whole FieldID }

// ends has the From and then the To.
var ends = [2]end{{fromRow, fromColumn, fromSquare}, {toRow, toColumn, toSquare}}

// endOf returns the end that one of its fields belongs to.
func endOf(id FieldID) end {
	if id >= fromSquare {
		return ends[id-fromSquare]
	}
	return ends[id/2]
}

type field struct {
	id    FieldID
	path  string   // in the API
	names []string // in a header: the one that we write, then others in order of preference
}

// A Schema says which fields a problem's records have.
type Schema struct {
	Kind    chess.Kind
	Command string

	fields  []field
	Numbers []FieldID // the ones that every item has, in the contest's order
}

var (
	optionalFields = []field{
		{PiecesField, "pieces", []string{"pieces"}},
		{BetzaField, "betza", []string{"betza"}},
		{BoardField, "board", []string{"board"}},
		{BlockedField, "board.blocked", []string{"blocked"}},
	}

	// Pursuit is the schema of games.
	Pursuit = &Schema{
		Kind: chess.Game, Command: "pursuit",
		Numbers: []FieldID{BoardRows, BoardColumns, toRow, toColumn, fromRow, fromColumn},
		fields: slices.Concat([]field{
			{fromRow, "pursuer.row", []string{"pursuer_row", "knight_row", "kr"}},
			{fromColumn, "pursuer.column",
				[]string{"pursuer_column", "pursuer_col", "knight_column", "knight_col", "kc"}},
			{toRow, "pawn.row", []string{"pawn_row", "pr"}},
			{toColumn, "pawn.column", []string{"pawn_column", "pawn_col", "pc"}},
			{BoardRows, "board.rows", []string{"rows", "board_rows", "r"}},
			{BoardColumns, "board.columns", []string{"columns", "board_columns", "cols", "c"}},
		}, optionalFields, []field{
			{fromSquare, "pursuer", []string{"pursuer", "knight"}},
			{toSquare, "pawn", []string{"pawn"}},
		}),
	}

	// Superpiece is the schema of queries.
	Superpiece = &Schema{
		Kind: chess.Query, Command: "superpiece",
		Numbers: []FieldID{fromRow, fromColumn, toRow, toColumn},
		fields: slices.Concat([]field{
			{fromRow, "start.row", []string{"start_row", "a"}},
			{fromColumn, "start.column", []string{"start_column", "start_col", "b"}},
			{toRow, "target.row", []string{"target_row", "c"}},
			{toColumn, "target.column", []string{"target_column", "target_col", "d"}},
			{BoardRows, "board.rows", []string{"rows", "board_rows"}},
			{BoardColumns, "board.columns", []string{"columns", "board_columns", "cols"}},
		}, optionalFields, []field{
			{fromSquare, "start", []string{"start"}},
			{toSquare, "target", []string{"target"}},
		}),
	}
)

func (s *Schema) other() *Schema {
	if s == Pursuit {
		return Superpiece
	}
	return Pursuit
}

// Number returns the part of q that a field of numbers holds.
func (q *Question) Number(id FieldID) *int64 {
	return [...]*int64{&q.From.Row, &q.From.Column, &q.To.Row, &q.To.Column, &q.Rows, &q.Columns}[id]
}

// Describe writes q as one line of the contest format, and then its board if that format has no place for it.
func (s *Schema) Describe(q *Question, numbering notation.Numbering) string {
	q = q.Renumbered(numbering)
	var b []byte
	if q.Piece != (client.Piece{}) {
		b = append(append(b, text.Printable(notation.PieceWord(q.Piece))...), ' ')
	}
	for _, id := range s.Numbers {
		b = append(strconv.AppendInt(b, *q.Number(id), 10), ' ')
	}
	if q.Board != nil && q.Board.Infinite() {
		b = append(b, "on the infinite board "...)
	} else if q.Board != nil && !slices.Contains(s.Numbers, BoardRows) {
		b = fmt.Appendf(b, "on %dx%d ", q.Rows, q.Columns)
	}
	return string(b[:len(b)-1])
}

func (s *Schema) namesOf(ids []FieldID) string {
	var names []string
	for _, id := range ids {
		names = append(names, s.fields[id].names[0])
	}
	return strings.Join(names, ",")
}

// columnsHelp says which columns a table needs.
func (s *Schema) columnsHelp() string {
	columns := s.namesOf(s.Numbers)
	if s.Kind == chess.Query {
		columns = "pieces," + columns
	}
	return fmt.Sprintf("the columns are %s, or %s and %s for whole squares, which --%[2]s or --%[3]s can give instead",
		columns, s.Kind.FromField(), s.Kind.ToField())
}

// vocabularyOf returns the names of some fields, for binding.
func vocabularyOf(fields []field) naming.Vocabulary {
	v := make(naming.Vocabulary, len(fields))
	for i, field := range fields {
		v[i] = field.names
	}
	return v
}

// ColumnName returns the name that we write for a field.
func (s *Schema) ColumnName(id FieldID) string { return s.fields[id].names[0] }
