// Package transcode turns the API's JSON into encoded protobuf, and back.
//
// protojson does the work, but it cannot be interrupted, and a decoded message takes many
// times the memory of its text. So it is given a large message a piece at a time: a few
// fields, or some elements of a list. Protobuf merges the pieces when they are joined.
package transcode

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Each piece takes about half a millisecond.
const (
	textPieceBytes = 16 << 10
	wirePieceBytes = 2 << 10
)

// newMessage returns an empty message of a type that is linked into the program.
func newMessage(described protoreflect.MessageDescriptor) (proto.Message, error) {
	messageType, err := protoregistry.GlobalTypes.FindMessageByName(described.FullName())
	if err != nil {
		return nil, err
	}
	return messageType.New().Interface(), nil
}
