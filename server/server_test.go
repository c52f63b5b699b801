package server_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/server"
)

func must(tb interface{ Fatal(...any) }, err error) {
	if err != nil {
		tb.Fatal(err)
	}
}

// host serves with the stock codec, which pins the legacy hook by which that
// hands the service its bytes.
func host(t *testing.T, config server.Config, options ...grpc.ServerOption) (*server.Server, pb.SolverServiceClient) {
	t.Helper()
	service, err := server.New(config)
	must(t, err)
	plain := grpc.NewServer(options...)
	service.Register(plain)
	// With a small window, a caller who does not read soon blocks its stream.
	conn := newConn(t, serve(t, plain), grpc.WithStaticStreamWindowSize(1<<16))
	return service, pb.NewSolverServiceClient(conn)
}

type batchStream = grpc.BidiStreamingClient[pb.SolveBatchRequest, pb.SolveBatchResponse]

func open(t *testing.T, stub pb.SolverServiceClient, options ...grpc.CallOption) batchStream {
	t.Helper()
	stream, err := stub.SolveBatch(t.Context(), options...)
	must(t, err)
	return stream
}

// exchange returns the responses to one chunk, joined, and how many there were.
func exchange(stream batchStream, request *pb.SolveBatchRequest) (joined *pb.SolveBatchResponse, parts int, err error) {
	if err := stream.Send(request); err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	joined = new(pb.SolveBatchResponse)
	for {
		response, err := stream.Recv()
		if err != nil {
			return nil, parts, err
		}
		proto.Merge(joined, response)
		parts++
		if !response.GetMore() {
			return joined, parts, nil
		}
	}
}

func square(row, column int64) *pb.Square { return &pb.Square{Row: &row, Column: &column} }

func knightTo(row, column int64) *pb.Query {
	return &pb.Query{Pieces: "N", Start: square(0, 0), Target: square(row, column)}
}

func queries(rows ...*pb.Query) *pb.SolveBatchRequest { return &pb.SolveBatchRequest{Queries: rows} }

func wantStatus(t *testing.T, err error, code codes.Code, words string) {
	t.Helper()
	if s := status.Convert(err); s.Code() != code || !strings.Contains(s.Message(), words) {
		t.Errorf("got %v, want %v with %q", err, code, words)
	}
}

// asItemError returns a unary call's failure as a batch gives it.
func asItemError(err error) *pb.Error {
	failure := new(pb.Error)
	for _, detail := range status.Convert(err).Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			failure.Reason, failure.Field = detail.GetReason(), detail.GetMetadata()["field"]
		case *errdetails.BadRequest:
			failure.Message = detail.GetFieldViolations()[0].GetDescription()
		}
	}
	return failure
}

func TestRowsColumnsAndUnaryCallsAgree(t *testing.T) {
	_, stub := host(t, server.Config{})
	stream := open(t, stub, grpc.UseCompressor(gzip.Name))
	dictionary := []*pb.Piece{{Pieces: "N"}, {Pieces: "bp"}, {Pieces: "QK"}, {Betza: "camel"}, {Betza: "fR"}, {Pieces: "X"}, {}, {Pieces: "N", Betza: "N"}}
	number := rapid.OneOf(rapid.Int64Range(1, 6), rapid.Int64Range(1, 6), rapid.Int64Range(1, 6), rapid.Int64Range(-2e18, 2e18))

	chesstest.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(t, "items")
		column := func() []int64 { return rapid.SliceOfN(number, n, n).Draw(t, "column") }
		q := &pb.QueryColumns{
			Dictionary: dictionary, PieceIndex: rapid.SliceOfN(rapid.Uint32Range(0, 7), n, n).Draw(t, "pieces"),
			StartRow: column(), StartColumn: column(), TargetRow: column(), TargetColumn: column(),
		}
		g := &pb.GameColumns{
			Dictionary: dictionary, PieceIndex: q.GetPieceIndex(),
			PursuerRow: column(), PursuerColumn: column(), PawnRow: column(), PawnColumn: column(),
			BoardRows: slices.Repeat([]int64{7}, n), BoardColumns: column(),
		}
		request := &pb.SolveBatchRequest{QueryColumns: q, GameColumns: g}
		blocked := []*pb.Square{square(3, 3)}
		request.Board = rapid.SampledFrom([]*pb.Board{
			nil, {Rows: 6, Columns: 6, Blocked: blocked}, {Rows: 1e18, Columns: 6}, {Infinite: true, Blocked: blocked}, {Infinite: true, Rows: 6},
		}).Draw(t, "board")
		for i, index := range q.GetPieceIndex() {
			pieces, betza := dictionary[index].GetPieces(), dictionary[index].GetBetza()
			request.Queries = append(request.Queries, &pb.Query{
				Pieces: pieces, Betza: betza, Start: square(q.StartRow[i], q.StartColumn[i]), Target: square(q.TargetRow[i], q.TargetColumn[i]),
			})
			request.Games = append(request.Games, &pb.Game{
				Pieces: pieces, Betza: betza, Pursuer: square(g.PursuerRow[i], g.PursuerColumn[i]), Pawn: square(g.PawnRow[i], g.PawnColumn[i]),
				Board: &pb.Board{Rows: g.BoardRows[i], Columns: g.BoardColumns[i]},
			})
		}

		response, _, err := exchange(stream, request)
		must(t, err)
		for i := range n {
			request.Queries[i].Board = request.GetBoard()
			query, err := stub.SolveQuery(context.Background(), &pb.SolveQueryRequest{Query: request.Queries[i]})
			agree(t, i, query.GetResult(), err, response.GetQueries(), response.GetQueryColumns())
			game, err := stub.SolveGame(context.Background(), &pb.SolveGameRequest{Game: request.Games[i]})
			agree(t, i, game.GetResult(), err, response.GetGames(), response.GetGameColumns())
		}
	})
}

func agree(t *rapid.T, i int, unary *pb.Result, err error, rows []*pb.Result, columns *pb.ResultColumns) {
	if err != nil {
		unary = &pb.Result{Error: asItemError(err)}
	}
	columnar := &pb.Result{Outcome: columns.GetOutcomes()[i]}
	if moves := columns.GetMoves()[i]; moves != -1 {
		columnar.Moves = &moves
	}
	for _, failed := range columns.GetErrors() {
		if int(failed.GetIndex()) == i {
			columnar.Error = failed.GetError()
		}
	}
	if !proto.Equal(unary, rows[i]) || !proto.Equal(unary, columnar) {
		t.Fatalf("item %d: unary %v, row %v, column %v", i, unary, rows[i], columnar)
	}
}

func TestBadItems(t *testing.T) {
	_, stub := host(t, server.Config{})
	change := func(edit func(*pb.Query)) *pb.Query {
		q := knightTo(2, 2)
		q.Start = square(1, 1)
		edit(q)
		return q
	}
	unknownField := []byte{15 << 3, 1}
	for want, q := range map[string]*pb.Query{
		"MISSING_FIELD start":                change(func(q *pb.Query) { q.Start = nil }),
		"MISSING_FIELD target.column":        change(func(q *pb.Query) { q.Target.Column = nil }),
		"MISSING_FIELD pieces":               change(func(q *pb.Query) { q.Pieces = "" }),
		"OUT_OF_RANGE start.row":             change(func(q *pb.Query) { q.Start = square(-1e18-1, 0) }),
		"INVALID_BOARD board.rows":           change(func(q *pb.Query) { q.Board = &pb.Board{} }),
		"INVALID_BOARD board.blocked_bitmap": change(func(q *pb.Query) { q.Board = &pb.Board{Rows: 3, Columns: 3, BlockedBitmap: []byte{0, 2}} }),
		"SQUARE_BLOCKED target":              change(func(q *pb.Query) { q.Board = &pb.Board{Rows: 3, Columns: 3, BlockedBitmap: []byte{16, 0}} }),
		"SQUARE_OFF_BOARD target.column":     change(func(q *pb.Query) { q.Board = &pb.Board{Rows: 3, Columns: 1} }),
		"UNSUPPORTED_FIELD target":           change(func(q *pb.Query) { q.Target.ProtoReflect().SetUnknown(unknownField) }),
	} {
		q.Id = want
		response, _, err := exchange(open(t, stub), queries(knightTo(1, 0), q, knightTo(2, 2)))
		must(t, err)
		results := response.GetQueries()
		if bad := results[1].GetError(); bad.GetReason()+" "+bad.GetField() != want || results[1].GetId() != want || results[0].GetMoves() != 3 || results[2].GetMoves() != 4 {
			t.Errorf("%s: got %v", want, results)
		}
		_, err = stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: q})
		wantStatus(t, err, codes.InvalidArgument, "")
		if !proto.Equal(asItemError(err), results[1].GetError()) {
			t.Errorf("%s: the unary call gives %v", want, asItemError(err))
		}
	}
}

func TestBadChunks(t *testing.T) {
	_, stub := host(t, server.Config{Limits: server.Limits{MessageBytes: 8 << 10, ChunkItems: 3}})
	one := []int64{1}
	column := &pb.QueryColumns{StartRow: one, StartColumn: one, TargetRow: one, TargetColumn: one}
	unknown := queries()
	unknown.ProtoReflect().SetUnknown([]byte{15 << 3, 1})
	for _, test := range []struct {
		request *pb.SolveBatchRequest
		code    codes.Code
		words   string
	}{
		{&pb.SolveBatchRequest{QueryColumns: &pb.QueryColumns{StartRow: one}}, codes.InvalidArgument, "query_columns.start_column: has 0 values, but start_row has 1"},
		{&pb.SolveBatchRequest{QueryColumns: column, WithRoute: true}, codes.InvalidArgument, "with_route"},
		{unknown, codes.InvalidArgument, "field number 15"},
		{&pb.SolveBatchRequest{QueryColumns: column, Games: []*pb.Game{{}, {}, {}}}, codes.ResourceExhausted, "max_chunk_items, 3"},
		{queries(&pb.Query{Id: strings.Repeat("x", 9000)}), codes.ResourceExhausted, "max_message_bytes, 8192"},
	} {
		_, _, err := exchange(open(t, stub), test.request)
		wantStatus(t, err, test.code, test.words)
	}
}

// noisy is a small chunk whose results, all errors, take several megabytes.
func noisy() *pb.SolveBatchRequest {
	return queries(slices.Repeat([]*pb.Query{{Pieces: "?"}}, 1<<16)...)
}

func TestLargeResultsAreSplit(t *testing.T) {
	_, stub := host(t, server.Config{})
	request := noisy()
	request.Tag = "mine"
	response, parts, err := exchange(open(t, stub), request)
	must(t, err)
	if parts < 5 || len(response.GetQueries()) != 1<<16 || response.GetTag() != "mine" {
		t.Errorf("got %d results in %d responses", len(response.GetQueries()), parts)
	}
}

func TestStreamLimitAndIdleTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stub := host(t, server.Config{Limits: server.Limits{Streams: 1, Idle: time.Minute}})
		first := open(t, stub)
		for range 3 {
			time.Sleep(50 * time.Second)
			_, _, err := exchange(first, queries())
			must(t, err)
		}
		_, _, err := exchange(open(t, stub), queries())
		wantStatus(t, err, codes.ResourceExhausted, "max_streams, 1")

		_, err = first.Recv()
		wantStatus(t, err, codes.ResourceExhausted, "max_idle_milliseconds, 60000")
		synctest.Wait() // The stream gives up its place just after its status is sent.
		_, _, err = exchange(open(t, stub), queries())
		must(t, err)
	})
}

// pausing returns a config whose server stops in the middle of each chunk, until resumed.
func pausing(limits server.Limits) (config server.Config, resume func()) {
	resumed := make(chan struct{})
	return server.Config{Limits: limits, Observe: func(count server.Count) {
		if count.Kind == "query" {
			<-resumed
		}
	}}, func() { close(resumed) }
}

func TestDrainFinishesTheChunkInHand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, resume := pausing(server.Limits{})
		service, stub := host(t, config)
		idle, busy := open(t, stub), open(t, stub)
		must(t, busy.Send(queries(knightTo(1, 0))))
		synctest.Wait()

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := service.Drain(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Drain gave %v with a chunk in hand", err)
		}
		resume()
		must(t, service.Drain(t.Context()))

		if response, err := busy.Recv(); err != nil || response.GetQueries()[0].GetMoves() != 3 {
			t.Errorf("the chunk in hand got %v, %v", response, err)
		}
		for _, stream := range []batchStream{idle, busy, open(t, stub)} {
			_, err := stream.Recv()
			wantStatus(t, err, codes.Unavailable, "shutting down")
		}
	})
}

func TestHeartbeatOnlyIfAskedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, resume := pausing(server.Limits{})
		_, stub := host(t, config)
		beating, err := stub.SolveBatch(metadata.AppendToOutgoingContext(t.Context(), "knightly-heartbeat", "true"))
		must(t, err)
		plain := open(t, stub)
		time.AfterFunc(3500*time.Millisecond, resume)
		for stream, want := range map[batchStream]int{beating: 4, plain: 1} {
			go func() {
				if _, parts, err := exchange(stream, queries(knightTo(1, 0))); parts != want || err != nil {
					t.Errorf("got %d responses, %v; want %d", parts, err, want)
				}
			}()
		}
		time.Sleep(time.Minute)
	})
}

func TestPanicBecomesInternal(t *testing.T) {
	var log bytes.Buffer
	_, stub := host(t, server.Config{Logger: slog.New(slog.NewTextHandler(&log, nil)), Observe: func(server.Count) { panic("secret") }})
	_, unaryErr := stub.SolveQuery(t.Context(), &pb.SolveQueryRequest{Query: knightTo(1, 0)})
	_, _, streamErr := exchange(open(t, stub), queries(knightTo(1, 0)))
	for _, err := range []error{unaryErr, streamErr} {
		wantStatus(t, err, codes.Internal, "log")
		if strings.Contains(status.Convert(err).Proto().String(), "secret") {
			t.Errorf("the caller saw the panic: %v", err)
		}
	}
	if strings.Count(log.String(), "cause=secret stack=") != 2 {
		t.Errorf("the log has %q", &log)
	}
}

func TestMapComesInBands(t *testing.T) {
	_, stub := host(t, server.Config{})
	for _, size := range [][2]int64{{300, 300}, {2, 70_000}} {
		stream, err := stub.MapDistances(t.Context(), &pb.MapDistancesRequest{Betza: "W", Start: square(1, 1), Board: &pb.Board{Rows: size[0], Columns: size[1]}})
		must(t, err)
		var next int64
		for band, err := stream.Recv(); !errors.Is(err, io.EOF); band, err = stream.Recv() {
			must(t, err)
			if !proto.Equal(band.GetBand().GetCorner(), square(1+next/size[1], 1+next%size[1])) {
				t.Fatalf("after %d squares comes the band %v", next, band.GetBand())
			}
			for _, moves := range band.GetMoves() {
				if moves != next/size[1]+next%size[1] {
					t.Fatalf("square %d is %d moves away", next, moves)
				}
				next++
			}
		}
		if next != size[0]*size[1] {
			t.Errorf("got %d squares of %v", next, size)
		}
	}
}

func TestSenselessLimits(t *testing.T) {
	for _, limits := range []server.Limits{{MessageBytes: 10}, {Streams: -1}, {MemoryBytes: 1 << 20}} {
		if _, err := server.New(server.Config{Limits: limits}); err == nil {
			t.Errorf("%+v is accepted", limits)
		}
	}
}

// Long columns of sets take a path of their own, which any other item must interrupt.
func TestLongColumnsOfSetsAgreeWithRows(t *testing.T) {
	_, stub := host(t, server.Config{})
	rng := chesstest.Rand()
	q := &pb.QueryColumns{Dictionary: []*pb.Piece{{Pieces: "B"}, {Pieces: "NP"}, {Betza: "WF"}, {Betza: "camel"}, {Pieces: "X"}}}
	request := &pb.SolveBatchRequest{QueryColumns: q}
	for i := range 3000 {
		index, start, target := rng.Uint32N(3), square(rng.Int64N(9), -1e18), square(1e18, rng.Int64N(9))
		switch i % 1000 {
		case 300, 301:
			index = uint32(3 + i%2)
		case 500:
			start = square(0, -1e18-1)
		case 999:
			target = square(1e18+1, 0)
		}
		q.PieceIndex = append(q.PieceIndex, index)
		q.StartRow, q.StartColumn = append(q.StartRow, start.GetRow()), append(q.StartColumn, start.GetColumn())
		q.TargetRow, q.TargetColumn = append(q.TargetRow, target.GetRow()), append(q.TargetColumn, target.GetColumn())
		piece := q.GetDictionary()[index]
		request.Queries = append(request.Queries, &pb.Query{Pieces: piece.GetPieces(), Betza: piece.GetBetza(), Start: start, Target: target})
	}
	response, _, err := exchange(open(t, stub), request)
	must(t, err)
	columns := response.GetQueryColumns()
	for i, row := range response.GetQueries() {
		if columns.GetOutcomes()[i] != row.GetOutcome() || row.Moves == nil && columns.GetMoves()[i] != -1 || row.Moves != nil && columns.GetMoves()[i] != row.GetMoves() {
			t.Fatalf("item %d: %v and %d in columns, but %v as a row", i, columns.GetOutcomes()[i], columns.GetMoves()[i], row)
		}
	}
	if len(response.GetQueries()) != 3000 || len(columns.GetErrors()) != 9 {
		t.Errorf("got %d rows, and %d errors in columns", len(response.GetQueries()), len(columns.GetErrors()))
	}
}

func TestAGameRefusesAPieceThatCapturesOtherwiseThanItMoves(t *testing.T) {
	_, stub := host(t, server.Config{})
	game := func(betza string) *pb.Game {
		return &pb.Game{Betza: betza, Board: &pb.Board{Rows: 8, Columns: 8}, Pawn: square(2, 2), Pursuer: square(5, 5)}
	}
	query := &pb.Query{Betza: "mWcF", Start: square(0, 0), Target: square(3, 3)}
	response, _, err := exchange(open(t, stub), &pb.SolveBatchRequest{
		Queries: []*pb.Query{query, {Pieces: "knight"}}, Games: []*pb.Game{game("mWcF"), game("mW"), game("mcW")},
		GameColumns: &pb.GameColumns{
			Dictionary: []*pb.Piece{{Betza: "mWcF"}}, BoardRows: []int64{8}, BoardColumns: []int64{8},
			PawnRow: []int64{2}, PawnColumn: []int64{2}, PursuerRow: []int64{5}, PursuerColumn: []int64{5},
		},
	})
	must(t, err)
	games, queries := response.GetGames(), response.GetQueries()
	for _, refusal := range []*pb.Error{games[0].GetError(), games[1].GetError(), response.GetGameColumns().GetErrors()[0].GetError()} {
		if !strings.Contains(refusal.GetMessage(), "must capture as it moves") {
			t.Errorf("got %v", refusal)
		}
	}
	if games[2].GetError() != nil || queries[0].GetMoves() != 6 || !strings.Contains(queries[1].GetError().GetMessage(), `betza "N"`) {
		t.Errorf("got %v", response)
	}
}
