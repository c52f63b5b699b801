package search

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var (
	corner   = chess.Square{Row: 1, Column: 1}
	anyPiece = chesstest.UsualOrOddPiece(func(*chess.Piece) bool { return true }, "K", "N", "Q", "R4", "NN", "nZ", "gold")
)

func extendTo(t *testing.T, s *Search, target chess.Square) {
	t.Helper()
	if err := s.ExtendUntil(func(s *Search) bool { return s.Knows(target) }, budget.Unlimited(nil)); err != nil {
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
		if known != side*side {
			t.Errorf("asked for %d,%[1]d, it knows %d squares", side, known)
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

func TestSearchThatIsStoppedAnywhereBoundsAndThenMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		start := chesstest.OpenSquare(rng, board)
		want, s := chesstest.Distances(piece, board, start), New(piece, board, start)
		for !s.Complete() {
			meter := budget.NewMeter(budget.Budget{Probes: rng.Int64N(3000)}, t.Context().Err)
			if err := s.ExtendUntil((*Search).Complete, meter); err != nil && !errors.Is(err, budget.ErrOutOfProbes) {
				t.Fatal(err)
			}
			if x := chesstest.OpenSquare(rng, board); s.LowerBound(x) > want(x) || s.Knows(x) && s.Distance(x) != want(x) {
				t.Fatalf("%v: the bound is %d and the distance %d, want %d", x, s.LowerBound(x), s.Distance(x), want(x))
			}
		}
		checkWindow(t, s, board, board.Whole(), want)
	})
}

func checkWindow(t rapid.TB, s *Search, board chess.Board, window chess.Window, want func(chess.Square) chess.Distance) {
	moves := make([]int64, window.Columns)
	for x := range window.Squares() {
		if x.Column == window.Corner.Column {
			s.Row(x, moves)
		}
		wanted := int64(chess.MapBlocked)
		if board.Open(x) {
			wanted = int64(want(x)) // NoRoute becomes MapUnreachable.
		}
		if got := moves[x.Column-window.Corner.Column]; got != wanted {
			t.Fatalf("%v: got %d, want %d", x, got, wanted)
		}
	}
}

func anySquare(chess.Square) bool { return true }

func TestCoveredWindowMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		start := chesstest.OpenSquare(rng, board)
		want, s := chesstest.Distances(piece, board, start), New(piece, board, start)
		for range 3 {
			window := chess.Window{Corner: board.SquareAt(rng.IntN(board.Area()))}
			window.Rows = 1 + rng.Int64N(min(12, board.Rows()-window.Corner.Row+1))
			window.Columns = 1 + rng.Int64N(min(12, board.Columns()-window.Corner.Column+1))
			if err := s.Cover(window, anySquare, budget.Unlimited(nil)); err != nil {
				t.Fatal(err)
			}
			checkWindow(t, s, board, window, want)
		}
	})
}

func TestWindowThatAOneWayPieceCannotLeaveIsNotCutOff(t *testing.T) {
	piece := chess.Pawn.Piece()
	board, top := chesstest.Board(5000, 1), chess.Square{Row: 5000, Column: 1}
	s := New(piece, board, corner)
	if err := s.Cover(chess.Window{Corner: top, Rows: 1, Columns: 1}, anySquare, budget.Unlimited(nil)); err != nil {
		t.Fatal(err)
	}
	if got := s.Distance(top); got != 4999 {
		t.Errorf("got %d", got)
	}
}

func TestWindowWithAClosedRoomDoesNotPayForTheBoard(t *testing.T) {
	room := chess.Square{Row: 504, Column: 504}
	board := chesstest.Pictured(1000, 1000, func(row, column int) bool {
		return room.To(chess.Square{Row: int64(row) + 1, Column: int64(column) + 1}).Reach() == 2
	})
	s, meter := New(chess.King.Piece(), board, chess.Square{Row: 500, Column: 500}), budget.Unlimited(nil)
	window := chess.Window{Corner: chess.Square{Row: 492, Column: 492}, Rows: 17, Columns: 17}
	if err := s.Cover(window, anySquare, meter); err != nil {
		t.Fatal(err)
	}
	if probes := meter.Used().Probes; probes > int64(board.Area())/50 || s.Distance(room) != chess.NoRoute {
		t.Errorf("it took %d probes, and the room is %d away", probes, s.Distance(room))
	}
}

func TestTileWhoseSquaresAreFarApart(t *testing.T) {
	// One corridor winds over the board, and another leads from its end back to beside its start.
	const side = 401
	maze := chesstest.Maze(side)
	board := chesstest.Pictured(side, side+2, func(row, column int) bool {
		if column < 2 {
			return column == 1 && row < side-1
		}
		return maze.Blocks(chess.Square{Row: int64(row) + 1, Column: int64(column) - 1})
	})
	start := chess.Square{Row: 1, Column: 3}
	s, want := New(chess.King.Piece(), board, start), chesstest.Distances(chess.King.Piece(), board, start)
	extendTo(t, s, corner)
	if got := s.Distance(corner); got != want(corner) || got < 1<<16 {
		t.Errorf("got %d, want %d", got, want(corner))
	}
	checkWindow(t, s, board, board.Whole(), want)
	if s.Bytes() > Bytes(chess.King.Piece(), board) {
		t.Errorf("it holds %d bytes, and was allowed %d", s.Bytes(), Bytes(chess.King.Piece(), board))
	}
}

func TestBytesCoverWhatASearchHolds(t *testing.T) {
	for _, size := range [][2]int64{{300, 300}, {1, 90_000}, {90_000, 1}, {9, 10_000}, {30_000, 3}} {
		for _, piece := range []*chess.Piece{chess.King.Piece(), chess.Queen.Piece()} {
			board := chesstest.Board(size[0], size[1])
			s, most := New(piece, board, corner), int64(0)
			_ = s.ExtendUntil(func(s *Search) bool {
				most = max(most, s.Bytes())
				return false
			}, budget.Unlimited(nil))
			if allowed := Bytes(piece, board); most > allowed || allowed > 7*int64(board.Area()) {
				t.Errorf("on %v it held %d bytes, and was allowed %d", board, most, allowed)
			}
		}
	}
}
