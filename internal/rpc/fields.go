package rpc

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A tag is a field's number and wire type. A known number with another type is
// an unknown field, as it is to the stock decoder.
type tag uint64

const (
	varint    = tag(protowire.VarintType)
	fixed64   = tag(protowire.Fixed64Type)
	delimited = tag(protowire.BytesType)
	typeMask  = 7
)

// fields walks the fields of a message.
type fields struct {
	rest []byte

	tag    tag
	number uint64 // the value of a varint
	bytes  []byte // the content of a delimited field, or the encoded value of any other
}

// next moves to the next field. At one that it cannot read it stops with the
// tag 0, which no message knows.
func (f *fields) next() bool {
	b := f.rest
	if len(b) >= 2 && b[0]&0x87 == byte(delimited) && b[1] < 0x80 && int(b[1]) <= len(b)-2 {
		end := 2 + int(b[1])
		f.tag, f.bytes, f.rest = tag(b[0]), b[2:end], b[end:]
		return true
	}
	if len(b) == 0 {
		return false
	}
	key, n := protowire.ConsumeVarint(b)
	if n > 0 {
		switch f.tag, b = tag(key), b[n:]; f.tag & typeMask {
		case varint:
			f.number, n = protowire.ConsumeVarint(b)
			f.bytes = b[:max(n, 0)]
		case delimited:
			f.bytes, n = protowire.ConsumeBytes(b)
		default:
			number, kind := protowire.DecodeTag(key)
			n = protowire.ConsumeFieldValue(number, kind, b)
			f.bytes = b[:max(n, 0)]
		}
	}
	if n < 0 {
		f.tag, f.rest = 0, nil
	} else {
		f.rest = b[n:]
	}
	return true
}

// unknown returns the error for the present field of the message at path.
func (f *fields) unknown(path string) *fault.Error {
	if f.tag>>3 == 0 {
		return malformed(path)
	}
	return fault.New(fault.UnsupportedField, path, "field number %d is not one that this server knows; it may be older than the caller", f.tag>>3)
}

func malformed(path string) *fault.Error {
	return fault.New(fault.Malformed, path, "the bytes are not valid protobuf")
}

// maxLabelBytes bounds ids and tags, so that echoing one never fills a response.
const maxLabelBytes = 1024

func checkLabel(field string, label []byte) *fault.Error {
	switch {
	case len(label) > maxLabelBytes:
		return fault.New(fault.LimitExceeded, field, "has %d bytes, more than %d", len(label), maxLabelBytes)
	case !utf8.Valid(label):
		return fault.New(fault.Malformed, field, "%s is not UTF-8", fault.Quote(string(label)))
	}
	return nil
}

// join returns the path of a field in the message at path. Either may be empty.
func join(path, field string) string { return strings.Trim(path+"."+field, ".") }

func appendVarint(b []byte, t tag, n uint64) []byte {
	return binary.AppendUvarint(append(b, byte(t)), n)
}

func appendSigned(b []byte, t tag, n int64) []byte {
	return appendVarint(b, t, protowire.EncodeZigZag(n))
}

// appendBytes leaves out an empty field, as proto3 does.
func appendBytes[Text string | []byte](b []byte, t tag, content Text) []byte {
	if len(content) == 0 {
		return b
	}
	return append(appendVarint(b, t, uint64(len(content))), content...)
}

// begin opens a nested message, whose length end fills in.
func begin(b []byte, t tag) (_ []byte, start int) {
	return append(b, byte(t), 0), len(b) + 2
}

func end(b []byte, start int) []byte {
	length := len(b) - start
	if length < 0x80 {
		b[start-1] = byte(length)
		return b
	}
	extra := protowire.SizeVarint(uint64(length)) - 1
	b = append(b, make([]byte, extra)...)
	copy(b[start+extra:], b[start:])
	binary.PutUvarint(b[start-1:], uint64(length))
	return b
}

// sizeOfBytes returns how much appendBytes writes.
func sizeOfBytes(content []byte) int {
	if len(content) == 0 {
		return 0
	}
	return 1 + protowire.SizeBytes(len(content))
}
