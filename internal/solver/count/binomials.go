package count

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/knightly/knightly/internal/solver/budget"
)

// Where P is 1 + x, its power's coefficients are binomials. This file
// multiplies those out from their prime factors, which needs no division and so serves any modulus.

// sieveProbes returns the work of the given number of binomials, which is infinite if the sum has none.
func (s *sum) sieveProbes(binomials int) float64 {
	if s.degree() != 1 {
		return math.Inf(1)
	}
	return float64(s.power) * float64(sieveProbesEach(binomials))
}

// sieveProbesEach returns the work for each number that is sieved.
func sieveProbesEach(binomials int) int64 { return 3 + int64(binomials) }

// eachPrime calls use for each prime up to n. It spends the given probes for each number.
func eachPrime(n, probesEach int64, meter *budget.Meter, use func(prime int64)) error {
	const blockLength = 1 << 13
	var small []int64 // has the primes whose squares are at most n
	isComposite := make([]bool, min(n, blockLength))
	for first := int64(2); first <= n; first += blockLength {
		block := isComposite[:min(blockLength, n-first+1)]
		clear(block)
		strike := func(prime int64) {
			for i := max(prime*prime, (first+prime-1)/prime*prime) - first; i < int64(len(block)); i += prime {
				block[i] = true
			}
		}
		for _, prime := range small {
			strike(prime)
		}
		for i := range block {
			prime := first + int64(i)
			if block[i] {
				continue
			}
			if prime <= n/prime {
				small = append(small, prime)
				strike(prime)
			}
			use(prime)
		}
		if err := meter.Spend(probesEach * int64(len(block))); err != nil {
			return err
		}
	}
	return nil
}

// primePower returns the highest power of a prime that divides C(n, k), by Legendre's formula. It is at most n.
func primePower(n, k, prime int64) uint64 {
	power, rest := uint64(1), n-k
	for n >= prime {
		n, k, rest = n/prime, k/prime, rest/prime
		if n > k+rest {
			power *= uint64(prime)
		}
	}
	return power
}

func (s *sum) binomialsModulo(modulus uint64, meter *budget.Meter) (*big.Int, error) {
	binomials := make([]uint64, len(s.terms))
	for i := range binomials {
		binomials[i] = 1
	}
	err := eachPrime(s.power, sieveProbesEach(len(s.terms)), meter, func(prime int64) {
		for i, t := range s.terms {
			binomials[i] = multiplyModulo(binomials[i], primePower(s.power, t.k, prime), modulus)
		}
	})
	total := new(big.Int)
	for i, t := range s.terms {
		total.Add(total, new(big.Int).Mul(t.weight, new(big.Int).SetUint64(binomials[i])))
	}
	return total.Mod(total, new(big.Int).SetUint64(modulus)), err
}

// binomial returns C(n, k).
func binomial(n, k int64, meter *budget.Meter) (*big.Int, error) {
	factors := []uint64{1}
	err := eachPrime(n, sieveProbesEach(1), meter, func(prime int64) {
		power, last := primePower(n, k, prime), &factors[len(factors)-1]
		if high, low := bits.Mul64(*last, power); high == 0 {
			*last = low
		} else {
			factors = append(factors, power)
		}
	})
	if err != nil {
		return nil, err
	}
	return productOf(factors, meter)
}

// productOf multiplies by halves, since numbers of about the same length multiply much faster than one by one.
func productOf(factors []uint64, meter *budget.Meter) (*big.Int, error) {
	if len(factors) == 1 {
		return new(big.Int).SetUint64(factors[0]), nil
	}
	left, err := productOf(factors[:len(factors)/2], meter)
	if err != nil {
		return nil, err
	}
	right, err := productOf(factors[len(factors)/2:], meter)
	if err != nil {
		return nil, err
	}
	return left.Mul(left, right), meter.Checkpoint()
}
