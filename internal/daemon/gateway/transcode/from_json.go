package transcode

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// FromJSON encodes the message whose JSON is text, which must not be nested deeply.
// Before each piece it calls checkpoint with the size of the encoding so far, and
// stops with its error. Any other error is a *fault.Error that names a path.
func FromJSON(
	text string, described protoreflect.MessageDescriptor, checkpoint func(wireBytes int) error,
) ([]byte, error) {
	if !gjson.Valid(text) {
		return nil, fault.New(fault.Malformed, "", "the body is not JSON: %v",
			json.Unmarshal([]byte(text), new(struct{})))
	}
	e := encoder{checkpoint: checkpoint}
	err := e.message(gjson.Parse(text), described, "")
	return e.wire, err
}

// An encoder takes apart whatever is too large for one piece. It does the same
// with a piece that protojson refuses, until it comes to the value that is at fault.
type encoder struct {
	checkpoint func(wireBytes int) error
	wire       []byte
	text       []byte // of the piece in hand
}

var errRefused = errors.New("protojson refuses the piece")

// piece appends the message whose JSON is the parts joined.
func (e *encoder) piece(described protoreflect.MessageDescriptor, parts ...string) error {
	if err := e.checkpoint(len(e.wire)); err != nil {
		return err
	}
	e.text = e.text[:0]
	for _, part := range parts {
		e.text = append(e.text, part...)
	}
	message, err := newMessage(described)
	if err != nil {
		return err
	}
	if protojson.Unmarshal(e.text, message) != nil {
		return errRefused
	}
	e.wire, err = proto.MarshalOptions{}.MarshalAppend(e.wire, message)
	return err
}

func (e *encoder) message(value gjson.Result, described protoreflect.MessageDescriptor, path string) error {
	if !value.IsObject() {
		return notAMessage(value, described, path)
	}
	if len(value.Raw) <= textPieceBytes {
		if err := e.piece(described, value.Raw); !errors.Is(err, errRefused) {
			return err
		}
	}
	isGiven := map[protoreflect.FieldDescriptor]bool{}
	for key, member := range value.ForEach {
		field := FieldNamed(described, key.Str)
		if field == nil {
			return unknownKey(key.Str, described, path)
		}
		fieldPath := strings.TrimPrefix(path+"."+key.Str, ".")
		if isGiven[field] {
			return fault.New(fault.Malformed, fieldPath, "is given twice")
		}
		isGiven[field] = true
		if err := e.field(member, field, fieldPath); err != nil {
			return err
		}
	}
	return nil
}

// FieldNamed returns the field that a JSON key stands for, or nil.
func FieldNamed(described protoreflect.MessageDescriptor, key string) protoreflect.FieldDescriptor {
	if field := described.Fields().ByJSONName(key); field != nil {
		return field
	}
	return described.Fields().ByTextName(key)
}

func (e *encoder) field(value gjson.Result, field protoreflect.FieldDescriptor, path string) error {
	switch {
	case value.Type == gjson.Null:
		return nil
	case !field.IsList():
		return e.value(value, field, path)
	case !value.IsArray():
		return fault.New(fault.Malformed, path, "%s is not an array", quote(value))
	}
	run := elements{field: field, path: path}
	for _, element := range value.ForEach {
		if run.bytes+len(element.Raw) > textPieceBytes {
			if err := e.flush(&run); err != nil {
				return err
			}
		}
		run.texts = append(run.texts, element.Raw)
		run.bytes += len(element.Raw) + len(",")
	}
	return e.flush(&run)
}

// elements are consecutive elements of a list, which make one piece unless the only one is too large.
type elements struct {
	field protoreflect.FieldDescriptor
	path  string
	first int // the index of texts[0] in the list
	texts []string
	bytes int
}

// flush appends the elements, and readies run for those that follow.
func (e *encoder) flush(run *elements) error {
	texts, first, fitsAPiece := run.texts, run.first, run.bytes <= textPieceBytes+len(",")
	run.texts, run.first, run.bytes = texts[:0], first+len(texts), 0
	if fitsAPiece {
		if err := e.fieldPiece(run.field, strings.Join(texts, ",")); !errors.Is(err, errRefused) {
			return err
		}
	}
	for i, text := range texts {
		if err := e.value(gjson.Parse(text), run.field, fmt.Sprintf("%s[%d]", run.path, first+i)); err != nil {
			return err
		}
	}
	return nil
}

// fieldPiece appends a field whose value, or whose elements with commas between, are text.
func (e *encoder) fieldPiece(field protoreflect.FieldDescriptor, text string) error {
	if field.IsList() {
		return e.piece(field.ContainingMessage(), `{"`, field.JSONName(), `":[`, text, "]}")
	}
	return e.piece(field.ContainingMessage(), `{"`, field.JSONName(), `":`, text, "}")
}

// value appends the value of a field, or one element of a list.
func (e *encoder) value(value gjson.Result, field protoreflect.FieldDescriptor, path string) error {
	if field.Message() == nil {
		err := e.fieldPiece(field, value.Raw)
		if errors.Is(err, errRefused) {
			return notAScalar(value, field, path)
		}
		return err
	}
	var start int
	e.wire, start = rpc.BeginMessage(e.wire, rpc.Tag(protowire.EncodeTag(field.Number(), protowire.BytesType)))
	if err := e.message(value, field.Message(), path); err != nil {
		return err
	}
	e.wire = rpc.EndMessage(e.wire, start)
	return nil
}
