// Package count gives the number of a query's shortest routes, exactly or modulo some number.
//
// A route is its sequence of squares. OnBoard adds up the routes a level at a time, and OfLeaper
// takes them from a power of a polynomial. docs/correctness.md outlines the argument for each.
package count

import (
	"math/big"
	"math/bits"
	"strings"

	"github.com/knightly/knightly/internal/solver/budget"
)

// The limits on a count. For arithmetic, a probe is about the work of adding one word.
const (
	MaxDigits  = 500_000
	MaxProbes  = 4_000_000_000
	MaxModulus = 1_000_000_000_000_000_000
)

// Exactly stands for a modulus, when the count is to have none.
const Exactly = 0

// A TooLongError refuses a count that is past a limit, and says whether a modulus would help.
type TooLongError struct {
	HasTooManyDigits bool // Otherwise it needs too much work.
	AnyModulusHelps  bool
	PrimeHelpsAbove  int64 // is 0 unless only a prime modulus helps, which must be above this
}

func (*TooLongError) Error() string { return "the count is past a limit" }

func multiplyModulo(a, b, modulus uint64) uint64 {
	high, low := bits.Mul64(a, b)
	_, rest := bits.Div64(high, low, modulus) // One factor must be below the modulus.
	return rest
}

// Decimal writes a count. It cuts a long one in halves, so that the meter can give others their turns between the cuts.
func Decimal(x *big.Int, meter *budget.Meter) (string, error) {
	const leafDigits = 1024
	if x.BitLen() < 3*leafDigits {
		return x.String(), nil
	}
	// The power at index i has leafDigits<<i zeros, and x is less than the square of the last.
	powers := []*big.Int{new(big.Int).Exp(big.NewInt(10), big.NewInt(leafDigits), nil)}
	for last := powers[0]; 2*last.BitLen()-1 <= x.BitLen(); {
		last = new(big.Int).Mul(last, last)
		powers = append(powers, last)
	}

	var text strings.Builder
	var write func(x *big.Int, powers []*big.Int) error
	write = func(x *big.Int, powers []*big.Int) error {
		if len(powers) == 0 {
			digits := x.String()
			text.WriteString(strings.Repeat("0", leafDigits-len(digits)) + digits)
			return nil
		}
		if err := meter.Checkpoint(); err != nil {
			return err
		}
		last := len(powers) - 1
		high, low := new(big.Int).QuoRem(x, powers[last], new(big.Int))
		if err := write(high, powers[:last]); err != nil {
			return err
		}
		return write(low, powers[:last])
	}
	if err := write(x, powers); err != nil {
		return "", err
	}
	digits := strings.TrimLeft(text.String(), "0")
	if len(digits) > MaxDigits {
		return "", &TooLongError{HasTooManyDigits: true, AnyModulusHelps: true}
	}
	return digits, nil
}
