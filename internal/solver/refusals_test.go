package solver

import (
	"errors"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// These are the words by which a refusal gives its reason.
const (
	byProbes   = "_probes"
	byMemory   = "MiB"
	byNoMethod = "no method"
	byNoTable  = "no table"
)

// checkReason fails unless err is a refusal that gives the wanted reason, and no other.
func checkReason(t *testing.T, err error, want string) {
	t.Helper()
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if !isRefusal {
		t.Fatalf("got %v, want a refusal", err)
	}
	for _, reason := range []string{byProbes, byMemory, byNoMethod, byNoTable, "whole infinite"} {
		if strings.Contains(refusal.Message, reason) != (reason == want) {
			t.Fatalf("got %q, want only the reason %q", refusal.Message, want)
		}
	}
}

// oneWayRider returns a piece that rides in the given number of directions, none of them opposite to another.
func oneWayRider(directions int64) *chess.Piece {
	var moves []chess.Move
	for i := range directions {
		moves = append(moves, chess.Move{Leap: chess.Offset{Rows: 1 + i/16, Columns: i % 16}, Range: chess.Unlimited})
	}
	return chess.NewPiece(moves)
}

func TestRefusalGivesItsTrueReason(t *testing.T) {
	chesstest.SkipIfShort(t)
	const middle = 1_000_000
	start, target := at(middle, middle), at(middle+100, middle+100)
	cup := []chess.Square{at(middle+1, middle+1), at(middle-1, middle+1), at(middle+1, middle-1)}
	bishopInCup := func(board chess.Board) *chess.Question {
		return query(chess.Bishop.Piece(), chesstest.Blocked(board, cup...), start, target)
	}
	huge := chesstest.Board(1e9, 1e9)
	for _, test := range []struct {
		name string
		q    *chess.Question
		want string
	}{
		{"a bishop on the infinite board", bishopInCup(infinite), byNoMethod},
		{"a bishop on a huge board", bishopInCup(huge), byNoMethod},
		{"a game of a rider", game(parse(t, "sDfR"), chesstest.Board(1e9, 9), at(1, 1), at(2, 8)), byMemory},
		{"a long game", game(parse(t, "sW"), chesstest.Board(1e9, 9), at(1, 1), at(1e7, 8)), byMemory},
		{"a piece with a large table", query(parse(t, "(99,98)99"), infinite, at(0, 0), at(1, 0)), byMemory},
		{"a piece with many rides", query(oneWayRider(256), infinite, at(0, 0), at(1, 0)), byNoMethod},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := try(test.q, chess.Options{})
			checkReason(t, err, test.want)
		})
	}

	t.Run("a query without a table", func(t *testing.T) {
		checkReason(t, refusalOf(bishopInCup(huge), errNoTable), byNoTable)
	})
	t.Run("a bishop's map", func(t *testing.T) {
		window := chess.Window{Corner: target, Rows: 2, Columns: 2}
		err := shared.Session(Caller{}).Map(t.Context(), bishopInCup(infinite), window, func([]int64) {})
		checkReason(t, err, byNoMethod)
	})
	t.Run("a map of many leaps", func(t *testing.T) {
		piece := parse(t, "KNADCZGH(4,0)(4,1)(4,2)(4,3)(4,4)")
		q := query(piece, chesstest.Blocked(infinite, at(1, 1)), at(0, 0), at(0, 0))
		err := shared.Session(Caller{}).Map(t.Context(), q, chess.Window{Rows: 2000, Columns: 2000}, func([]int64) {})
		checkReason(t, err, byProbes)
	})
}
