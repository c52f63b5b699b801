package serverside_test

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
)

func TestRowsHaveTheResultsOfUnaryCalls(t *testing.T) {
	id := strings.Repeat("long enough for a two-byte length ", 9)
	steps := slices.Repeat([]chess.Step{{Piece: "N", Offset: chess.Offset{Rows: -2, Columns: 1}}, {}}, 2000)
	var chunk serverside.Chunk
	query := &pb.Query{Id: id, Pieces: "N", Start: square(0, 0), Target: square(0, 0)}
	if err := chunk.Decode(marshal(t, &pb.SolveBatchRequest{Queries: []*pb.Query{query}}), 1); err != nil {
		t.Fatal(err)
	}
	section, items := chunk.Sections()[chess.Query], make([]serverside.Item, 1)
	section.Read(0, items)

	for _, result := range []chess.Result{
		{Answer: chess.Answer{Outcome: chess.Stalemate}},
		{Answer: chess.Answer{Outcome: chess.Unreachable}},
		{Answer: chess.Reached(1e18, true), Route: chess.Route{{Start: chess.Square{Row: -1e18}, Times: 1e18, Steps: steps}}},
	} {
		var reply serverside.Reply
		items[0].Result = result
		reply.Add(section, 0, items)
		var got pb.SolveBatchResponse
		err := proto.Unmarshal(reply.Take(serverside.Envelope{}).Bytes(), &got)
		if err != nil || !proto.Equal(got.GetQueries()[0], rpc.ResultMessage(id, result)) {
			t.Errorf("%v does not come back the same: %v", result.Answer, err)
		}
	}
}
