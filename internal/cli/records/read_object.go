package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// An Object is a JSON object taken apart.
type Object struct {
	Keys   []string
	Values []gjson.Result
}

// Parse replaces the keys and values with those of an object.
func (o *Object) Parse(value gjson.Result) {
	o.Keys, o.Values = o.Keys[:0], o.Values[:0]
	value.ForEach(func(key, value gjson.Result) bool {
		o.Keys, o.Values = append(o.Keys, key.Str), append(o.Values, value)
		return true
	})
}

// A Binder binds the keys of objects, which are mostly those of the one before.
type Binder struct {
	schema   *Schema
	defaults *Defaults
	keys     []string
	binding  naming.Binding
}

// NewBinder returns a binder for the objects of the file.
func (d *Description) NewBinder() Binder { return Binder{schema: d.Schema, defaults: &d.Defaults} }

// Bind says which key is which field, and reports whether the keys differ from those of the last call.
func (b *Binder) Bind(keys []string) (_ naming.Binding, isNew bool) {
	isNew = b.binding.Places == nil || !slices.Equal(keys, b.keys)
	if isNew {
		b.keys, b.binding = slices.Clone(keys), b.schema.bindKeys(keys, b.defaults)
	}
	return b.binding, isNew
}

// bindKeys binds an object's keys.
func (s *Schema) bindKeys(keys []string, defaults *Defaults) naming.Binding {
	return s.bindAllNames(naming.Of(keys), defaults, func(names []naming.Name) naming.Binding {
		b := vocabularyOf(s.fields).Bind(names)
		for whole, parts := range partsOf {
			if b.Places[whole] >= 0 {
				dropParts(&b, names, slices.Collect(maps.Values(parts))...)
			}
		}
		return b
	})
}

// An objectReader gives JSON objects their meaning.
type objectReader struct {
	file    *Description
	in      *input
	regular *regularReader
	maker   *recordMaker

	binder       Binder
	object       Object
	compact      bytes.Buffer
	line         []byte      // scratch
	chunkBoard   *chunkBoard // nil unless a chunk that has one is being read
	seen         bool
	otherProblem bool // the first object is the other problem's
}

func newObjectReader(f *File) *objectReader {
	return &objectReader{file: &f.Description, in: f.in, regular: f.regular, maker: &f.maker, binder: f.NewBinder()}
}

// read returns text without its white space, if it is valid, and its item.
func (r *objectReader) read(text []byte) ([]byte, item, *fault.Error) {
	r.compact.Reset()
	if err := json.Compact(&r.compact, text); err != nil {
		return text, item{}, fault.New(fault.Malformed, "", "the object is not valid JSON: %v", err)
	}
	r.object.Parse(gjson.Parse(r.compact.String()))
	if len(r.object.Keys) > csv.MaxColumns {
		return nil, item{}, fault.New(fault.LimitExceeded, "", "the object has more than %d keys", csv.MaxColumns)
	}
	bound, isNew := r.binder.Bind(r.object.Keys)
	if isNew && bound.Err == nil {
		r.maker.remarks.addUnusedNames(r.object.Keys, bound)
	}
	it, err := r.itemOf(bound)
	if !r.seen {
		r.seen = true
		asOther := r.file.Schema.other().bindKeys(r.object.Keys, &r.file.Defaults)
		r.otherProblem = err != nil && asOther.Found > bound.Found+1
	}
	return r.compact.Bytes(), it, err
}

func (r *objectReader) itemOf(bound naming.Binding) (q item, err *fault.Error) {
	if bound.Err != nil {
		return q, bound.Err
	}
	var c cells
	var board boardObject
	for id, place := range bound.Places {
		if place < 0 || r.object.Values[place].Type == gjson.Null {
			continue
		}
		switch value, id := r.object.Values[place], FieldID(id); {
		case id >= fromSquare:
			err = r.square(value, ends[id-fromSquare], &c)
		case id <= BoardColumns:
			c[id] = number(value)
		case id == BoardField && value.IsObject():
			board, err = readBoardObject(value)
		case id == BlockedField && value.IsArray():
			err = fault.New(fault.Malformed, "blocked", "belongs inside board")
		default:
			c[id] = Scalar(value)
		}
		if err != nil {
			return q, err
		}
	}
	if r.chunkBoard != nil && !board.present && !c.hasBoard() {
		q, err = r.maker.squaresAndPiece(&c)
		q.setBoardOf(&r.chunkBoard.item)
		return q, cmp.Or(err, r.chunkBoard.err)
	}
	if !board.present {
		return r.maker.item(&c)
	}

	if c.hasBoard() {
		return q, fault.New(fault.ConflictingFields, "board", "cannot be given together with rows, columns or blocked")
	}
	q, err = r.maker.squaresAndPiece(&c)
	if err != nil {
		return q, err
	}
	err = r.boardOf(&q, &board)
	return q, err
}

// square puts into cells a square that is an object or a string.
func (r *objectReader) square(value gjson.Result, ids end, c *cells) *fault.Error {
	path := r.file.Schema.fields[ids.whole].path
	if c[ids.row] != nil || c[ids.column] != nil {
		return fault.New(fault.ConflictingFields, path, "cannot be given both whole and as separate keys")
	}
	if value.Type == gjson.String {
		c[ids.whole] = []byte(value.Str)
		return nil
	}
	var err *fault.Error
	c[ids.row], c[ids.column], err = squareMembers(value, path)
	if err != nil {
		return err
	}
	if c[ids.row] == nil {
		return fault.Missing(path + ".row") // an object is there, so no default may serve
	}
	return nil
}

// squareMembers returns the numbers of a square that is an object. One that is absent is nil.
func squareMembers(value gjson.Result, path string) (row, column []byte, err *fault.Error) {
	var parts [4]gjson.Result
	if err := members(value, path, squareKeys, parts[:]); err != nil {
		return nil, nil, err
	}
	for i, part := range parts[2:] {
		if part.Exists() && parts[i].Exists() {
			return nil, nil, fault.New(fault.ConflictingFields, path, "has both %s and %s",
				squareKeys[i], squareKeys[2+i])
		}
		if part.Exists() {
			parts[i] = part
		}
	}
	return number(parts[0]), number(parts[1]), nil
}

var (
	squareKeys = []string{"row", "column", "y", "x"}
	boardKeys  = []string{"rows", "columns", "blocked", "blocked_bitmap", "infinite"}
)

// members finds the values of the given keys in an object that may have no others.
func members(value gjson.Result, path string, keys []string, values []gjson.Result) (err *fault.Error) {
	if !value.IsObject() {
		return fault.New(fault.Malformed, path, "%s is not an object with the keys %s",
			fault.Quote(value.String()), strings.Join(keys, ", "))
	}
	value.ForEach(func(key, member gjson.Result) bool {
		i := slices.Index(keys, key.Str)
		if i < 0 {
			normal := naming.Normal(key.Str)
			i = slices.IndexFunc(keys, func(known string) bool { return naming.Normal(known) == normal })
		}
		switch {
		case i < 0:
			err = fault.New(naming.MisspeltName, path, "has the key %s, but may have only %s",
				fault.Quote(key.Str), strings.Join(keys, ", "))
		case values[i].Exists():
			err = fault.New(fault.ConflictingFields, path, "has the key %s twice", fault.Quote(key.Str))
		case member.Type != gjson.Null:
			values[i] = member
		}
		return err == nil
	})
	return err
}

// Scalar returns a value as a cell would hold it. A number keeps its digits.
func Scalar(value gjson.Result) []byte {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.String:
		return []byte(value.Str)
	default:
		return []byte(value.Raw)
	}
}

// number is Scalar for a whole number. It takes what the API's JSON does, such as 1e3. In a string, 1.000 stays
// ambiguous.
func number(value gjson.Result) []byte {
	var whole wrapperspb.Int64Value
	isSpelt := strings.ContainsAny(value.Raw, "eE") || value.Type == gjson.Number && strings.Contains(value.Raw, ".")
	if isSpelt && value.Type != gjson.Null && protojson.Unmarshal([]byte(value.Raw), &whole) == nil {
		return strconv.AppendInt(nil, whole.GetValue(), 10)
	}
	return Scalar(value)
}
