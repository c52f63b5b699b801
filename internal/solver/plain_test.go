package solver

import (
	"slices"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A person can answer these in their head, though each board is far too large to search.
func TestPlainQuestionsOnHugeBoards(t *testing.T) {
	cup := []chess.Square{at(1, 0), at(0, 1), at(0, -1)}
	wall := chesstest.Blocked(chesstest.Board(1e9, 2), at(5e8, 1), at(5e8, 2))
	chicane := chesstest.Blocked(chesstest.Board(3, 1e18), at(1, 4e17), at(2, 4e17), at(2, 8e17), at(3, 8e17))
	for _, test := range []struct {
		piece         string
		board         chess.Board
		start, target chess.Square
		want          int
	}{
		{"R", chesstest.Blocked(infinite, cup...), at(0, 0), at(100, 0), 4},
		{"R", chesstest.Occupied(infinite, append(cup, at(1e18, 0))...), at(0, 0), at(1e18, 0), 4},
		{"R", chesstest.Blocked(infinite, at(1e18, 0), at(1e18-1, 1e18), at(0, 1e18)), at(1e18, 1e18), at(1e18, -1e18), 3},
		{"R", chesstest.Blocked(infinite, append(cup, at(-1, 0))...), at(100, 0), at(0, 0), -1},
		{"K", wall, at(1, 1), at(1e9, 2), -1},
		{"Q", wall, at(1, 1), at(1e9, 2), -1},
		{"fRbWsW", chesstest.Blocked(chesstest.Board(1e9, 2), at(500, 1)), at(1e6, 1), at(1, 1), 1e6 + 1},
		{"D", wall, at(1, 1), at(1e9-1, 1), 5e8 - 1},
		{"B", chesstest.Blocked(chesstest.Board(1e6, 8), at(5e5, 4)), at(1, 1), at(1e6, 8), 142859},
		{"W", chicane, at(1, 1), at(3, 1e18), 1e18 + 5},
		{"walker", chicane, at(1, 1), at(3, 1e18), 1e18 - 1},
		{"Q", chicane, at(1, 1), at(3, 1e18), 5},
	} {
		answer, _ := solveWithRoute(t, query(parse(t, test.piece), test.board, test.start, test.target))
		if distance(answer) != test.want {
			t.Errorf("%s on %v to %v: got %v, want %d", test.piece, test.board, test.target, answer, test.want)
		}
	}
}

func TestRookAmongAThousandBlockedSquares(t *testing.T) {
	chesstest.SkipIfShort(t)
	rng, blocked := chesstest.Rand(), []chess.Square{at(1, 0), at(0, 1), at(0, -1)}
	for len(blocked) < 1000 {
		blocked = append(blocked, at(chesstest.Between[int64](rng, -1e18, 1e18), chesstest.Between[int64](rng, -1e18, 1e18)))
	}
	q := query(chess.Rook.Piece(), chesstest.Blocked(infinite, blocked...), at(0, 0), at(100, 0))
	if answer, _ := solveWithRoute(t, q); answer.Moves != 4 {
		t.Errorf("got %v", answer)
	}
	moves, err := mapOf(t.Context(), shared.Session(Caller{}), q)
	if err != nil || moves[100*256] != 4 || slices.Max(moves) != 4 {
		t.Errorf("the map gives %v", err)
	}
}

func TestStripWithAThousandBlockedSquares(t *testing.T) {
	chesstest.SkipIfShort(t)
	var blocked []chess.Square
	for i := range int64(1000) {
		blocked = append(blocked, at((i+1)*1e14, 1+i%2))
	}
	board := chesstest.Blocked(chesstest.Board(1e18, 2), blocked...)
	for piece, want := range map[string]int64{"K": 1e18 - 1, "W": 1e18 - 1 + 1000, "Q": 1501} {
		if answer, _ := solveWithRoute(t, query(parse(t, piece), board, at(1, 1), at(1e18, 1))); answer.Moves != want {
			t.Errorf("%s: got %v, want %d", piece, answer, want)
		}
	}
}

func TestAGameIsLimitedByItsWork(t *testing.T) {
	phoenix := parse(t, "phoenix")
	for _, test := range []struct {
		game *chess.Question
		want chess.Answer
	}{
		{game(phoenix, chesstest.Board(543, 8), at(360, 4), at(469, 8)), chess.Answer{Outcome: chess.Win, Moves: 38}},
		{game(phoenix, chesstest.Board(1e18, 8), at(1e17+360, 4), at(1e17+469, 8)), chess.Answer{Outcome: chess.Win, Moves: 38}},
		{game(parse(t, "sW"), chesstest.Board(1e18, 1e18), at(1, 1), at(12, 10)), chess.Answer{Outcome: chess.Win, Moves: 11}},
		{game(parse(t, "sW"), chesstest.Board(1e6, 1e18), at(1, 1), at(9, 1e17)), chess.Answer{Outcome: chess.Loss, Moves: 1e6 - 2}},
	} {
		if got, _ := solveWithRoute(t, test.game); got != test.want {
			t.Errorf("%+v: got %v, want %v", test.game, got, test.want)
		}
	}
}

// A piece that rides across the board repeats within a few ranks, so its copy may be far shorter than it is wide.
func TestAGameOnAStripThatIsThousandsWide(t *testing.T) {
	for _, rows := range []int64{2000, 20_000} {
		wide := game(parse(t, "fRbWsW"), chesstest.Board(rows, 1e12), at(700, 5e8), at(738, 5e8+39))
		if got, _ := solveWithRoute(t, wide); got != (chess.Answer{Outcome: chess.Win, Moves: 40}) {
			t.Errorf("%d rows: got %v", rows, got)
		}
	}
}
