package solver

import (
	"context"
	"math/rand/v2"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// checkSameRoute fails unless a solver that has been used gives q the result that a new one does.
func checkSameRoute(ctx context.Context, t fataler, used *Solver, q *chess.Question) {
	t.Helper()
	got, gotErr := used.Session(Caller{}).Solve(ctx, q, routed)
	want, wantErr := New(testShare).Session(Caller{}).Solve(ctx, q, routed)
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
		t.Fatalf("from %v to %v: got %v, %v, but a new solver gives %v, %v", q.From, q.To, got, gotErr, want, wantErr)
	}
}

func TestRouteIsTheSameAfterASearchThatStoppedWithinALevel(t *testing.T) {
	board := chesstest.Blocked(chesstest.Board(24, 24), at(4, 4), at(18, 3))
	used := New(testShare)
	checkSameRoute(t.Context(), t, used, query(chess.Rook.Piece(), board, at(18, 4), at(4, 3)))
	checkSameRoute(t.Context(), t, used, query(chess.Rook.Piece(), board, at(18, 4), at(2, 1)))
}

// scatteredBoard draws a board with blocked squares, and returns it with a source of its open squares.
// One board in eight is so large that a query on it is aimed before it gets a whole search.
func scatteredBoard(t *rapid.T, piece *chess.Piece) (board chess.Board, openSquare func() chess.Square) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	board = chesstest.Board(4+rng.Int64N(60), 4+rng.Int64N(60))
	if rng.IntN(8) == 0 {
		for search.Probes(piece, board) <= smallProbes {
			board = chesstest.Board(board.Rows()+20, board.Columns()+20)
		}
	}
	openSquare = func() chess.Square {
		for {
			if square := at(1+rng.Int64N(board.Rows()), 1+rng.Int64N(board.Columns())); board.Open(square) {
				return square
			}
		}
	}
	blocked := make([]chess.Square, 1+board.Area()/(4<<rng.IntN(6)))
	for i := range blocked {
		blocked[i] = openSquare()
	}
	board = chesstest.Blocked(board, blocked...)
	return board, openSquare
}

func TestRouteIsTheSameAfterAnyQuestions(t *testing.T) {
	// Random pieces seldom reach much of a board, so some that do are drawn as often.
	var usual []*chess.Piece
	for _, notation := range []string{"R", "Q", "R4", "NN", "fRbWsW", "BW", "nN", "walker", "gold"} {
		usual = append(usual, parse(t, notation))
	}
	pieces := rapid.OneOf(rapid.SampledFrom(usual), chesstest.MaybeLame(chesstest.Piece(3, true)))

	chesstest.Check(t, func(t *rapid.T) {
		piece := pieces.Draw(t, "piece")
		board, openSquare := scatteredBoard(t, piece)
		used, hub := New(testShare), openSquare()
		for range 12 {
			q := query(piece, board, hub, openSquare())
			if rapid.Bool().Draw(t, "to the hub") {
				q.From, q.To = q.To, q.From
			}
			var err error
			switch rapid.SampledFrom([]string{"route", "route", "route", "route", "distance", "map"}).Draw(t, "ask") {
			case "route":
				checkSameRoute(t.Context(), t, used, q)
			case "distance":
				_, err = used.Session(Caller{}).Solve(t.Context(), q, chess.Options{})
			case "map":
				_, err = mapOf(t.Context(), used.Session(Caller{}), q)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}
