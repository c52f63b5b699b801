package count

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestDecimalMatchesTheLibrary(t *testing.T) {
	for _, digits := range []int64{1, 924, 925, 1024, 2047, 2048, 2049, 4096, 9000} {
		power := new(big.Int).Exp(big.NewInt(10), big.NewInt(digits), nil)
		for _, x := range []*big.Int{power, new(big.Int).Sub(power, big.NewInt(1)), new(big.Int).Quo(power, big.NewInt(7))} {
			if got, err := Decimal(x, budget.Unlimited(nil)); got != x.String() || err != nil {
				t.Errorf("a number of about %d digits has %d, %v", digits, len(got), err)
			}
		}
	}
}

func TestDecimalStopsWhenItIsNotWanted(t *testing.T) {
	stop := errors.New("stop")
	if _, err := Decimal(new(big.Int).Lsh(big.NewInt(1), 100_000), budget.Unlimited(func() error { return stop })); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func TestBinomialsMatchTheLibrary(t *testing.T) {
	rng := chesstest.Rand()
	for _, n := range []int64{0, 1, 2, 3, 4, 25, 8192, 8193, 8194, 8195, 20_000} {
		k := chesstest.Between(rng, 0, min(n, 900))
		if got, err := binomial(n, k, budget.Unlimited(nil)); err != nil || got.Cmp(new(big.Int).Binomial(n, k)) != 0 {
			t.Errorf("C(%d, %d): got %v, %v", n, k, got, err)
		}
	}
}

func multipliedOut(s *sum) []*big.Int {
	coefficients := []*big.Int{big.NewInt(1)}
	for range s.power {
		longer := make([]*big.Int, len(coefficients)+int(s.degree()))
		for k := range longer {
			longer[k] = new(big.Int)
			for _, i := range s.exponents {
				if before := k - int(i); before >= 0 && before < len(coefficients) {
					longer[k].Add(longer[k], coefficients[before])
				}
			}
		}
		coefficients = longer
	}
	return coefficients
}

func TestEveryWayGivesTheSameSum(t *testing.T) {
	const prime = 1e9 + 7
	for _, exponents := range [][]int64{{0, 1}, {0, 1, 2}, {0, 2, 3}, {0, 1, 4, 5}} {
		s := &sum{exponents: exponents, power: 60}
		coefficients := multipliedOut(s)
		want := new(big.Int)
		for _, k := range []int64{28, 29, 33} {
			s.terms = append(s.terms, weighted{k, big.NewInt(k << 40)})
			want.Add(want, new(big.Int).Mul(coefficients[k], big.NewInt(k<<40)))
		}

		meter := budget.Unlimited(nil)
		if got, err := s.exactly(s.digits(), meter); err != nil || got.Cmp(want) != 0 {
			t.Errorf("%v: exactly gives %v, %v; want %v", exponents, got, err, want)
		}
		if digits := float64(len(coefficients[33].String())); s.digits() < digits-1 || s.digits() > digits+2 {
			t.Errorf("%v: the bound on %v digits is %v", exponents, digits, s.digits())
		}
		want.Mod(want, big.NewInt(prime))
		if got, err := s.moduloPrime(prime, meter); err != nil || got.Cmp(want) != 0 {
			t.Errorf("%v: moduloPrime gives %v, %v; want %v", exponents, got, err, want)
		}
		if got, err := s.binomialsModulo(prime, meter); s.degree() == 1 && (err != nil || got.Cmp(want) != 0) {
			t.Errorf("binomialsModulo gives %v, %v; want %v", got, err, want)
		}
	}
}

func TestDecimalKeepsToTheMostDigits(t *testing.T) {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(MaxDigits), nil)
	_, err := Decimal(power, budget.Unlimited(nil))
	if tooLong, isTooLong := errors.AsType[*TooLongError](err); !isTooLong || !tooLong.HasTooManyDigits {
		t.Errorf("one digit too many gives %v", err)
	}
	if got, err := Decimal(power.Sub(power, big.NewInt(1)), budget.Unlimited(nil)); len(got) != MaxDigits || err != nil {
		t.Errorf("the largest count has %d digits, %v", len(got), err)
	}
}

func TestNumbersHaveRoomForASumOverAWholeBoard(t *testing.T) {
	for zeros := range 64 {
		counts := numbers{[]uint64{1, math.MaxUint64 >> zeros}, 1}
		want := new(big.Int).Mul(counts.at(1).big(), big.NewInt(chess.MaxSearchSquares))
		counts.makeRoomForSums()
		total := counts.at(1)
		for squares := 1; squares < chess.MaxSearchSquares; squares *= 2 {
			total.add(total, Exactly)
		}
		if total.big().Cmp(want) != 0 {
			t.Errorf("with %d spare bits: got %v, want %v", zeros, total.big(), want)
		}
	}
}
