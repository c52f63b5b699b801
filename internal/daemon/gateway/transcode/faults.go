package transcode

import (
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/chess/fault"
)

// quote returns the start of a value, as text that is safe in a message.
func quote(value gjson.Result) string {
	if value.Type == gjson.String {
		return fault.Quote(value.Str)
	}
	if value.Type != gjson.JSON && len(value.Raw) <= len("-9223372036854775808") {
		return value.Raw
	}
	return fault.Quote(value.Raw)
}

func keysOf(described protoreflect.MessageDescriptor) string {
	var keys []string
	for i := range described.Fields().Len() {
		keys = append(keys, described.Fields().Get(i).TextName())
	}
	if len(keys) == 0 {
		return "none"
	}
	return strings.Join(keys, ", ")
}

func unknownKey(key string, described protoreflect.MessageDescriptor, path string) error {
	printable := strings.ReplaceAll(fault.Quote(key), `"`, "")
	return fault.New(fault.UnsupportedField, strings.TrimPrefix(path+"."+printable, "."),
		"is not a key of %s, which has: %s", described.Name(), keysOf(described))
}

func notAMessage(value gjson.Result, described protoreflect.MessageDescriptor, path string) error {
	if described.Name() == "Square" {
		return fault.New(fault.Malformed, path, `%s is not a square, which looks like {"row": 1, "column": 1}`,
			quote(value))
	}
	return fault.New(fault.Malformed, path, "%s is not an object; the keys of %s are: %s",
		quote(value), described.Name(), keysOf(described))
}

func notAScalar(value gjson.Result, field protoreflect.FieldDescriptor, path string) error {
	var want string
	switch field.Kind() {
	case protoreflect.BoolKind:
		want = "true or false, without quotes"
	case protoreflect.StringKind:
		want = "a string of valid UTF-8"
	case protoreflect.BytesKind:
		want = "a string of base64"
	default:
		want = "a whole number that fits " + field.Kind().String()
	}
	return fault.New(fault.Malformed, path, "%s is not %s", quote(value), want)
}
