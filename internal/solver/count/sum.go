package count

import (
	"math"
	"math/big"

	"github.com/knightly/knightly/internal/solver/budget"
)

// A sum adds up some weighted coefficients of a power of P, which is the sum of x to each of some exponents.
//
// Call the coefficients c(k), and the power n. Since P·(Pⁿ)′ = n·P′·Pⁿ, each follows from those before it:
// k·c(k) is the sum, over the exponents i > 0, of ((n+1)·i − k)·c(k − i).
type sum struct {
	exponents []int64 // go from 0 up, and have no common factor
	power     int64
	terms     []weighted // are in order, and there is at least one
}

type weighted struct {
	k      int64
	weight *big.Int
}

func (s *sum) degree() int64 { return s.exponents[len(s.exponents)-1] }
func (s *sum) lastK() int64  { return s.terms[len(s.terms)-1].k }

// evaluate takes the way that costs least. If none is within the limits, it refuses before it does any work.
func (s *sum) evaluate(modulus uint64, meter *budget.Meter) (*big.Int, error) {
	digits := s.digits()
	exact, bySieve, byPrime := s.exactProbes(digits), s.sieveProbes(len(s.terms)), s.primeProbes()
	refusal := &TooLongError{HasTooManyDigits: modulus == Exactly && digits > MaxDigits}
	refusal.AnyModulusHelps = bySieve <= MaxProbes
	if !refusal.AnyModulusHelps && byPrime <= MaxProbes {
		refusal.PrimeHelpsAbove = s.lastK()
	}

	if digits > MaxDigits {
		exact = math.Inf(1)
	}
	if modulus == Exactly {
		bySieve = math.Inf(1)
	}
	if modulus <= uint64(s.lastK()) || !new(big.Int).SetUint64(modulus).ProbablyPrime(0) { // That is exact below 2^64.
		byPrime = math.Inf(1)
	}
	switch least := min(exact, bySieve, byPrime); {
	case least > MaxProbes:
		return nil, refusal
	case least > float64(meter.Left()):
		return nil, budget.ErrOutOfProbes
	case least == bySieve:
		return s.binomialsModulo(modulus, meter)
	case least == byPrime:
		return s.moduloPrime(modulus, meter)
	}
	total, err := s.exactly(digits, meter)
	if err == nil && modulus != Exactly {
		total.Mod(total, new(big.Int).SetUint64(modulus))
	}
	return total, err
}

// digits bounds those of every coefficient up to the last.
// For any x up to 1, each is at most P(x)ⁿ over x to the last k.
func (s *sum) digits() float64 {
	boundAt := func(logX float64) float64 {
		var rest float64
		for _, i := range s.exponents[1:] {
			rest += math.Exp(float64(i) * logX)
		}
		return float64(s.power)*math.Log1p(rest) - float64(s.lastK())*logX
	}
	low, high := -64.0, 0.0 // The bound is convex in the logarithm of x.
	for range 64 {
		if third := (high - low) / 3; boundAt(low+third) < boundAt(high-third) {
			high -= third
		} else {
			low += third
		}
	}
	return boundAt(low) / math.Ln10
}

const digitsInWord = 19

// stepProbes returns the work of one step of the recurrence, on coefficients of the given number of words.
func (s *sum) stepProbes(words int64) int64 { return (words + 16) * int64(2+2*len(s.exponents)) }

// exactProbes returns about the work of exactly.
func (s *sum) exactProbes(digits float64) float64 {
	words := int64(min(digits, MaxDigits)) / digitsInWord
	fromZero := float64(s.lastK()) * float64(s.stepProbes(words))
	fromFirst := s.sieveProbes(1) + float64(s.lastK()-s.terms[0].k)*float64(s.stepProbes(words))
	return min(fromZero, fromFirst)
}

func (s *sum) exactly(digits float64, meter *budget.Meter) (total *big.Int, err error) {
	const workingNumbers = 8
	words := int64(digits)/digitsInWord + 1
	if err := meter.Hold(8 * (words + 8) * (s.degree() + workingNumbers)); err != nil {
		return nil, err
	}
	// recent[k % len] is c(k), for the last few k.
	recent, k := make([]big.Int, s.degree()+1), int64(0)
	coefficient := func(k int64) *big.Int { return &recent[k%int64(len(recent))] }
	first := big.NewInt(1)
	if s.sieveProbes(1) < float64(s.terms[0].k)*float64(s.stepProbes(words)) {
		k = s.terms[0].k
		if first, err = binomial(s.power, k, meter); err != nil {
			return nil, err
		}
	}
	coefficient(k).Set(first)

	total = new(big.Int)
	var factor, product big.Int
	for _, t := range s.terms {
		for k < t.k {
			k++
			next := coefficient(k).SetInt64(0)
			for _, i := range s.exponents[1:] {
				if i <= k {
					factor.Mul(big.NewInt(s.power+1), big.NewInt(i)).Sub(&factor, big.NewInt(k))
					next.Add(next, product.Mul(&factor, coefficient(k-i)))
				}
			}
			next.Quo(next, big.NewInt(k))
			if err := meter.Spend(s.stepProbes(int64(len(next.Bits())))); err != nil {
				return nil, err
			}
		}
		total.Add(total, product.Mul(t.weight, coefficient(k)))
	}
	return total, nil
}

// primeStepProbes returns the work of one step of moduloPrime.
func (s *sum) primeStepProbes() int64 { return 8 * (s.degree() + int64(len(s.exponents)) + 1) }

func (s *sum) primeProbes() float64 { return float64(s.lastK()) * float64(s.primeStepProbes()) }

// moduloPrime is the recurrence modulo a prime above the last k.
// It keeps everything times k!, so as to divide only once.
func (s *sum) moduloPrime(prime uint64, meter *budget.Meter) (*big.Int, error) {
	bigPrime := new(big.Int).SetUint64(prime)
	scaled := make([]uint64, len(s.exponents)) // has (n+1)·i for each exponent i
	for j, i := range s.exponents {
		scaled[j] = multiplyModulo(uint64(s.power+1)%prime, uint64(i), prime)
	}
	recent := make([]uint64, s.degree()+1) // recent[i] is c(k − i) times k!.
	recent[0] = 1
	total, factorial, k := uint64(0), uint64(1), uint64(0)
	for _, t := range s.terms {
		for k < uint64(t.k) {
			k++
			var next uint64
			for j, i := range s.exponents[1:] {
				next = (next + multiplyModulo(recent[i-1], scaled[j+1]+prime-k, prime)) % prime
			}
			for i := len(recent) - 2; i > 0; i-- {
				recent[i] = multiplyModulo(recent[i-1], k, prime)
			}
			recent[0], total, factorial = next, multiplyModulo(total, k, prime), multiplyModulo(factorial, k, prime)
			if err := meter.Spend(s.primeStepProbes()); err != nil {
				return nil, err
			}
		}
		total = (total + multiplyModulo(recent[0], new(big.Int).Mod(t.weight, bigPrime).Uint64(), prime)) % prime
	}
	inverse := new(big.Int).ModInverse(new(big.Int).SetUint64(factorial), bigPrime)
	return new(big.Int).SetUint64(multiplyModulo(total, inverse.Uint64(), prime)), nil
}
