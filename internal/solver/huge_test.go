package solver

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func setsAndNamedLeapers(t fataler) (sets, leapers []*chess.Piece) {
	for set := chess.Set(1); set < chess.SetCount; set++ {
		sets = append(sets, set.Piece())
	}
	for _, name := range betza.Names {
		if piece := parse(t, name.Name); !piece.Rides() {
			leapers = append(leapers, piece)
		}
	}
	return sets, leapers
}

// checkNeighbours checks q's route, and that one more move adds at most one.
func checkNeighbours(t fataler, q *chess.Question) {
	answer, _ := solveWithRoute(t, q)
	for _, m := range q.Piece.Moves() {
		if next := q.To.Plus(m.Leap); q.Board.CheckSquare("", next) == nil {
			atMost(t, query(q.Piece, q.Board, q.From, next), answer, 1)
		}
	}
}

func TestHugeEmptyBoards(t *testing.T) {
	sets, leapers := setsAndNamedLeapers(t)
	chesstest.Check(t, func(t *rapid.T) {
		board := hugeBoard(t, 1, 1)
		if rapid.Bool().Draw(t, "a few moves wide") {
			board = chesstest.Board(board.Rows(), rapid.Int64Range(7, 45).Draw(t, "columns"))
		}
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(slices.Concat(sets, leapers, leapers)), 10, 10).Draw(t, "pieces") {
			checkNeighbours(t, query(piece, board, chesstest.SquareIn(board).Draw(t, "start"), chesstest.SquareIn(board).Draw(t, "target")))
		}
	})
}

func TestOrthodoxGamesOnHugeBoards(t *testing.T) {
	sets, _ := setsAndNamedLeapers(t)
	chesstest.Check(t, func(t *rapid.T) {
		board := hugeBoard(t, 3, 2)
		pawn, pursuer := chesstest.SquareIn(board).Draw(t, "pawn"), chesstest.SquareIn(board).Draw(t, "pursuer")
		if pawn == pursuer || pawn.To(pursuer) == (chess.Offset{Rows: 1}) {
			t.Skip("the game is over before it starts")
		}
		for _, piece := range sets {
			answer, _ := solveWithRoute(t, game(piece, board, pawn, pursuer))
			// No first move may lead to a sooner win.
			move := rapid.SampledFrom(piece.Moves()).Draw(t, "move")
			next, pawnNext := pursuer.Plus(move.Leap), at(pawn.Row+1, pawn.Column)
			if !board.Contains(next) || pawnNext.Row >= board.Rows() || next == pawnNext {
				continue
			}
			if later := solve(t, game(piece, board, pawnNext, next)); later.Outcome == chess.Win && (answer.Outcome != chess.Win || answer.Moves > later.Moves+1) {
				t.Fatalf("%v: %v, but after %v it is %v", piece.Set(), answer, move.Leap, later)
			}
		}
	})
}

// wall returns the squares of a row that are within the given distance of column 0.
func wall(row, columns int64) []chess.Square {
	return slices.Collect(chess.Window{Corner: at(row, -columns), Rows: 1, Columns: 2*columns + 1}.Squares())
}

func TestLeapersAmongAThousandBlockedSquares(t *testing.T) {
	chesstest.SkipIfShort(t)
	_, leapers := setsAndNamedLeapers(t)
	rng := chesstest.Rand()
	for _, piece := range leapers {
		m, start := piece.Reach(), at(0, 0)
		target := start.Plus(piece.Leaps()[0].Times(1e17)).Plus(piece.Leaps()[len(piece.Leaps())/4].Times(3e16))
		layouts := map[string][]chess.Square{}
		for i := range int64(1000) {
			near := chess.Offset{Rows: rng.Int64N(33) - 16, Columns: rng.Int64N(33) - 16}
			layouts["clumps"] = append(layouts["clumps"], []chess.Square{start, target}[i%2].Plus(near))
			layouts["in line"] = append(layouts["in line"], target.Plus(piece.Leaps()[0].Times(-(i+1)*1e14)))
		}
		for row := int64(1); row <= m && m <= 2; row++ {
			layouts["walls"] = slices.Concat(layouts["walls"], wall(row, 249/m), wall(12e16-row, 249/m))
		}
		for name, blocked := range layouts {
			q := query(piece, infinite, start, target)
			if name == "walls" {
				q.To = at(12e16, 0)
			}
			q.Board = chesstest.Blocked(infinite, slices.DeleteFunc(blocked, func(x chess.Square) bool { return x == q.From || x == q.To })...)
			if name == "clumps" {
				checkNeighbours(t, q)
			} else {
				solveWithRoute(t, q)
			}
		}
	}
}

func TestAnswersOnBoardsTooLargeToSearch(t *testing.T) {
	huge := chesstest.Board(1e18, 1e18)
	for _, test := range []struct {
		piece         string
		board         chess.Board
		start, target chess.Square
		want          int
	}{
		{"K", chesstest.Board(3000, 3000), at(1, 1), at(2, 2), 1},
		{"R", chesstest.Board(1e9, 1000), at(1, 4), at(1e9, 8), 2},
		{"fR", huge, at(1, 4), at(1e18, 4), 1},
		{"fR", huge, at(9, 4), at(1, 4), -1},
		{"NN", chesstest.Board(1e18, 3), at(1, 1), at(4e17+1, 1), 1e17},
		{"K", chesstest.Blocked(huge, at(2, 2)), at(1, 1), at(1e18, 1e18), 1e18},
		{"N", chesstest.Blocked(huge, at(2, 3), at(3, 2)), at(1, 1), at(1e18, 1e18), -1},
		{"W", chesstest.Blocked(huge, at(5, 1)), at(1, 1), at(1e18, 1), 1e18 + 1},
		{"N", chesstest.Blocked(huge, at(5e11+1, 1)), at(1, 1), at(1e18-3, 1), 5e17 - 2},
		{"N", chesstest.Blocked(huge, at(3, 2)), at(1, 1), at(1e18-3, 1), 5e17},
		{"N", chesstest.Blocked(huge, at(3, 1e18-1)), at(1, 1e18), at(1e18-3, 1e18), 5e17},
		{"B", chesstest.Blocked(chesstest.Board(1e9, 1000), at(2, 501)), at(1, 500), at(999999500, 501), 1001002},
		{"R", chesstest.Blocked(infinite, at(0, 5e17)), at(0, 0), at(0, 1e18), 3},
		{"Q", chesstest.Blocked(infinite, at(0, 1)), at(0, 0), at(0, 1e18), 2},
		{"B", chesstest.Blocked(infinite, at(1, 1)), at(0, 0), at(1e18, 1e18), 3},
		{"sW", chesstest.Blocked(infinite, at(0, 77)), at(0, 0), at(0, 1e18), -1},
		{"P", chesstest.Blocked(infinite, at(1e17, 0)), at(0, 0), at(1e18, 0), -1},
		{"(99,98)99W", chesstest.Blocked(infinite, at(0, 1)), at(0, 0), at(1, 1), 2}, // it has no table
	} {
		if answer, _ := solveWithRoute(t, query(parse(t, test.piece), test.board, test.start, test.target)); distance(answer) != test.want {
			t.Errorf("%s on %v to %v: got %v, want %d", test.piece, test.board, test.target, answer, test.want)
		}
	}
}

func TestWhatCannotBeProvedIsRefusedByName(t *testing.T) {
	chesstest.SkipIfShort(t)
	// The bishop must go round the cup, which takes four moves, and every ride on the way is endless.
	cup := chesstest.Blocked(infinite, at(9, 9), at(11, 9), at(9, 11))
	for limit, q := range map[string]*chess.Question{
		"max_search_squares": query(chess.Bishop.Piece(), cup, at(0, 0), at(10, 10)),
		"max_pursuit_side":   game(parse(t, "sDfR"), chesstest.Board(1e9, 9), at(1, 1), at(2, 8)),
	} {
		_, err := try(q, chess.Options{})
		if failure, ok := errors.AsType[*fault.Error](err); !ok || failure.Reason != fault.LimitExceeded || !strings.Contains(failure.Message, limit) {
			t.Errorf("got %v, want a refusal that names %s", err, limit)
		}
	}
}

func TestMapsOfHugeBoardsAgreeWithQueries(t *testing.T) {
	huge, far := chesstest.Board(1e18, 1e18), at(1e18-39, 1e18-39)
	for notation, board := range map[string]chess.Board{
		"Z": huge, "BP": huge, "K": chesstest.Blocked(huge, at(2, 2), far.Plus(chess.Offset{Rows: 3})),
		"N": chesstest.Blocked(infinite, at(2, 3), far), "Q": chesstest.Blocked(infinite, at(2, 2), far),
	} {
		for _, corner := range []chess.Square{at(1, 1), far} {
			window, q := chess.Window{Corner: corner, Rows: 40, Columns: 40}, query(parse(t, notation), board, at(1, 1), at(1, 1))
			var got, want []int64
			if err := shared.Session(Caller{}).Map(t.Context(), q, window, func(more []int64) { got = append(got, more...) }); err != nil {
				t.Fatalf("%s: %v", notation, err)
			}
			for q.To = range window.Squares() {
				if board.Blocks(q.To) {
					want = append(want, chess.MapBlocked)
				} else {
					want = append(want, int64(distance(solve(t, q))))
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s at %v: got %v, want %v", notation, corner, got, want)
			}
		}
	}
}
