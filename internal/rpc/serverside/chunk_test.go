package serverside_test

import (
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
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

// stockRows reads rows as a unary call would, but with the chunk's board.
func stockRows(games []*pb.Game, queries []*pb.Query, shared *pb.Board) (items []string) {
	var converter rpc.Converter
	if shared != nil {
		converter.SharedBoard, converter.SharedBoardErr = rpc.BoardOf(shared)
	}
	for _, game := range games {
		items = append(items, describe(converter.Game(game)))
	}
	for _, query := range queries {
		items = append(items, describe(converter.Query(query)))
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
		if int(indexes[i]) >= len(dictionary) || rpc.CheckKnown("", dictionary[indexes[i]]) != nil {
			items = append(items, "error")
			continue
		}
		piece, from, to := dictionary[indexes[i]], square(numbers[0][i], numbers[1][i]), square(numbers[2][i], numbers[3][i])
		var board *pb.Board
		if sized {
			board = &pb.Board{Rows: numbers[4][i], Columns: numbers[5][i]}
		}
		if kind == chess.Game {
			items = append(items, stockRows([]*pb.Game{{Pieces: piece.GetPieces(), Betza: piece.GetBetza(), Pursuer: from, Pawn: to, Board: board}}, nil, shared)...)
		} else {
			items = append(items, stockRows(nil, []*pb.Query{{Pieces: piece.GetPieces(), Betza: piece.GetBetza(), Start: from, Target: to, Board: board}}, shared)...)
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
	return slices.Concat(stockRows(r.GetGames(), r.GetQueries(), r.GetBoard()), games, queries), ok
}

// ourChunk also returns a response that gives each item's error, or else a loss.
func ourChunk(message []byte) (items []string, response []byte, err *fault.Error) {
	var chunk serverside.Chunk
	var reply serverside.Reply
	if err := chunk.Decode(message, 1<<20); err != nil {
		return nil, nil, err
	}
	for _, section := range chunk.Sections() {
		for first := 0; first < section.Len(); first += 3 {
			block := make([]serverside.Item, min(3, section.Len()-first))
			section.Read(first, block)
			for i, item := range block {
				items = append(items, describe(item.Question, item.Err))
				if item.Err == nil {
					block[i].Result.Outcome = chess.Loss
				}
			}
			reply.Add(section, first, block)
		}
	}
	return items, reply.Take(serverside.Envelope{Tag: chunk.Tag}).Bytes(), nil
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

func TestRowThatWouldDecodeToFarMoreThanItsSizeIsRefused(t *testing.T) {
	board := slices.Repeat([]byte{3<<3 | 2, 0}, 1<<20) // empty blocked squares
	row := rpc.AppendBytes(nil, rpc.TagsOf[chess.Query].Board, board)
	for _, message := range [][]byte{
		rpc.AppendBytes(nil, rpc.TagsOf[chess.Query].Rows, row),
		append(rpc.AppendBytes(nil, rpc.RequestBoard, board), marshal(t, &pb.SolveBatchRequest{Queries: []*pb.Query{{Pieces: "N"}}})...),
	} {
		var items []string
		if bytes := measure.Allocated(func() { items, _, _ = ourChunk(message) }); bytes > 1<<20 || !slices.Equal(items, []string{"error"}) {
			t.Errorf("got %q after allocating %.0f bytes", items, bytes)
		}
	}
}

func TestLabelsMustBeUTF8(t *testing.T) {
	if err := new(serverside.Chunk).Decode([]byte{1<<3 | 2, 1, 0xff}, 1); err == nil || err.Reason != fault.Malformed {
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
	if bytes := measure.Allocated(func() { err = new(serverside.Chunk).Decode(message, 1000) }); bytes > 200_000 || err == nil || err.Reason != fault.LimitExceeded {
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
	message, chunk, block := marshal(b, request), new(serverside.Chunk), make([]serverside.Item, 64)
	measure.Ratio(b, items, func() {
		if err := chunk.Decode(message, items); err != nil {
			b.Fatal(err)
		}
		for first := 0; first < items; first += len(block) {
			chunk.Sections()[chess.Query].Read(first, block)
		}
	}, func() {
		if err := proto.Unmarshal(message, new(pb.SolveBatchRequest)); err != nil {
			b.Fatal(err)
		}
	})
}
