package rpc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
	"github.com/knightly/knightly/internal/test/wiretest"
)

func square(row, column int64) *pb.Square { return &pb.Square{Row: &row, Column: &column} }

func marshal(tb testing.TB, message proto.Message) []byte {
	tb.Helper()
	encoded, err := proto.Marshal(message)
	if err != nil {
		tb.Fatal(err)
	}
	return encoded
}

// describe makes questions comparable.
func describe(q *chess.Question, err *fault.Error) string {
	if err != nil {
		return "error"
	}
	return fmt.Sprintf("%v %x %v %v %v", q.Kind, q.Piece.Key(), q.Board.Key(), q.From, q.To)
}

func hasUnknown(message protoreflect.Message) (found bool) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if field.Message() != nil && field.IsList() {
			for i := range value.List().Len() {
				found = found || hasUnknown(value.List().Get(i).Message())
			}
		} else if field.Message() != nil {
			found = found || hasUnknown(value.Message())
		}
		return true
	})
	return found || len(message.GetUnknown()) > 0
}

func anyUnknown(messages ...proto.Message) bool {
	return slices.ContainsFunc(messages, func(m proto.Message) bool { return hasUnknown(m.ProtoReflect()) })
}

type item interface {
	*pb.Game | *pb.Query
	proto.Message
	GetId() string
	GetBoard() *pb.Board
}

func stockRows[Item item](rows []Item, shared *pb.Board) (items []string) {
	for _, row := range rows {
		if anyUnknown(row) || row.GetBoard() == nil && anyUnknown(shared) || len(row.GetId()) > 1024 {
			items = append(items, "error")
		} else {
			items = append(items, describe(wiretest.Question(row, shared)))
		}
	}
	return items
}

// stockColumns reads columns as the rows that they stand for.
func stockColumns(kind chess.Kind, dictionary []*pb.Piece, indexes []uint32, numbers [6][]int64, shared *pb.Board) (items []string, ok bool) {
	n, sized := len(numbers[0]), len(numbers[4])+len(numbers[5]) > 0
	for i, column := range numbers {
		if len(column) != n && (i < 4 || sized) {
			return nil, false
		}
	}
	if len(indexes) != n && (len(indexes) > 0 || len(dictionary) > 1) || len(dictionary) > rpc.MaxDictionaryEntries {
		return nil, false
	}
	if len(dictionary) == 0 {
		dictionary = []*pb.Piece{{}}
	}
	indexes = append(indexes, make([]uint32, n)...)
	for i := range n {
		if int(indexes[i]) >= len(dictionary) || anyUnknown(dictionary[indexes[i]]) {
			items = append(items, "error")
			continue
		}
		piece, from, to := dictionary[indexes[i]], square(numbers[0][i], numbers[1][i]), square(numbers[2][i], numbers[3][i])
		var board *pb.Board
		if sized {
			board = &pb.Board{Rows: numbers[4][i], Columns: numbers[5][i]}
		}
		if kind == chess.Game {
			items = append(items, stockRows([]*pb.Game{{Pieces: piece.GetPieces(), Betza: piece.GetBetza(), Pursuer: from, Pawn: to, Board: board}}, shared)...)
		} else {
			items = append(items, stockRows([]*pb.Query{{Pieces: piece.GetPieces(), Betza: piece.GetBetza(), Start: from, Target: to, Board: board}}, shared)...)
		}
	}
	return items, true
}

func stockChunk(r *pb.SolveBatchRequest) (items []string, ok bool) {
	g, q := r.GetGameColumns(), r.GetQueryColumns()
	games, gamesOK := stockColumns(chess.Game, g.GetDictionary(), g.GetPieceIndex(),
		[6][]int64{g.GetPursuerRow(), g.GetPursuerColumn(), g.GetPawnRow(), g.GetPawnColumn(), g.GetBoardRows(), g.GetBoardColumns()}, r.GetBoard())
	queries, queriesOK := stockColumns(chess.Query, q.GetDictionary(), q.GetPieceIndex(),
		[6][]int64{q.GetStartRow(), q.GetStartColumn(), q.GetTargetRow(), q.GetTargetColumn(), q.GetBoardRows(), q.GetBoardColumns()}, r.GetBoard())
	unknown := len(r.ProtoReflect().GetUnknown()) + len(g.ProtoReflect().GetUnknown()) + len(q.ProtoReflect().GetUnknown())
	ok = gamesOK && queriesOK && unknown == 0 && len(r.GetTag()) <= 1024 && (!r.GetWithRoute() || len(games)+len(queries) == 0)
	return slices.Concat(stockRows(r.GetGames(), r.GetBoard()), stockRows(r.GetQueries(), r.GetBoard()), games, queries), ok
}

// ourChunk also returns a response that gives each item's error, or else a loss.
func ourChunk(message []byte) (items []string, response []byte, err *fault.Error) {
	var chunk rpc.Chunk
	var reply rpc.Reply
	if err := chunk.Decode(message, 1<<20); err != nil {
		return nil, nil, err
	}
	for s := range chunk.Sections {
		for first := 0; first < chunk.Sections[s].Len(); first += 3 {
			block := chunk.Sections[s].Read(first, make([]rpc.Item, 3))
			for i, item := range block {
				if items = append(items, describe(item.Question, item.Err)); item.Err == nil {
					block[i].Answer.Outcome = chess.Loss
				}
			}
			reply.Add(&chunk.Sections[s], first, block, nil)
		}
	}
	return items, reply.Take(chunk.Tag, false).Bytes(), nil
}

func sampleChunks(tb testing.TB) [][]byte {
	board := &pb.Board{Rows: 8, Columns: 9, Blocked: []*pb.Square{square(4, 4)}, BlockedBitmap: []byte{0, 0, 0, 2, 0, 0, 0, 0, 0}}
	game := &pb.Game{Id: "g", Board: &pb.Board{Rows: 9, Columns: 9}, Pawn: square(1, 2), Pursuer: square(3, 4), Betza: "NC"}
	query := &pb.Query{Id: "q", Pieces: "nk", Start: square(1, 2), Target: square(3, 5)}
	rows := marshal(tb, &pb.SolveBatchRequest{Tag: "t", Games: []*pb.Game{game, {}}, Queries: []*pb.Query{query, {Betza: "W", Board: board}}, Board: board})
	one, two := []int64{1, 2}, []int64{3, 4}
	columns := marshal(tb, &pb.SolveBatchRequest{
		GameColumns: &pb.GameColumns{PursuerRow: one, PursuerColumn: two, PawnRow: two, PawnColumn: one, BoardRows: []int64{5, 6}, BoardColumns: []int64{7, 8}},
		QueryColumns: &pb.QueryColumns{
			Dictionary: []*pb.Piece{{Pieces: "N"}, {Betza: "camel"}}, PieceIndex: []uint32{1, 300},
			StartRow: one, StartColumn: two, TargetRow: two, TargetColumn: []int64{-1e18, 7},
		},
	})
	unpacked := protowire.AppendBytes([]byte{1<<3 | 2}, marshal(tb, &pb.Piece{Pieces: "K"}))
	unpacked = append(unpacked, 2<<3, 0)
	for field := range byte(4) {
		unpacked = protowire.AppendFixed64(append(unpacked, (3+field)<<3|1), uint64(field))
	}
	return [][]byte{rows, columns, slices.Concat(rows, columns, rows), protowire.AppendBytes([]byte{7<<3 | 2}, unpacked)}
}

func FuzzChunkAgainstStock(f *testing.F) {
	for _, seed := range sampleChunks(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		got, response, refusal := ourChunk(message)
		if err := proto.Unmarshal(response, new(pb.SolveBatchResponse)); err != nil {
			t.Fatalf("the response does not decode: %v", err)
		}
		var request pb.SolveBatchRequest
		if proto.Unmarshal(message, &request) != nil {
			return // we may still answer the items that are whole
		}
		if want, ok := stockChunk(&request); ok != (refusal == nil) || ok && !slices.Equal(got, want) {
			t.Fatalf("%v:\ngot  %q, %v\nwant %q, %v", &request, got, refusal, want, ok)
		}
	})
}

func FuzzUnaryAgainstStock(f *testing.F) {
	f.Add(marshal(f, &pb.SolveQueryRequest{WithRoute: true, Query: &pb.Query{Id: "q", Pieces: "N", Start: square(1, 2), Target: square(3, 5)}}))
	f.Add(marshal(f, &pb.MapDistancesRequest{Betza: "C", Start: square(1, 2), Window: &pb.Window{Corner: square(3, 4), Rows: 5, Columns: 6}}))
	f.Fuzz(func(t *testing.T, message []byte) {
		got, _, err := rpc.DecodeRequest(chess.Query, message)
		var request pb.SolveQueryRequest
		if proto.Unmarshal(message, &request) == nil && !anyUnknown(&request) {
			want := stockRows([]*pb.Query{request.GetQuery()}, nil)[0]
			if describe(got.Question, err) != want || err == nil && (got.WithRoute != request.GetWithRoute() || string(got.ID) != request.GetQuery().GetId()) {
				t.Fatalf("%v: got %+v, %v", &request, got, err)
			}
		}

		q, window, err := rpc.DecodeMapRequest(message)
		var m pb.MapDistancesRequest
		if err == nil && proto.Unmarshal(message, &m) == nil {
			want := stockRows([]*pb.Query{{Pieces: m.GetPieces(), Betza: m.GetBetza(), Start: m.GetStart(), Target: m.GetStart(), Board: m.GetBoard()}}, nil)[0]
			sent := &pb.Window{Corner: square(window.Corner.Row, window.Corner.Column), Rows: window.Rows, Columns: window.Columns}
			if describe(q, nil) != want || anyUnknown(&m) || m.GetWindow() != nil && !proto.Equal(sent, m.GetWindow()) {
				t.Fatalf("%v: got %+v, %v", &m, q, window)
			}
		}
	})
}

func FuzzAnswersAgainstStock(f *testing.F) {
	for _, chunk := range sampleChunks(f) {
		_, response, _ := ourChunk(chunk)
		f.Add(response)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var answers rpc.Answers
		var response pb.SolveBatchResponse
		more, err := answers.Merge(message, chess.Query, 2)
		if more || err != nil || proto.Unmarshal(message, &response) != nil || len(response.GetQueries()) > 0 {
			return
		}
		for i := range 2 {
			want := chess.Answer{Outcome: chess.Outcome(response.GetQueryColumns().GetOutcomes()[i]), Moves: max(0, response.GetQueryColumns().GetMoves()[i])}
			if answers.At(i).Outcome != chess.Failed && answers.At(i) != want || len(answers.Details) < len(response.GetQueryColumns().GetErrors()) {
				t.Fatalf("%v: answer %d is %v", &response, i, answers.At(i))
			}
		}
	})
}

func TestResponsesMatchStock(t *testing.T) {
	id := strings.Repeat("long enough for a two-byte length ", 9)
	route := chess.Route{{Start: chess.Square{Row: -1e18}, Times: 1e18, Steps: slices.Repeat([]chess.Step{{Piece: "N", Offset: chess.Offset{Rows: -2, Columns: 1}}, {}}, 2000)}}
	for _, answer := range []chess.Answer{{Outcome: chess.Stalemate}, {Outcome: chess.Unreachable}, {Outcome: chess.Reachable, Moves: 1e18}} {
		var got pb.SolveQueryResponse
		err := proto.Unmarshal(rpc.EncodeResponse([]byte(id), answer, route).Bytes(), &got)
		if err != nil || !proto.Equal(got.GetResult(), wiretest.Result(id, answer, route, nil)) {
			t.Errorf("%v does not come back the same: %v", answer, err)
		}
	}
}

func TestLabelsMustBeUTF8(t *testing.T) {
	if err := new(rpc.Chunk).Decode([]byte{1<<3 | 2, 1, 0xff}, 1); err == nil || err.Reason != fault.Malformed {
		t.Errorf("got %v", err)
	}
}

// Protobuf lets a column come in parts. Joining them must not write over the fields between.
func TestDecodingLeavesTheMessageAlone(t *testing.T) {
	for _, message := range sampleChunks(t) {
		twice := slices.Repeat(message, 2)
		if _, _, err := ourChunk(twice); err != nil || !slices.Equal(twice, slices.Repeat(message, 2)) {
			t.Errorf("%x became %x, with %v", slices.Repeat(message, 2), twice, err)
		}
	}
}

func TestRowsAreCountedBeforeTheyAreAllocated(t *testing.T) {
	message := slices.Repeat([]byte{3<<3 | 2, 0}, 2<<20)
	var err *fault.Error
	if bytes := measure.Allocated(func() { err = new(rpc.Chunk).Decode(message, 1000) }); bytes > 200_000 || err == nil || err.Reason != fault.LimitExceeded {
		t.Errorf("got %v after allocating %.0f bytes", err, bytes)
	}
}

func BenchmarkRowDecodingAgainstStock(b *testing.B) {
	const items = 4096
	rng := chesstest.Rand()
	request := new(pb.SolveBatchRequest)
	for range items {
		request.Queries = append(request.Queries, &pb.Query{Pieces: "NKP", Start: square(rng.Int64N(1e8), rng.Int64N(1e8)), Target: square(rng.Int64N(1e8), rng.Int64N(1e8))})
	}
	message, chunk, block := marshal(b, request), new(rpc.Chunk), make([]rpc.Item, 64)
	measure.Ratio(b, items, func() {
		if err := chunk.Decode(message, items); err != nil {
			b.Fatal(err)
		}
		for first := 0; first < items; first += len(block) {
			chunk.Sections[chess.Query].Read(first, block)
		}
	}, func() {
		if err := proto.Unmarshal(message, new(pb.SolveBatchRequest)); err != nil {
			b.Fatal(err)
		}
	})
}
