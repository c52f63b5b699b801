package chess_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

func TestEachLimitAllowsItsValueAndNoMore(t *testing.T) {
	corner := chess.Square{Row: 1, Column: 1}
	check := func(from, to chess.Square) *fault.Error {
		setup := chess.Setup{Kind: chess.Query, Piece: chess.King.Piece(), From: from, To: to}
		_, err := setup.Check()
		return err
	}
	for _, test := range []struct {
		name   string
		limit  int64
		reason fault.Reason
		try    func(n int64) *fault.Error
	}{
		{"a start's row", chess.MaxCoordinate, fault.OutOfRange, func(n int64) *fault.Error {
			return check(chess.Square{Row: n}, corner)
		}},
		{"a target's negative column", chess.MaxCoordinate, fault.OutOfRange, func(n int64) *fault.Error {
			return check(corner, chess.Square{Column: -n})
		}},
		{"a board's side", chess.MaxCoordinate, fault.InvalidBoard, func(n int64) *fault.Error {
			_, err := chess.NewBoard(1, n)
			return err
		}},
		{"a blocked square's row", chess.MaxCoordinate, fault.OutOfRange, func(n int64) *fault.Error {
			_, err := chess.Board{}.Block([]chess.Square{{Row: n}}, nil)
			return err
		}},
		{"a window's area", chess.MaxSearchSquares, fault.LimitExceeded, func(n int64) *fault.Error {
			return chess.Board{}.CheckWindow(chess.Window{Rows: 1, Columns: n})
		}},
		{"a route's steps", chess.MaxRouteSteps, fault.RouteTooLong, func(n int64) *fault.Error {
			runs := slices.Repeat([]chess.Run{chess.Repeat(1, chess.Offset{Rows: 1})}, int(n))
			_, err := chess.NewRoute(chess.King.Piece(), corner, runs)
			return err
		}},
		{"a set's letters", chess.MaxPieceBytes, fault.InvalidPieces, func(n int64) *fault.Error {
			_, err := chess.ParseSet(strings.Repeat("N", int(n)))
			return err
		}},
	} {
		if err := test.try(test.limit); err != nil {
			t.Errorf("%s, at the limit: %v", test.name, err)
		}
		if err := test.try(test.limit + 1); err == nil || err.Reason != test.reason {
			t.Errorf("%s, past the limit: got %v, want %s", test.name, err, test.reason)
		}
	}
}
