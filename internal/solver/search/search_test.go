package search

import (
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var corner = chess.Square{Row: 1, Column: 1}

func extendTo(t *testing.T, s *Search, target chess.Square) {
	t.Helper()
	if err := s.ExtendUntil(func(s *Search) bool { return s.Knows(target) }, t.Context().Err); err != nil {
		t.Fatal(err)
	}
}

func TestSearchGoesOnlyAsFarAsItIsAsked(t *testing.T) {
	board := chesstest.Board(100, 100)
	s := New(chess.King.Piece(), board, corner)
	for _, side := range []int64{3, 20, 60} {
		extendTo(t, s, chess.Square{Row: side, Column: side})
		var known int64
		for square := range board.Whole().Squares() {
			if s.Knows(square) {
				known++
			}
		}
		// It finishes a stretch between checks, and knows the squares one move beyond that.
		if most := side*side + 2*squaresBetweenChecks; known < side*side || known > most {
			t.Errorf("asked for %d,%[1]d, it knows %d squares, want from %d to %d", side, known, side*side, most)
		}
	}
}

func TestASquareBlockedTwiceCountsOnce(t *testing.T) {
	last := chess.Square{Row: 1, Column: 8}
	board, err := chesstest.Board(1, 8).Block([]chess.Square{last, last}, []byte{1 << 7})
	if err != nil {
		t.Fatal(err)
	}
	s := New(chess.King.Piece(), board, corner)
	target := chess.Square{Row: 1, Column: 7}
	extendTo(t, s, target)
	if moves := s.Distance(target); moves != 6 {
		t.Errorf("got %d, want 6", moves)
	}
}
