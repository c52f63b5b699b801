package rpc

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A message that cannot be decoded is left with one of these as its only field,
// so that it is refused where any unknown field is. Protobuf reserves the
// numbers, so no schema can have them.
const (
	markUnreadable = Tag(protowire.FirstReservedNumber)<<3 | Varint
	markBloated    = Tag(protowire.FirstReservedNumber+1)<<3 | Varint
)

// Decode is proto.Unmarshal for a caller's bytes, with a guard against those
// that would take far more memory than their size: 4 MiB of empty rows decodes
// to 176 MiB. Up to spare nested messages may be too short to be valid.
//
// It gives no error, because gRPC would report that of a codec as the server's
// own fault. Instead CheckKnown then refuses the message.
func Decode(data []byte, message proto.Message, spare int) {
	// A valid message has at least this many bytes for each one nested in it.
	const bytesPerMessage = 4
	reflected := message.ProtoReflect()
	switch {
	case len(data) > bytesPerMessage*spare && CountNested(data, reflected.Descriptor()) > spare+len(data)/bytesPerMessage:
		reflected.SetUnknown(AppendVarint(nil, markBloated, 0))
	case proto.Unmarshal(data, message) != nil:
		reflected.SetUnknown(AppendVarint(nil, markUnreadable, 0))
	}
}

// CountNested returns how many messages are nested in an encoded one, at any depth.
func CountNested(data []byte, descriptor protoreflect.MessageDescriptor) (count int) {
	for f := FieldsOf(data); f.Next(); {
		if f.Tag != f.Tag.As(Delimited) {
			continue
		}
		if field := descriptor.Fields().ByNumber(f.Tag.Number()); field != nil && field.Message() != nil {
			count += 1 + CountNested(f.Bytes, field.Message())
		}
	}
	return count
}

// CheckKnown refuses the message at path if it has a field that this code does
// not know. To ignore one could answer another question than was asked.
func CheckKnown(path string, message proto.Message) *fault.Error {
	unknown := FieldsOf(message.ProtoReflect().GetUnknown())
	if unknown.Next() {
		return UnknownField(path, unknown.Tag)
	}
	return nil
}

// UnknownField returns the error for a field that the message at path should not have.
func UnknownField(path string, t Tag) *fault.Error {
	switch {
	case t == markBloated:
		return fault.New(fault.LimitExceeded, path, "it has too many empty or incomplete rows or squares to be decoded")
	case t == markUnreadable, t.Number() == 0:
		return fault.New(fault.Malformed, path, "the bytes are not valid protobuf")
	default:
		return fault.New(fault.UnsupportedField, path, "field number %d is not one that this server knows; it may be older than the caller", t.Number())
	}
}
