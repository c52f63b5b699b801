package rpc_test

import (
	"maps"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// generated stands for a field that the hand-written codec leaves to the generated code.
// Only a row and the messages in it can do that.
const generated = rpc.Unreadable

// handCodec gives the tag that the hand-written codec has for each field of SolveBatch's messages.
func handCodec() map[protoreflect.Name]map[protoreflect.Name]rpc.Tag {
	type fields = map[protoreflect.Name]rpc.Tag
	game, query, column := rpc.TagsOf[chess.Game], rpc.TagsOf[chess.Query], rpc.ColumnTags
	return map[protoreflect.Name]fields{
		"SolveBatchRequest": {
			"tag": rpc.RequestTag, "with_route": rpc.RequestWithRoute, "board": rpc.RequestBoard,
			"games": game.Rows, "queries": query.Rows, "game_columns": game.Columns, "query_columns": query.Columns,
		},
		"Game":   {"id": game.ID, "pieces": game.Pieces, "betza": game.Betza, "pursuer": game.From, "pawn": game.To, "board": game.Board},
		"Query":  {"id": query.ID, "pieces": query.Pieces, "betza": query.Betza, "start": query.From, "target": query.To, "board": query.Board},
		"Square": {"row": rpc.SquareRow, "column": rpc.SquareColumn},
		"Board":  {"rows": rpc.BoardRows, "columns": rpc.BoardColumns, "blocked": generated, "blocked_bitmap": generated, "infinite": generated, "occupied": generated},
		"Piece":  {"pieces": rpc.PiecePieces, "betza": rpc.PieceBetza},
		"GameColumns": {
			"dictionary": rpc.ColumnsDictionary, "piece_index": rpc.ColumnsPieceIndex,
			"pursuer_row": column[rpc.FromRow], "pursuer_column": column[rpc.FromColumn],
			"pawn_row": column[rpc.ToRow], "pawn_column": column[rpc.ToColumn],
			"board_rows": column[rpc.SizeRows], "board_columns": column[rpc.SizeColumns],
		},
		"QueryColumns": {
			"dictionary": rpc.ColumnsDictionary, "piece_index": rpc.ColumnsPieceIndex,
			"start_row": column[rpc.FromRow], "start_column": column[rpc.FromColumn],
			"target_row": column[rpc.ToRow], "target_column": column[rpc.ToColumn],
			"board_rows": column[rpc.SizeRows], "board_columns": column[rpc.SizeColumns],
		},

		"SolveBatchResponse": {
			"tag": rpc.ResponseTag, "more": rpc.ResponseMore, "queued": rpc.ResponseQueued,
			"games": game.Rows, "queries": query.Rows, "game_columns": game.Columns, "query_columns": query.Columns,
		},
		"Result":        {"id": rpc.ResultID, "outcome": rpc.ResultOutcome, "moves": rpc.ResultMoves, "route": rpc.ResultRoute, "error": rpc.ResultError},
		"Leg":           {"start": rpc.LegStart, "steps": rpc.LegSteps, "times": rpc.LegTimes},
		"Step":          {"piece": rpc.StepPiece, "row_delta": rpc.StepRowDelta, "column_delta": rpc.StepColumnDelta},
		"Error":         {"reason": rpc.ErrorReason, "field": rpc.ErrorField, "message": rpc.ErrorMessage},
		"ResultColumns": {"outcomes": rpc.ResultsOutcomes, "moves": rpc.ResultsMoves, "errors": rpc.ResultsErrors},
		"IndexedError":  {"index": rpc.IndexedErrorIndex, "error": rpc.IndexedErrorError},
	}
}

func TestHandCodecHasEveryFieldWithItsNumber(t *testing.T) {
	unvisited := handCodec()
	var visit func(protoreflect.MessageDescriptor)
	visit = func(message protoreflect.MessageDescriptor) {
		delete(unvisited, message.Name())
		tags := handCodec()[message.Name()]
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			got, listed := tags[field.Name()]
			delete(tags, field.Name())
			switch want := tagOf(field); {
			case !listed:
				t.Errorf("the hand-written codec lacks %s: see \"Adding a field\" in docs/architecture.md", field.FullName())
			case got != generated && got != want:
				t.Errorf("%s has the tag %#x, but the hand-written codec has %#x", field.FullName(), want, got)
			}
			if field.Message() != nil {
				visit(field.Message())
			}
		}
		if len(tags) > 0 {
			t.Errorf("%s has no fields %v", message.Name(), slices.Sorted(maps.Keys(tags)))
		}
	}
	visit(new(pb.SolveBatchRequest).ProtoReflect().Descriptor())
	visit(new(pb.SolveBatchResponse).ProtoReflect().Descriptor())
	if len(unvisited) > 0 {
		t.Errorf("SolveBatch has no messages %v", slices.Sorted(maps.Keys(unvisited)))
	}
}

// Most batches are answered in columns, so a field that they lack would silently come back as zero.
func TestColumnsCarryEveryFieldOfAResult(t *testing.T) {
	columnOf := map[protoreflect.Name]protoreflect.Name{"outcome": "outcomes", "moves": "moves", "error": "errors"}
	onlyInRows := []protoreflect.Name{"id", "route"} // a request in columns cannot ask for them
	fields, columns := new(pb.Result).ProtoReflect().Descriptor().Fields(), new(pb.ResultColumns).ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if name := fields.Get(i).Name(); columns.ByName(columnOf[name]) == nil && !slices.Contains(onlyInRows, name) {
			t.Errorf("ResultColumns lacks Result's %s: see \"Adding a field\" in docs/architecture.md", name)
		}
	}
}

func tagOf(field protoreflect.FieldDescriptor) rpc.Tag {
	wireType := protowire.VarintType
	switch kind := field.Kind(); {
	case field.IsList(), kind == protoreflect.MessageKind, kind == protoreflect.StringKind, kind == protoreflect.BytesKind:
		wireType = protowire.BytesType
	case kind == protoreflect.Sfixed64Kind:
		wireType = protowire.Fixed64Type
	}
	return rpc.Tag(protowire.EncodeTag(field.Number(), wireType))
}

// From 16 up, a field's tag takes more than one byte.
func TestFieldsOfAnyNumberComeBack(t *testing.T) {
	for _, number := range []protowire.Number{15, 16, 2047, 2048} {
		varint, delimited := rpc.Tag(number)<<3|rpc.Varint, rpc.Tag(number)<<3|rpc.Delimited
		content := slices.Repeat([]byte{7}, 200)
		got := rpc.AppendVarint(nil, varint, 300)
		got = rpc.AppendBytes(got, delimited, content)
		got, start := rpc.BeginMessage(got, delimited)
		got = rpc.EndMessage(append(got, content...), start)

		want := protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), 300)
		field := protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
		want = slices.Concat(want, field, field)
		if !slices.Equal(got, want) || rpc.SizeOfBytes(delimited, content) != len(field) {
			t.Errorf("field %d: got %x, want %x", number, got, want)
		}
		var tags []rpc.Tag
		for f := rpc.FieldsOf(want); f.Next(); {
			tags = append(tags, f.Tag)
		}
		if !slices.Equal(tags, []rpc.Tag{varint, delimited, delimited}) {
			t.Errorf("field %d is read as %v", number, tags)
		}
	}
}

// A field that the converter never looked at would leave the question as it was, and so get a wrong answer.
func TestEveryFieldOfAnItemIsHeeded(t *testing.T) {
	square := func(row, column int64) *pb.Square { return &pb.Square{Row: &row, Column: &column} }
	query := &pb.Query{Pieces: "N", Start: square(1, 1), Target: square(2, 3), Board: &pb.Board{Rows: 8, Columns: 8}}
	game := &pb.Game{Pieces: "N", Pursuer: square(1, 1), Pawn: square(2, 3), Board: &pb.Board{Rows: 8, Columns: 8}}
	expectHeeded(t, query, query.ProtoReflect(), func() *chess.Question {
		q, _ := new(rpc.Converter).Query(query)
		return q
	})
	expectHeeded(t, game, game.ProtoReflect(), func() *chess.Question {
		q, _ := new(rpc.Converter).Game(game)
		return q
	})
}

// expectHeeded changes each field of part in turn, and expects ask to give another question or none.
func expectHeeded(t *testing.T, item proto.Message, part protoreflect.Message, ask func() *chess.Question) {
	original := *ask()
	for i := range part.Descriptor().Fields().Len() {
		field := part.Descriptor().Fields().Get(i)
		if field.Message() != nil && part.Has(field) {
			expectHeeded(t, item, part.Get(field).Message(), ask)
			continue
		}
		if field.Name() == "id" {
			continue // it is only echoed
		}
		had, before := part.Has(field), part.Get(field)
		change(part, field)
		if q := ask(); q != nil && *q == original {
			t.Errorf("%s is ignored in %v", field.FullName(), item)
		}
		part.Clear(field)
		if had {
			part.Set(field, before)
		}
	}
}

func change(message protoreflect.Message, field protoreflect.FieldDescriptor) {
	switch kind := field.Kind(); {
	case field.IsList():
		list := message.Mutable(field).List()
		list.Append(list.NewElement())
	case kind == protoreflect.MessageKind:
		message.Mutable(field)
	case kind == protoreflect.StringKind:
		message.Set(field, protoreflect.ValueOfString("K"))
	case kind == protoreflect.BytesKind:
		message.Set(field, protoreflect.ValueOfBytes([]byte{1}))
	case kind == protoreflect.BoolKind:
		message.Set(field, protoreflect.ValueOfBool(true))
	default:
		message.Set(field, protoreflect.ValueOfInt64(5))
	}
}

func TestColumnsAsBytesAreTheSameOnTheWire(t *testing.T) {
	var compare func(asBytes, usual protoreflect.MessageDescriptor, isWhole bool)
	compare = func(asBytes, usual protoreflect.MessageDescriptor, isWhole bool) {
		if isWhole && asBytes.Fields().Len() != usual.Fields().Len() {
			t.Errorf("%s lacks a field of %s", asBytes.Name(), usual.Name())
		}
		for i := range asBytes.Fields().Len() {
			field := asBytes.Fields().Get(i)
			twin := usual.Fields().ByName(field.Name())
			if twin == nil || tagOf(twin) != tagOf(field) {
				t.Errorf("%s has no twin in %s", field.FullName(), usual.Name())
			} else if field.Message() != nil {
				compare(field.Message(), twin.Message(), true)
			}
		}
	}
	compare(new(pb.BytesRequest).ProtoReflect().Descriptor(), new(pb.SolveBatchRequest).ProtoReflect().Descriptor(), false)
	compare(new(pb.BytesResponse).ProtoReflect().Descriptor(), new(pb.SolveBatchResponse).ProtoReflect().Descriptor(), false)
}
