package chess

import (
	"math"
	"math/big"
	"math/bits"
)

// Cross returns the cross product of d and e, modulo 2^64.
func (d Offset) Cross(e Offset) int64 { return d.Rows*e.Columns - d.Columns*e.Rows }

// BigCross returns the cross product of d and e, however large.
func (d Offset) BigCross(e Offset) *big.Int {
	cross := bigProduct(d.Rows, e.Columns)
	return cross.Sub(cross, bigProduct(d.Columns, e.Rows))
}

func bigProduct(a, b int64) *big.Int {
	product := big.NewInt(a)
	return product.Mul(product, big.NewInt(b))
}

// Coefficients returns a and b such that d = a·u + b·v, if they are whole numbers.
// One that does not fit int64 is given as the nearest that does. The leaps u and v must not be parallel.
func (d Offset) Coefficients(u, v Offset) (a, b int64, whole bool) {
	area := u.Cross(v)
	if bits.Len64(uint64(d.Reach()))+bits.Len64(uint64(u.Reach()|v.Reach())) <= 62 {
		a, b = d.Cross(v), u.Cross(d)
		return a / area, b / area, a%area == 0 && b%area == 0
	}
	a, aIsWhole := quotient(d.BigCross(v), area)
	b, bIsWhole := quotient(u.BigCross(d), area)
	return a, b, aIsWhole && bIsWhole
}

func quotient(n *big.Int, divisor int64) (q int64, whole bool) {
	_, rest := n.QuoRem(n, big.NewInt(divisor), new(big.Int))
	if !n.IsInt64() {
		return int64(n.Sign()) * math.MaxInt64, rest.Sign() == 0
	}
	return n.Int64(), rest.Sign() == 0
}
