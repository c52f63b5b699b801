package empty

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// A ratchet is a piece on a narrow board. It gains a few ranks by a long leap across the board, and must
// come back by short steps before it can leap again. So 10^18 ranks can take it many times 2^63 moves.
type ratchet struct {
	along, across    chess.Offset // one square each way
	gain, leap, step int64
	width            int64
}

func drawRatchet(rng *rand.Rand) ratchet {
	r := ratchet{along: chess.Offset{Rows: chesstest.OneOf[int64](rng, 1, -1)}, across: chess.Offset{Columns: 1}}
	if rng.IntN(2) == 0 {
		r.along, r.across = chess.Offset{Columns: r.along.Rows}, chess.Offset{Rows: 1}
	}
	r.gain, r.leap, r.step = 1+rng.Int64N(2), 5+rng.Int64N(60), 1+rng.Int64N(2)
	r.width = r.leap + r.step + rng.Int64N(3)
	return r
}

func (r ratchet) piece() *chess.Piece {
	return chess.NewPiece([]chess.Move{
		{Leap: r.along.Times(r.gain).Plus(r.across.Times(r.leap)), Range: 1},
		{Leap: r.across.Times(-r.step), Range: 1},
	})
}

// board returns a board of the given length, and the corner from which the ratchet can go along it.
func (r ratchet) board(length int64) (board chess.Board, start chess.Square) {
	size := r.along.Times(length).Plus(r.across.Times(r.width))
	return chesstest.Board(chess.Abs(size.Rows), chess.Abs(size.Columns)), at(max(1, -size.Rows), max(1, -size.Columns))
}

func TestLongStripsCountExactlyOrOverflow(t *testing.T) {
	rng := chesstest.RandFor(t)
	var exact, pastUint64 int
	for range 100 {
		r := drawRatchet(rng)
		piece, period := r.piece(), r.gain*r.step
		shortBoard, shortStart := r.board(8 * period)
		short := chesstest.Distances(piece, shortBoard, shortStart)
		board, start := r.board(chess.MaxCoordinate)
		field, err := New(piece, board, start, nil, budget.Unlimited(nil))
		if err != nil {
			t.Fatalf("%+v: %v", r, err)
		}

		// Each period takes as many leaps as a step is long, and as many steps as a leap is long.
		rise, mostPeriods := r.step+r.leap, chess.MaxCoordinate/period-8
		for range 50 {
			near := r.along.Times(4*period + rng.Int64N(period)).Plus(r.across.Times(rng.Int64N(r.width)))
			periods := rng.Int64N(mostPeriods)
			if rng.IntN(2) == 0 { // aim at a count that is close to a multiple of 2^63
				multiple := new(big.Int).Lsh(big.NewInt(1+rng.Int64N(4)), 63)
				periods = min(multiple.Div(multiple, big.NewInt(rise)).Int64()-rng.Int64N(8), mostPeriods)
			}

			want := short(shortStart.Plus(near))
			if further := short(shortStart.Plus(near).Plus(r.along.Times(period))); further != want.Plus(rise) {
				t.Fatalf("%+v: the oracle goes from %d to %d in a period, not up by %d", r, want, further, rise)
			}
			if want != chess.NoRoute {
				moves := new(big.Int).Mul(big.NewInt(periods), big.NewInt(rise))
				moves.Add(moves, big.NewInt(int64(want)))
				want = chess.TooFar
				if moves.IsInt64() {
					want = chess.Distance(moves.Int64())
					exact++
				} else if !moves.IsUint64() {
					pastUint64++
				}
			}
			target := start.Plus(near).Plus(r.along.Times(periods * period))
			if got, err := field.To(target); err != nil || got != want {
				t.Fatalf("%v on %v, from %v to %v: got %d, %v; want %d", piece.Moves(), board, start, target, got, err, want)
			}
		}
	}
	if exact == 0 || pastUint64 == 0 {
		t.Errorf("%d counts fitted int64 and %d were past uint64; want some of each", exact, pastUint64)
	}
}
