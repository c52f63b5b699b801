package server_test

import (
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/server"
)

func TestChunksGrowAnIndexThatChangesNoResult(t *testing.T) {
	board, rng := chesstest.Caves(90), chesstest.Rand()
	chunk := &pb.SolveBatchRequest{Board: &pb.Board{Rows: 90, Columns: 90, BlockedBitmap: board.Bitmap()}}
	const items, kings = 1000, 900
	for i := range items {
		start, target := chesstest.OpenSquare(rng, board), chesstest.OpenSquare(rng, board)
		query := &pb.Query{Pieces: "K", Start: square(start.Row, start.Column), Target: square(target.Row, target.Column)}
		switch i % 20 {
		case 7:
			query.Target = square(91, 1)
		case 13:
			query.Board = &pb.Board{Infinite: true}
		}
		chunk.Queries = append(chunk.Queries, query)
	}
	service, stub := host(t, server.Config{})
	first, _, err := exchange(open(t, stub), chunk)
	must(t, err)
	const chunks = 30
	for i := 1; i < chunks; i++ {
		got, _, err := exchange(open(t, stub), chunk)
		if err != nil || !proto.Equal(got, first) {
			t.Fatalf("chunk %d got other results than the first, or %v", i, err)
		}
	}
	usage := service.Usage()
	isMostlyIndexed := usage.IndexedQueries > 2*usage.SearchedQueries && usage.SearchedQueries > 0
	if usage.Indexes != 1 || usage.IndexBytes == 0 || usage.IndexBytes >= usage.CacheBytes || usage.WorkBytes != 0 ||
		usage.IndexedQueries+usage.SearchedQueries != chunks*kings || !isMostlyIndexed {
		t.Errorf("the usage is %+v", usage)
	}
}
