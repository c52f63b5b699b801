package transcode

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// fill gives most fields of a message a random value, with lists of about the given number of elements in all.
func fill(rng *rand.Rand, message protoreflect.Message, elements int) {
	for i := range message.Descriptor().Fields().Len() {
		switch field := message.Descriptor().Fields().Get(i); {
		case rng.IntN(4) == 0:
		case field.IsList():
			list, length := message.Mutable(field).List(), []int{1, 3, elements}[rng.IntN(3)]
			for range length {
				list.Append(valueFor(rng, field, list.NewElement(), elements/max(1, length)))
			}
		default:
			message.Set(field, valueFor(rng, field, message.NewField(field), elements))
		}
	}
}

func valueFor(rng *rand.Rand, field protoreflect.FieldDescriptor, zero protoreflect.Value, elements int) protoreflect.Value {
	number, text := int64(rng.Uint64())>>rng.IntN(64), strings.Repeat(`é"[]},`, rng.IntN(1+elements))
	switch field.Kind() {
	case protoreflect.MessageKind:
		fill(rng, zero.Message(), elements)
		return zero
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(number > 0)
	case protoreflect.StringKind:
		return protoreflect.ValueOf(text)
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(text))
	case protoreflect.EnumKind:
		return protoreflect.ValueOf(protoreflect.EnumNumber(rng.IntN(7)))
	case protoreflect.Uint32Kind:
		return protoreflect.ValueOf(uint32(number))
	default:
		return protoreflect.ValueOf(number)
	}
}

func goOn(int) error { return nil }

func TestPiecesMakeWhatProtojsonMakesOfTheWhole(t *testing.T) {
	rng := chesstest.Rand()
	for _, method := range rpc.Methods() {
		for _, described := range []protoreflect.MessageDescriptor{method.Input(), method.Output()} {
			for round := range 12 {
				want, _ := newMessage(described)
				fill(rng, want.ProtoReflect(), []int{0, 30, 1500}[round%3])
				checkBothWays(t, want, protojson.MarshalOptions{UseProtoNames: round%2 == 0, Multiline: round%4 == 0, EmitUnpopulated: round > 6})
			}
		}
	}
}

func checkBothWays(t *testing.T, want proto.Message, style protojson.MarshalOptions) {
	t.Helper()
	described, got := want.ProtoReflect().Descriptor(), want.ProtoReflect().New().Interface()
	wire, err := FromJSON(style.Format(want), described, goOn)
	if err := errors.Join(err, proto.Unmarshal(wire, got)); err != nil || !proto.Equal(got, want) {
		t.Fatalf("a %s comes back otherwise: %v", described.Name(), err)
	}

	var wantText bytes.Buffer
	_ = json.Compact(&wantText, []byte(protojson.Format(want)))
	whole, _ := proto.Marshal(want)
	for _, wire := range [][]byte{whole, wire} {
		var text bytes.Buffer
		if err := ToJSON(&text, wire, described, func() error { return nil }); err != nil || text.String() != wantText.String() {
			t.Fatalf("got %.300s, %v\nwant %.300s", &text, err, &wantText)
		}
	}
}

const query = `{"pieces": "N", "start": {"row": 1, "column": 2}, "target": {"row": 3, "column": 4}}`

var chunk = new(pb.SolveBatchRequest).ProtoReflect().Descriptor()

func TestFaultsAreNamedByTheirPath(t *testing.T) {
	many := strings.Repeat(query+",", 1000)
	for text, want := range map[string]string{
		`{"queries": [` + many + `{"board": {"row": 1}}]}`: "queries[1000].board.row: is not a key of Board, which has: rows, columns, blocked",
		`{"queries": [{"start": "a1"},` + many + `{}]}`:    `queries[0].start: "a1" is not a square, which looks like {"row": 1, "column": 1}`,
		`{"queries": [{"start": {"row": 1.5}}]}`:           `queries[0].start.row: 1.5 is not a whole number`,
		`{"queryColumns": {"startRow": [1, 2, "x"]}}`:      `queryColumns.startRow[2]: "x" is not a whole number`,
		`{"queries": [null]}`:                              `queries[0]: null is not an object; the keys of Query are: id, pieces`,
		`{"queries": {}}`:                                  `queries: "{}" is not an array`,
		`{"with_route": "yes"}`:                            `with_route: "yes" is not true or false`,
		`{"with_route": true, "withRoute": false}`:         "withRoute: is given twice",
		`{"board": {"blocked_bitmap": "!"}}`:               `board.blocked_bitmap: "!" is not a string of base64`,
		`{"tag": 1}`:                                       `tag: 1 is not a string`,
		`{"a\nb": 1}`:                                      `a\nb: is not a key`,
		`[]`:                                               `"[]" is not an object`,
		`{"tag": }`:                                        "the body is not JSON: invalid character '}'",
	} {
		_, err := FromJSON(text, chunk, goOn)
		if invalid, isFault := errors.AsType[*fault.Error](err); !isFault || !strings.HasPrefix(invalid.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func TestNoLongWorkLiesBetweenCheckpoints(t *testing.T) {
	squares, numbers := strings.Repeat(`{"row": 1, "column": 2},`, 20_000), strings.Repeat("300,", 50_000)
	for _, text := range []string{
		`{"queries": [` + strings.Repeat(query+",", 5000) + `{}]}`,
		`{"queries": [{}, {"board": {"blocked": [` + squares + `{}]}}, {}]}`,
		`{"query_columns": {"piece_index": [` + numbers + `0], "start_row": [` + numbers + `0]}}`,
	} {
		var last, longest int
		wire, err := FromJSON(text, chunk, func(wireBytes int) error {
			last, longest = wireBytes, max(longest, wireBytes-last)
			return nil
		})
		if longest = max(longest, len(wire)-last); err != nil || longest > 3*textPieceBytes {
			t.Errorf("%.40s: %d bytes were encoded at once, and %v", text, longest, err)
		}

		var out bytes.Buffer
		longest = 0
		err = ToJSON(&out, wire, chunk, func() error {
			longest = max(longest, out.Len())
			out.Reset()
			return nil
		})
		if longest = max(longest, out.Len()); err != nil || longest > 10*wirePieceBytes {
			t.Errorf("%.40s: %d bytes were written at once, and %v", text, longest, err)
		}
	}
}

func FuzzFromJSON(f *testing.F) {
	f.Add(`{"queries": [` + query + `], "board": null, "query_columns": {"start_row": [1e3, "2"]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var want, got pb.SolveBatchRequest
		if !json.Valid([]byte(text)) || strings.Count(text, "[")+strings.Count(text, "{") > 100 {
			return
		}
		wantErr := protojson.Unmarshal([]byte(text), &want)
		// The padding makes it too large for one piece.
		padded := strings.Replace(text, "{", "{"+strings.Repeat(" ", textPieceBytes), 1)
		wire, err := FromJSON(padded, chunk, goOn)
		if (err == nil) != (wantErr == nil) || err == nil && (proto.Unmarshal(wire, &got) != nil || !proto.Equal(&got, &want)) {
			t.Errorf("got %v, %v; want %v, %v", &got, err, &want, wantErr)
		}
	})
}
