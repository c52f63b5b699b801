package clientside_test

import (
	"reflect"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

func TestRequestForTheRestOfAChunk(t *testing.T) {
	builder := clientside.RequestBuilder{
		Kind: chess.Game, Dictionary: []piecename.Name{{Pieces: "N"}, {Betza: "camel"}},
	}
	for i := range int64(2) {
		builder.Add(byte(i), chess.Square{Row: 1 + i, Column: 3}, chess.Square{Row: 4, Column: -5})
		builder.AddSize(6, 7+i)
	}
	for withRoute, want := range map[bool]*pb.SolveBatchRequest{
		false: {GameColumns: &pb.GameColumns{
			Dictionary: []*pb.Piece{{Pieces: "N"}, {Betza: "camel"}}, PieceIndex: []uint32{1},
			PursuerRow: []int64{2}, PursuerColumn: []int64{3}, PawnRow: []int64{4}, PawnColumn: []int64{-5},
			BoardRows: []int64{6}, BoardColumns: []int64{8},
		}},
		true: {WithRoute: true, Games: []*pb.Game{{
			Betza: "camel", Board: &pb.Board{Rows: 6, Columns: 8},
			Pursuer: rpc.SquareMessage(chess.Square{Row: 2, Column: 3}),
			Pawn:    rpc.SquareMessage(chess.Square{Row: 4, Column: -5}),
		}}},
	} {
		builder.Options.Route = withRoute
		var got pb.SolveBatchRequest
		if err := proto.Unmarshal(builder.Frame(1).Bytes(), &got); err != nil || !proto.Equal(&got, want) {
			t.Errorf("got %v, %v; want %v", &got, err, want)
		}
	}
}

func FuzzAnswersAgainstStock(f *testing.F) {
	for _, columns := range []*pb.ResultColumns{
		{Outcomes: []pb.Outcome{4, 5}, Moves: []int64{7, -1}},
		{
			Outcomes: []pb.Outcome{300, 0}, Moves: []int64{7, -1},
			Errors: []*pb.IndexedError{{Index: new(uint32(1)), Error: &pb.Error{Reason: "MALFORMED"}}},
		},
	} {
		seed, err := proto.Marshal(&pb.SolveBatchResponse{QueryColumns: columns})
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		var response pb.SolveBatchResponse
		answers, err := clientside.ReadAnswers(rpc.FrameOf(message), chess.Query, 0, 2)
		if err != nil || proto.Unmarshal(message, &response) != nil || len(response.GetQueries()) > 0 {
			return
		}
		columns, failed := response.GetQueryColumns(), 0
		for i := range answers.Len() {
			outcome := answers.Message(i).GetOutcome()
			if answers.Message(i) == nil {
				outcome = pb.Outcome(answers.Plain(i).Outcome)
			}
			if outcome != columns.GetOutcomes()[i] || answers.Plain(i).Moves != max(0, columns.GetMoves()[i]) {
				t.Fatalf("%v: answer %d is %v or %v", &response, i, answers.Plain(i), answers.Message(i))
			}
			if answers.Message(i).GetError() != nil {
				failed++
			}
		}
		isSameShape := answers.Len() == len(columns.GetOutcomes()) && answers.More == response.GetMore()
		if !isSameShape || failed > len(columns.GetErrors()) {
			t.Fatalf("%v: got %d answers, %d failed", &response, answers.Len(), failed)
		}
	})
}

func FuzzRowsAgainstStock(f *testing.F) {
	route := chess.Route{{
		Start: chess.Square{Row: -1, Column: 2},
		Steps: []chess.Step{{Piece: "N", Offset: chess.Offset{Rows: 2, Columns: -1}}, {}},
		Times: 3,
	}}
	seed, err := proto.Marshal(&pb.SolveBatchResponse{Queries: []*pb.Result{
		rpc.ResultMessage("", chess.Result{Answer: chess.Reached(6, true), Route: route}),
		{Error: &pb.Error{Reason: "MALFORMED"}},
	}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, message []byte) {
		var response pb.SolveBatchResponse
		answers, err := clientside.ReadAnswers(rpc.FrameOf(message), chess.Query, 0, 2)
		if err != nil || proto.Unmarshal(message, &response) != nil {
			return
		}
		for i, want := range response.GetQueries() {
			if got := answers.Message(i); got != nil && proto.Equal(got, want) {
				continue
			}
			result := chess.Result{
				Answer: chess.Answer{Outcome: chess.Outcome(want.GetOutcome()), Moves: want.GetMoves()},
			}
			for _, leg := range want.GetRoute() {
				var steps []chess.Step
				for _, step := range leg.GetSteps() {
					offset := chess.Offset{Rows: step.GetRowDelta(), Columns: step.GetColumnDelta()}
					steps = append(steps, chess.Step{Piece: step.GetPiece(), Offset: offset})
				}
				start := chess.Square{Row: leg.GetStart().GetRow(), Column: leg.GetStart().GetColumn()}
				result.Route = append(result.Route, chess.Leg{Start: start, Steps: steps, Times: leg.GetTimes()})
			}
			got := chess.Result{Answer: answers.Plain(i), Route: answers.Route(i)}
			if answers.Message(i) != nil || !reflect.DeepEqual(got, result) {
				t.Fatalf("result %d: got %v or %v, want %v", i, got, answers.Message(i), want)
			}
		}
	})
}
