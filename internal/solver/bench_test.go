package solver

import (
	"context"
	"slices"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/count"
	"github.com/knightly/knightly/internal/solver/knight"
	"github.com/knightly/knightly/internal/solver/lattice"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
)

// sampleSize is more questions than a branch predictor can learn.
const sampleSize = 1 << 16

func sample(draw func(within func(low, high int64) int64) *chess.Question) []chess.Question {
	rng := chesstest.Rand()
	questions := make([]chess.Question, sampleSize)
	for i := range questions {
		questions[i] = *draw(func(low, high int64) int64 { return low + rng.Int64N(high-low+1) })
	}
	return questions
}

// queries draws squares within size, for piece or else for mixed sets.
func queries(size int64, piece *chess.Piece) []chess.Question {
	return sample(func(within func(low, high int64) int64) *chess.Question {
		q := query(piece, infinite, at(within(-size, size), within(-size, size)), at(within(-size, size), within(-size, size)))
		if piece == nil {
			q.Piece = chess.Set(within(1, 63)).Piece()
		}
		return q
	})
}

// games are uniform over the board, which gives about the same mix of outcomes at any size.
func games(side int64) []chess.Question {
	return sample(func(within func(low, high int64) int64) *chess.Question {
		return game(plainKnight, chesstest.Board(side, side), at(within(1, side), within(1, side)), at(within(1, side), within(1, side)))
	})
}

func solveAll(b *testing.B, s *Solver, questions []chess.Question) {
	session, ctx := s.Session(Caller{}), context.Background()
	var result chess.Result
	for i := range questions {
		if session.SolveQuickly(&questions[i], chess.Options{}, &result) == nil {
			continue
		}
		if _, err := session.Solve(ctx, &questions[i], chess.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func solving(b *testing.B, questions []chess.Question) func() {
	return func() { solveAll(b, shared, questions) }
}

func BenchmarkHugeAgainstContestSize(b *testing.B) {
	b.Run("superpiece", func(b *testing.B) {
		measure.Ratio(b, sampleSize, solving(b, queries(1e18, nil)), solving(b, queries(1e8, nil)))
	})
	b.Run("pursuit", func(b *testing.B) {
		measure.Ratio(b, sampleSize, solving(b, games(1e18)), solving(b, games(99)))
	})
}

var sink int64

func compile(b *testing.B, name string) *lattice.Table {
	table, err := lattice.Compile(parse(b, name), budget.NewMeter(PieceBudget, b.Context().Err))
	if err != nil {
		b.Fatal(err)
	}
	return table
}

func farOffsets() []chess.Offset {
	var offsets []chess.Offset
	for _, q := range queries(1e18, plainKnight) {
		offsets = append(offsets, q.From.To(q.To))
	}
	return offsets
}

func lookUp(table *lattice.Table, offsets []chess.Offset) {
	for _, d := range offsets {
		sink += int64(table.Distance(d))
	}
}

func BenchmarkLeaperAgainstKnight(b *testing.B) {
	offsets := farOffsets()
	for _, name := range []string{"camel", "zebra", "(8,7)"} {
		b.Run(name+"/solve", func(b *testing.B) {
			measure.Ratio(b, sampleSize, solving(b, queries(1e18, parse(b, name))), solving(b, queries(1e18, plainKnight)))
		})
		b.Run(name+"/bare", func(b *testing.B) {
			table := compile(b, name)
			measure.Ratio(b, sampleSize, func() { lookUp(table, offsets) }, func() {
				for _, d := range offsets {
					sink += knight.Distance(d)
				}
			})
		})
	}
}

// The piece measured is whichever named one compiles slowest.
func BenchmarkCompileAgainst100kQueries(b *testing.B) {
	slowest := measure.Slowest(betza.Names, func(name betza.Name) { compile(b, name.Name) })
	zebra, offsets := compile(b, "zebra"), farOffsets()
	b.Run(slowest.Name, func(b *testing.B) {
		measure.Ratio(b, 1, func() { compile(b, slowest.Name) }, func() {
			lookUp(zebra, offsets)
			lookUp(zebra, offsets[:100_000-sampleSize])
		})
	})
}

// obstructed returns a square board with one square in fifty blocked, which makes even the knight search.
func obstructed(side int64) chess.Board {
	rng := chesstest.Rand()
	blocked := make([]chess.Square, side*side/50)
	for i := range blocked {
		blocked[i] = at(2+rng.Int64N(side-1), 1+rng.Int64N(side))
	}
	board, _ := chesstest.Board(side, side).Block(blocked, nil)
	return board
}

func mapping(b *testing.B, piece *chess.Piece, board chess.Board) func() {
	return func() {
		session := New(testShare).Session(Caller{})
		if err := session.Map(b.Context(), query(piece, board, at(1, 1), at(1, 1)), board.Whole(), func([]int64) {}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTenTimesTheArea(b *testing.B) {
	for name, set := range map[string]chess.Set{"knight": chess.Knight, "queen": chess.Queen} {
		b.Run(name, func(b *testing.B) {
			large, small := mapping(b, set.Piece(), obstructed(2000)), mapping(b, set.Piece(), obstructed(632))
			measure.Ratio(b, 1, large, small)
			b.ReportMetric(measure.Allocated(large)/measure.Allocated(small), "x-memory")
		})
	}
}

func Benchmark10kQueriesAgainstOneMap(b *testing.B) {
	board := obstructed(1000)
	questions := sample(func(within func(low, high int64) int64) *chess.Question {
		return query(plainKnight, board, at(1, 1), at(within(1, 1000), within(1, 1000)))
	})[:10_000]
	measure.Ratio(b, 1, func() { solveAll(b, New(testShare), questions) }, mapping(b, plainKnight, board))
}

func BenchmarkHugeBoardAgainstInfinite(b *testing.B) {
	for name, board := range map[string]chess.Board{"square": chesstest.Board(1e18, 1e18), "long": chesstest.Board(1e9, 1000)} {
		onBoard := sample(func(within func(low, high int64) int64) *chess.Question {
			square := func() chess.Square { return at(within(1, board.Rows()), within(1, board.Columns())) }
			return query(chess.Set(within(1, 63)).Piece(), board, square(), square())
		})
		b.Run(name, func(b *testing.B) { measure.Ratio(b, sampleSize, solving(b, onBoard), solving(b, queries(1e18, nil))) })
	}
}

// pairsOn draws queries between open squares.
func pairsOn(piece *chess.Piece, board chess.Board, count int) []chess.Question {
	return sample(func(within func(low, high int64) int64) *chess.Question {
		for {
			square := func() chess.Square { return at(within(1, board.Rows()), within(1, board.Columns())) }
			if q := query(piece, board, square(), square()); board.Open(q.From) && board.Open(q.To) {
				return q
			}
		}
	})[:count]
}

func searchedBoards() map[string]chess.Board {
	return map[string]chess.Board{"open": obstructed(1000), "maze": chesstest.Maze(1000)}
}

func BenchmarkOneTargetAgainstOneStart(b *testing.B) {
	for name, board := range searchedBoards() {
		fromOne := pairsOn(chess.King.Piece(), board, 1000)
		toOne := slices.Clone(fromOne)
		for i := range fromOne {
			fromOne[i].From = fromOne[0].From
			toOne[i].From, toOne[i].To = fromOne[i].To, fromOne[i].From
		}
		b.Run(name, func(b *testing.B) {
			measure.Ratio(b, len(toOne), func() { solveAll(b, New(testShare), toOne) }, func() { solveAll(b, New(testShare), fromOne) })
		})
	}
}

func BenchmarkCountsAtTenTimesTheSize(b *testing.B) {
	corners := func(piece string, side int64) *chess.Question {
		return query(parse(b, piece), chesstest.Board(side, side), at(1, 1), at(side, side))
	}
	far := func(piece string, rows int64) *chess.Question {
		return query(parse(b, piece), infinite, at(0, 0), at(rows, 1))
	}
	for _, test := range []struct {
		name         string
		large, small *chess.Question
		modulus      uint64
	}{
		{"area/knight", corners("N", 2000), corners("N", 632), count.Exactly},
		{"area/knight-modulo", corners("N", 2000), corners("N", 632), 1e18},
		{"area/R9D5-modulo", corners("R9D5", 2002), corners("R9D5", 632), 1e18},
		{"distance/knight", far("N", 1_999_999), far("N", 199_999), count.Exactly},
		{"distance/knight-modulo", far("N", 1_999_999), far("N", 199_999), 1e18},
		{"distance/king", far("K", 10_000), far("K", 1000), count.Exactly},
		{"distance/king-modulo-prime", far("K", 1e6), far("K", 1e5), 1e9 + 7},
	} {
		b.Run(test.name, func(b *testing.B) {
			measure.Ratio(b, 1, func() { countOf(b, test.large, test.modulus) }, func() { countOf(b, test.small, test.modulus) })
		})
	}
}
