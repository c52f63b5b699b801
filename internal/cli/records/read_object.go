package records

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// The keys that hold a square. They follow a schema's fields in an object's vocabulary.
const (
	fromKey = fieldCount + iota
	toKey
)

// objectKeys returns the top-level keys: the API's, and a header's names too.
func (s *Schema) objectKeys() vocabulary {
	from, to := field{id: fromKey, names: []string{s.Kind.FromField()}}, field{id: toKey, names: []string{s.Kind.ToField()}}
	if s.Kind == chess.Game {
		from.names = append(from.names, "knight")
	}
	return append(slices.Clone(s.fields), from, to)
}

// An object is a JSON object taken apart.
type object struct {
	keys   []string
	values []gjson.Result
}

func (o *object) parse(value gjson.Result) {
	o.keys, o.values = o.keys[:0], o.values[:0]
	value.ForEach(func(key, value gjson.Result) bool {
		o.keys, o.values = append(o.keys, key.Str), append(o.values, value)
		return true
	})
}

// A binder binds the keys of objects, which are mostly those of the one before.
type binder struct {
	vocabulary vocabulary
	keys       []string
	binding    binding
}

func (b *binder) bind(keys []string) binding {
	if b.binding.places == nil || !slices.Equal(keys, b.keys) {
		b.keys, b.binding = slices.Clone(keys), b.vocabulary.bind(keys)
		// If the API's own key is there, such as "start", a short alias for a part of it,
		// such as "a", is taken to be the user's own key.
		for id, whole := range [...]fieldID{fromRow: fromKey, fromColumn: fromKey, toRow: toKey, toColumn: toKey, boardRows: boardField, boardColumns: boardField} {
			if places := b.binding.places; places[whole] >= 0 && places[id] >= 0 && len(keys[places[id]]) <= 2 {
				places[id] = -1
			}
		}
	}
	return b.binding
}

// An objectReader gives JSON objects their meaning.
type objectReader struct {
	*File
	binder       binder
	object       object
	compact      bytes.Buffer
	line         []byte // scratch
	seen         bool
	otherProblem bool // the first object is the other problem's
}

func newObjectReader(f *File) *objectReader {
	return &objectReader{File: f, binder: binder{vocabulary: f.schema.objectKeys()}}
}

// read returns text without its white space, if it is valid, and its question.
func (r *objectReader) read(text []byte) ([]byte, Question, *fault.Error) {
	r.compact.Reset()
	if err := json.Compact(&r.compact, text); err != nil {
		return text, Question{}, fault.New(fault.Malformed, "", "the object is not valid JSON: %v", err)
	}
	r.object.parse(gjson.Parse(r.compact.String()))
	if len(r.object.keys) > MaxColumns {
		return nil, Question{}, fault.New(fault.LimitExceeded, "", "the object has more than %d keys", MaxColumns)
	}
	bound := r.binder.bind(r.object.keys)
	q, err := r.question(bound)
	if !r.seen {
		r.seen = true
		r.otherProblem = err != nil && r.schema.other().objectKeys().bind(r.object.keys).found > bound.found+1
	}
	return r.compact.Bytes(), q, err
}

func (r *objectReader) question(bound binding) (q Question, err *fault.Error) {
	if bound.err != nil {
		return q, bound.err
	}
	var c cells
	var board boardObject
	for id, place := range bound.places {
		if place < 0 || r.object.values[place].Type == gjson.Null {
			continue
		}
		switch value, id := r.object.values[place], fieldID(id); {
		case id == fromKey:
			err = r.square(value, r.schema.Kind.FromField(), &c[fromRow], &c[fromColumn])
		case id == toKey:
			err = r.square(value, r.schema.Kind.ToField(), &c[toRow], &c[toColumn])
		case id == boardField && value.IsObject():
			board, err = readBoardObject(value)
		case id == blockedField && value.IsArray():
			err = fault.New(fault.Malformed, "blocked", "belongs inside board")
		default:
			c[id] = scalar(value)
		}
		if err != nil {
			return q, err
		}
	}
	if !board.present {
		return r.File.question(&c)
	}

	if c[boardRows] != nil || c[boardColumns] != nil || c[blockedField] != nil {
		return q, fault.New(fault.ConflictingFields, "board", "cannot be given together with rows, columns or blocked")
	}
	q, err = r.squaresAndPiece(&c)
	if err != nil {
		return q, err
	}
	err = r.boardOf(&q, &board)
	return q, err
}

func (r *objectReader) boardOf(q *Question, board *boardObject) *fault.Error {
	const path = "board.infinite"
	base := infiniteBoard
	switch {
	case board.infinite.Exists() && !board.infinite.IsBool():
		return fault.New(fault.Malformed, path, "%s is not true or false", fault.Quote(board.infinite.Raw))
	case !board.infinite.Bool():
		base = ownSize
		if err := r.sides(q, scalar(board.rows), scalar(board.columns)); err != nil {
			return err
		}
	case r.schema.Kind == chess.Game:
		return fault.New(fault.InvalidBoard, path, "a game's board needs a top row")
	case !isZero(board.rows) || !isZero(board.columns):
		return fault.New(fault.ConflictingFields, path, "cannot be given together with rows or columns")
	}
	return r.block(q, []byte(board.blocked.Raw+board.bitmap.Raw), base, func() ([]client.Square, *fault.Error) { return board.squares(q.Rows, q.Columns) })
}

// isZero reports whether a number is absent, or is the 0 that some writers of the API's JSON give for that.
func isZero(number gjson.Result) bool { return !number.Exists() || string(scalar(number)) == "0" }

func (r *objectReader) square(value gjson.Result, path string, row, column *[]byte) *fault.Error {
	if *row != nil || *column != nil {
		return fault.New(fault.ConflictingFields, path, "cannot be given both as an object and as separate keys")
	}
	var parts [2]gjson.Result
	err := members(value, path, squareKeys, parts[:])
	*row, *column = scalar(parts[0]), scalar(parts[1])
	return err
}

var (
	squareKeys = []string{"row", "column"}
	boardKeys  = []string{"rows", "columns", "blocked", "blocked_bitmap", "infinite"}
)

// members finds the values of the given keys in an object that may have no others.
func members(value gjson.Result, path string, keys []string, values []gjson.Result) (err *fault.Error) {
	if !value.IsObject() {
		return fault.New(fault.Malformed, path, "%s is not an object with the keys %s", fault.Quote(value.String()), strings.Join(keys, ", "))
	}
	value.ForEach(func(key, member gjson.Result) bool {
		i := slices.Index(keys, key.Str)
		if i < 0 {
			i = slices.IndexFunc(keys, func(known string) bool { return normalName(known) == normalName(key.Str) })
		}
		switch {
		case i < 0:
			err = fault.New(unknownName, path, "has the key %s, but may have only %s", fault.Quote(key.Str), strings.Join(keys, ", "))
		case values[i].Exists():
			err = fault.New(fault.ConflictingFields, path, "has the key %s twice", fault.Quote(key.Str))
		case member.Type != gjson.Null:
			values[i] = member
		}
		return err == nil
	})
	return err
}

// scalar returns a value as a cell would hold it. A number keeps its digits.
func scalar(value gjson.Result) []byte {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.String:
		return []byte(value.Str)
	default:
		return []byte(value.Raw)
	}
}

type boardObject struct {
	present                                  bool
	rows, columns, blocked, bitmap, infinite gjson.Result
}

func readBoardObject(value gjson.Result) (boardObject, *fault.Error) {
	var parts [5]gjson.Result
	err := members(value, "board", boardKeys, parts[:])
	return boardObject{true, parts[0], parts[1], parts[2], parts[3], parts[4]}, err
}

func (b *boardObject) squares(rows, columns int64) (squares []client.Square, err *fault.Error) {
	const path = "board.blocked"
	if b.blocked.Exists() && !b.blocked.IsArray() {
		return nil, fault.New(fault.Malformed, path, "%s is not an array of squares", fault.Quote(b.blocked.String()))
	}
	b.blocked.ForEach(func(_, value gjson.Result) bool {
		var parts [2]gjson.Result
		bad := members(value, path, squareKeys, parts[:])
		row, badRow := integer(path+".row", scalar(parts[0]))
		column, badColumn := integer(path+".column", scalar(parts[1]))
		squares = append(squares, client.Square{Row: row, Column: column})
		err = cmp.Or(bad, badRow, badColumn)
		return err == nil
	})
	if err != nil || !b.bitmap.Exists() {
		return squares, err
	}

	// The API's JSON allows either alphabet, with or without padding.
	bitmap, bad := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(b.bitmap.Str))
	if bad != nil || b.bitmap.Type != gjson.String {
		return nil, fault.New(fault.Malformed, path+"_bitmap", "%s is not base64", fault.Quote(b.bitmap.String()))
	}
	board, err := chess.EmptyBoard(rows, columns, b.infinite.Bool())
	if err == nil {
		board, err = board.Block(nil, bitmap)
	}
	for square := range board.BlockedSquares() {
		squares = append(squares, client.Square(square))
	}
	return squares, err
}
