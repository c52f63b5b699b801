package solver

import (
	"context"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/count"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var someModulus = rapid.SampledFrom([]uint64{2, 6, 97, 1 << 32, 1e9 + 7, 1e18 - 11, 1e18})

func countOf(t fataler, q *chess.Question, modulus uint64) Count {
	t.Helper()
	counted, err := shared.Session(Caller{}).Count(context.Background(), q, modulus)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	return counted
}

func modulo(x *big.Int, modulus uint64) string {
	return new(big.Int).Mod(x, new(big.Int).SetUint64(modulus)).String()
}

// matchCount holds a count, exact and modular, against the oracle's on a bounded board that stands for q's.
func matchCount(t *rapid.T, q *chess.Question, literal chess.Board) {
	want := chesstest.Literal(literal).Routes(chesstest.Moves(q.Piece), chesstest.Square(q.From), chesstest.Square(q.To))
	if got := countOf(t, q, count.Exactly); got.Routes != want.String() || got.Answer != solve(t, q) {
		t.Fatalf("%+v: got %v, want %v routes", q, got, want)
	}
	modulus := someModulus.Draw(t, "modulus")
	if got := countOf(t, q, modulus); got.Routes != modulo(want, modulus) {
		t.Fatalf("%+v: got %v, want %v modulo %d", q, got, want, modulus)
	}
}

func TestCountsOnABoardMatchTheOracle(t *testing.T) {
	overlapping := rapid.SampledFrom([]string{"RDD", "KR", "R3DD", "W5D2H", "RnDH", "RDDHH(4,0)0(6,0)0", "BAAG2nA", "QNNfW", "D3H2"})
	chesstest.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(anyPiece, rapid.Map(overlapping, chesstest.Named)).Draw(t, "piece")
		board, _, draw := crowdedBoard(t)
		for range 3 {
			ends := draw(2)
			matchCount(t, query(piece, board, ends[0], ends[1]), board)
		}
	})
}

func TestCountsOfManyWordsMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Named(rapid.SampledFrom([]string{"K", "Q2", "W3D2F"}).Draw(t, "piece"))
		board := chesstest.Board(rapid.Int64Range(60, 500).Draw(t, "rows"), 4)
		matchCount(t, query(piece, board, at(1, 1), at(board.Rows(), 2)), board)
	})
}

// The counts on a wide board, which the oracle has vouched for, stand for those on the infinite one.
func TestLeapersCountsOnTheInfiniteBoardMatchThoseOnABoard(t *testing.T) {
	isSlowLeaper := func(p *chess.Piece) bool { return p.Reach() <= 4 }
	pieces := chesstest.UsualOrOddPiece(isSlowLeaper, "K", "N", "W", "camel", "zebra", "WA", "gold", "P", "sW", "WDfH", "R3", "squirrel")
	chesstest.Check(t, func(t *rapid.T) {
		piece, rng := pieces.Draw(t, "piece"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		start, target := at(200, 200), at(200, 200)
		for range 3 {
			target = target.Plus(chesstest.OneOf(rng, piece.Leaps()...).Times(chesstest.Between[int64](rng, 0, 12)))
		}
		want := countOf(t, query(piece, chesstest.Board(400, 400), start, target), count.Exactly)
		q := query(piece, infinite, start, target)
		if got := countOf(t, q, count.Exactly); got != want {
			t.Fatalf("%+v: got %v, want %v", q, got, want)
		}
		exact, _ := new(big.Int).SetString(want.Routes, 10)
		if modulus := someModulus.Draw(t, "modulus"); countOf(t, q, modulus).Routes != modulo(exact, modulus) {
			t.Fatalf("%+v: modulo %d it is not %v", q, modulus, exact)
		}
	})
}

func TestCountsAmongBlockedSquaresOfTheInfiniteBoardMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Named(rapid.SampledFrom([]string{"K", "N", "walker", "nN", "R2"}).Draw(t, "piece"))
		infinite, bounded, _, men := nearTheMiddle(t)
		matchCount(t, query(piece, infinite, rapid.SampledFrom(men).Draw(t, "start"), rapid.SampledFrom(men).Draw(t, "target")), bounded)
	})
}

func TestKnownCounts(t *testing.T) {
	chesstest.SkipIfShort(t)
	chessboard, huge := chesstest.Board(8, 8), chesstest.Board(1e9, 1e9)
	for _, test := range []struct {
		piece         string
		board         chess.Board
		start, target chess.Square
		modulus       uint64
		want          string
	}{
		{"N", chessboard, at(1, 1), at(8, 8), count.Exactly, "108"},
		{"K", chessboard, at(1, 5), at(8, 5), count.Exactly, "393"},
		{"frNrfN", infinite, at(0, 0), at(999999, 999999), 1e9 + 7, "151840682"},
		{"R", infinite, at(7, 7), at(7, 7), count.Exactly, "1"},
		{"camel", infinite, at(0, 0), at(0, 1), count.Exactly, "0"},
		{"K", infinite, at(0, 0), at(1e18, 1e18-1), count.Exactly, "1000000000000000000"},
		{"W", infinite, at(-1e18, 0), at(1e18, 1), count.Exactly, "2000000000000000001"},
		{"K", huge, at(1, 5), at(8, 5), count.Exactly, "393"},
		{"K", huge, at(1, 1), at(8, 1), count.Exactly, "127"},
		{"K", huge, at(1e9, 1e9), at(1e9-7, 1e9), count.Exactly, "127"},
		{"Q99", infinite, at(0, 0), at(300, 100), count.Exactly, "14112"},
		{"W", huge, at(5e8, 5e8), at(5e8+1e6, 5e8+1), count.Exactly, "1000001"},
	} {
		if got := countOf(t, query(parse(t, test.piece), test.board, test.start, test.target), test.modulus); got.Routes != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

// Each modulus takes another way to the count than the exact one does.
func TestLongCountsAgreeWithTheirResidues(t *testing.T) {
	for _, test := range []struct {
		piece  string
		target chess.Square
		digits int
	}{{"N", at(2e6, 2), 301_027}, {"N", at(200_000, 1), 30_111}, {"K", at(10_000, 0), 4769}} {
		q := query(parse(t, test.piece), infinite, at(0, 0), test.target)
		routes := countOf(t, q, count.Exactly).Routes
		if len(routes) != test.digits {
			t.Errorf("%s: got %d digits, want %d", test.piece, len(routes), test.digits)
		}
		for _, modulus := range []uint64{1e18 - 11, 1e9 + 7, 999_999_999_999} {
			var want big.Int
			for _, digit := range routes {
				want.Mul(&want, big.NewInt(10)).Add(&want, big.NewInt(int64(digit-'0'))).Mod(&want, new(big.Int).SetUint64(modulus))
			}
			if got := countOf(t, q, modulus).Routes; got != want.String() {
				t.Errorf("%s modulo %d: got %s, want %v", test.piece, modulus, got, &want)
			}
		}
	}
}

func TestCountsThatAreTooLongAreRefusedAtOnce(t *testing.T) {
	chesstest.SkipIfShort(t)
	corridor := chesstest.Board(400_000, 4)
	for _, test := range []struct {
		piece   string
		board   chess.Board
		target  chess.Square
		modulus uint64
		reason  fault.Reason
		ending  string
	}{
		{"N", infinite, at(1e7, 1), count.Exactly, fault.LimitExceeded, "max_count_digits, 500000; give a modulus"},
		{"K", infinite, at(500_001, 1), count.Exactly, fault.LimitExceeded, "max_count_probes, 4000000000; give a modulus that is a prime above 500000"},
		{"K", infinite, at(500_001, 1), 1e9, fault.LimitExceeded, "a prime above 500000"},
		{"N", infinite, at(1e18, 1), count.Exactly, fault.LimitExceeded, "max_count_digits, 500000"},
		{"K", infinite, at(3e9, 1), 1e18 - 11, fault.LimitExceeded, "max_count_probes, 4000000000"},
		{"K", corridor, at(400_000, 1), count.Exactly, fault.LimitExceeded, "max_count_probes, 4000000000; give a modulus"},
		{"R", infinite, at(2, 2), count.Exactly, fault.UnsupportedPiece, "max_search_squares, 4194304"},
		{"R", chesstest.Board(1e9, 9), at(2, 2), count.Exactly, fault.LimitExceeded, "is in reach"},
		{"K", chesstest.Board(1e9, 1e9), at(9000, 1), 7, fault.LimitExceeded, "is in reach"},
	} {
		session := shared.Session(Caller{})
		_, err := session.Count(t.Context(), query(parse(t, test.piece), test.board, at(1, 1), test.target), test.modulus)
		wantRefusal(t, err, test.reason, test.ending)
		if err != nil && !strings.HasSuffix(err.Error(), test.ending) || session.spentProbes > count.MaxProbes/10 {
			t.Errorf("%+v: got %v after %d probes", test, err, session.spentProbes)
		}
	}
}

// Nearly every square is on a shortest route here. To play each ride by itself would take 20 times the work for R99.
func TestCountsWorkDoesNotGrowWithTheLengthOfARide(t *testing.T) {
	board := chesstest.Board(400, 400)
	probes := func(name string) int64 {
		q := query(chesstest.Named(name), board, at(1, 1), at(400, 400))
		return probesOf(t, func(s *Session) error { _, err := s.Count(t.Context(), q, 1e9+7); return err })
	}
	if short, long := probes("R5"), probes("R99"); short < int64(board.Area()) || long > 3*short {
		t.Errorf("R5 takes %d probes, and R99 %d", short, long)
	}
}

// The box of so long a route does not fit int64, but the wall is still in the way of nearly half of the routes.
func TestTheLongestCountsDoNotOverlookAWall(t *testing.T) {
	q := query(parse(t, "W"), chesstest.Blocked(infinite, at(5, 0)), at(-1e18, 0), at(1e18, 1))
	_, err := shared.Session(Caller{}).Count(t.Context(), q, count.Exactly)
	wantRefusal(t, err, fault.LimitExceeded, "is in reach")
}
