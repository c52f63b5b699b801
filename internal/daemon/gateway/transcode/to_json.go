package transcode

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/rpc"
)

// ToJSON appends to out the JSON that grpcurl gives for an encoded message, on one line.
// Before each piece it calls checkpoint, which may empty out, and stops with its error.
func ToJSON(out *bytes.Buffer, wire []byte, described protoreflect.MessageDescriptor, checkpoint func() error) error {
	d := decoder{out: out, checkpoint: checkpoint}
	return d.message(wire, described)
}

type decoder struct {
	out        *bytes.Buffer
	checkpoint func() error
	compact    bytes.Buffer
}

// piece returns the JSON of a message, which is valid until the next call.
func (d *decoder) piece(wire []byte, described protoreflect.MessageDescriptor) ([]byte, error) {
	if err := d.checkpoint(); err != nil {
		return nil, err
	}
	message, err := newMessage(described)
	if err != nil {
		return nil, err
	}
	if err := proto.Unmarshal(wire, message); err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(message)
	if err != nil {
		return nil, err
	}
	d.compact.Reset()
	err = json.Compact(&d.compact, text) // protojson varies its white space on purpose.
	return d.compact.Bytes(), err
}

func (d *decoder) message(wire []byte, described protoreflect.MessageDescriptor) error {
	if len(wire) <= wirePieceBytes {
		text, err := d.piece(wire, described)
		d.out.Write(text)
		return err
	}
	d.out.WriteByte('{')
	members := sequence{out: d.out}
	for i := range described.Fields().Len() {
		var err error
		if field := described.Fields().Get(i); field.IsList() {
			err = d.list(wire, field, &members)
		} else {
			err = d.single(wire, field, &members)
		}
		if err != nil {
			return err
		}
	}
	d.out.WriteByte('}')
	return nil
}

// A sequence writes what goes before each member of an object, or each element of an array.
type sequence struct {
	out      *bytes.Buffer
	hasBegun bool
}

func (s *sequence) next() {
	if s.hasBegun {
		s.out.WriteByte(',')
	}
	s.hasBegun = true
}

func (s *sequence) nextKey(field protoreflect.FieldDescriptor) {
	s.next()
	s.out.WriteString(`"` + field.JSONName() + `":`)
}

// appendField appends a field with the given content, which is as rpc.Fields has it.
func appendField(wire []byte, tag rpc.Tag, content []byte) []byte {
	if tag == tag.As(rpc.Delimited) {
		return append(rpc.AppendVarint(wire, tag, uint64(len(content))), content...)
	}
	return append(binary.AppendUvarint(wire, uint64(tag)), content...)
}

// single writes a field that is no list, if the message has it.
func (d *decoder) single(wire []byte, field protoreflect.FieldDescriptor, members *sequence) error {
	var found []byte // It is the content of a message, and the whole field otherwise.
	var isFound bool
	for f := rpc.FieldsOf(wire); f.Next(); {
		switch {
		case f.Tag.Number() != field.Number():
		case field.Message() != nil:
			found, isFound = rpc.Join(found, f.Bytes), true
		default:
			found, isFound = appendField(nil, f.Tag, f.Bytes), true
		}
	}
	if !isFound {
		return nil
	}
	if field.Message() != nil {
		members.nextKey(field)
		return d.message(found, field.Message())
	}
	text, err := d.piece(found, field.ContainingMessage())
	if err == nil && len(text) > len("{}") {
		members.next()
		d.out.Write(text[1 : len(text)-1])
	}
	return err
}

// list writes a field that is a list, unless it is empty.
func (d *decoder) list(wire []byte, field protoreflect.FieldDescriptor, members *sequence) error {
	l := listWriter{decoder: d, field: field, members: members, elements: sequence{out: d.out}}
	for f := rpc.FieldsOf(wire); f.Next(); {
		if f.Tag.Number() != field.Number() {
			continue
		}
		if err := l.add(f.Tag, f.Bytes); err != nil {
			return err
		}
	}
	err := l.flush()
	if l.elements.hasBegun {
		d.out.WriteByte(']')
	}
	return err
}

// A listWriter gathers the elements of a list into pieces.
type listWriter struct {
	decoder  *decoder
	field    protoreflect.FieldDescriptor
	members  *sequence // of the object that has the list
	elements sequence
	pending  []byte // a message that has only elements of this list
}

// add takes one element, or any number of packed ones.
func (l *listWriter) add(tag rpc.Tag, content []byte) error {
	if l.field.Message() != nil && len(content) > wirePieceBytes {
		if err := l.flush(); err != nil {
			return err
		}
		l.nextElement()
		return l.decoder.message(content, l.field.Message())
	}
	for isFirst := true; isFirst || len(content) > 0; isFirst = false {
		length := l.pieceLength(content)
		l.pending, content = appendField(l.pending, tag, content[:length]), content[length:]
		if len(l.pending) < wirePieceBytes {
			continue
		}
		if err := l.flush(); err != nil {
			return err
		}
	}
	return nil
}

// pieceLength returns where to cut packed numbers. wirePieceBytes is a multiple of every fixed size.
func (l *listWriter) pieceLength(content []byte) int {
	if !l.field.IsPacked() || len(content) <= wirePieceBytes {
		return len(content)
	}
	length := wirePieceBytes
	switch l.field.Kind() {
	case protoreflect.Sfixed64Kind, protoreflect.Fixed64Kind, protoreflect.DoubleKind,
		protoreflect.Sfixed32Kind, protoreflect.Fixed32Kind, protoreflect.FloatKind:
	default:
		const varintGoesOn = 0x80
		for length < len(content) && content[length-1]&varintGoesOn != 0 {
			length++
		}
	}
	return length
}

func (l *listWriter) flush() error {
	if len(l.pending) == 0 {
		return nil
	}
	text, err := l.decoder.piece(l.pending, l.field.ContainingMessage())
	l.pending = l.pending[:0]
	if _, elements, hasAny := bytes.Cut(text, []byte("[")); hasAny && err == nil {
		l.nextElement()
		l.decoder.out.Write(bytes.TrimSuffix(elements, []byte("]}")))
	}
	return err
}

func (l *listWriter) nextElement() {
	if !l.elements.hasBegun {
		l.members.nextKey(l.field)
		l.decoder.out.WriteByte('[')
	}
	l.elements.next()
}
