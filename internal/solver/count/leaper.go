package count

import (
	"cmp"
	"errors"
	"maps"
	"math/big"
	"slices"
	"sort"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/lattice"
)

// OfLeaper counts the shortest routes by which a leaper covers an offset on
// the infinite empty board. Their moves must be more than 0, and fit int64.
//
// The leaps on the edge of the piece's hull that faces the target waste nothing, and make a polynomial by their places
// along it. Any other wastes part of a move, and a shortest route has little to waste, so their sequences can be
// listed. The count is then a short weighted sum of the coefficients of one power of that polynomial.
func OfLeaper(
	piece *chess.Piece, table *lattice.Table, d chess.Offset, modulus uint64, meter *budget.Meter,
) (*big.Int, error) {
	s, err := newEdge(piece, table, d).sum(meter)
	if errors.Is(err, errTooFarAlong) {
		return nil, &TooLongError{HasTooManyDigits: modulus == Exactly}
	}
	if err != nil {
		return nil, err
	}
	return s.evaluate(modulus, meter)
}

var errTooFarAlong = errors.New("the target is too far from both ends of its edge")

// A shift is what some leaps come to: how much they waste, and how far they go along the edge from its first leap.
type shift struct{ waste, along int64 }

// An edge is a query in the terms of the hull's edge that faces its target.
type edge struct {
	moves  int64
	places []int64 // has how far along each leap of the edge is, from 0 up
	others []shift // has the other leaps, those that waste least first
	waste  int64   // is what a shortest route wastes in all
	along  *big.Int
}

func newEdge(piece *chess.Piece, table *lattice.Table, d chess.Offset) edge {
	u, v := table.Axes(d)
	area := u.Cross(v)
	// A place along the edge is a coefficient of one axis, times the area. The target's smaller one means less work.
	axis, along := u, u.BigCross(d)
	if other := d.BigCross(v); other.Cmp(along) < 0 {
		axis, along = v.Times(-1), other
	}
	gainOf := func(d chess.Offset) int64 { return d.Cross(v) + u.Cross(d) }

	e := edge{moves: int64(table.Distance(d)), along: along}
	e.waste = e.moves*area - gainOf(d) // That is small, so it is right even if its terms wrap.
	for _, leap := range piece.Leaps() {
		if waste := area - gainOf(leap); waste == 0 {
			e.places = append(e.places, axis.Cross(leap))
		} else if waste <= e.waste {
			e.others = append(e.others, shift{waste, axis.Cross(leap)})
		}
	}
	slices.Sort(e.places)
	slices.SortFunc(e.others, func(a, b shift) int { return cmp.Compare(a.waste, b.waste) })
	first := e.places[0]
	for i := range e.places {
		e.places[i] -= first
	}
	for i := range e.others {
		e.others[i].along -= first
	}
	e.along.Sub(e.along, new(big.Int).Mul(big.NewInt(e.moves), big.NewInt(first)))
	return e
}

// sum lists the sequences of the other leaps, a length at a time. Those of length j can stand among
// the moves in C(moves, j) ways, and leave a power of moves − j. Horner's rule brings all to the lowest power.
func (e edge) sum(meter *budget.Meter) (*sum, error) {
	var unit int64
	for _, place := range e.places {
		unit = chess.GCD(unit, place)
	}
	unit = max(unit, 1)
	s := &sum{power: e.moves + 1}
	for _, place := range e.places {
		s.exponents = append(s.exponents, place/unit)
	}
	// The weights' keys are counted from the whole units that the target is along the edge.
	whole, rest := new(big.Int).DivMod(e.along, big.NewInt(unit), new(big.Int))
	if whole.Cmp(big.NewInt(MaxProbes)) > 0 {
		return nil, errTooFarAlong
	}

	weights, sequences, placings := newTally[int64](meter), newTally[shift](meter), big.NewInt(1)
	sequences.add(shift{}, placings)
	for length := int64(0); length <= e.moves && len(sequences.counts) > 0; length++ {
		if e.leastAdditions(sequences, e.moves-length) > meter.Left()/entryProbes {
			return nil, budget.ErrOutOfProbes
		}
		lowered, longer := newTally[int64](meter), newTally[shift](meter)
		for k, weight := range weights.counts {
			for _, exponent := range s.exponents {
				lowered.add(k-exponent, weight)
			}
		}
		for made, ways := range sequences.counts {
			if left := rest.Int64() - made.along; made.waste == e.waste && left%unit == 0 {
				lowered.add(whole.Int64()+left/unit, new(big.Int).Mul(ways, placings))
			}
			e.extend(made, ways, longer)
		}
		if err := cmp.Or(lowered.err, longer.err); err != nil {
			return nil, err
		}
		weights.release()
		sequences.release()
		weights, sequences = lowered, longer
		s.power--
		placings.Mul(placings, big.NewInt(e.moves-length)).Quo(placings, big.NewInt(length+1))
	}
	for _, k := range slices.Sorted(maps.Keys(weights.counts)) {
		if k >= 0 && (k == 0 || s.degree() > 0 && (k-1)/s.degree() < s.power) {
			s.terms = append(s.terms, weighted{k, weights.counts[k]})
		}
	}
	return s, nil
}

// extend adds to a tally each way to lengthen some sequences by one leap that does not waste too much.
func (e edge) extend(made shift, ways *big.Int, longer *tally[shift]) {
	for _, leap := range e.othersWithin(e.waste - made.waste) {
		longer.add(shift{made.waste + leap.waste, made.along + leap.along}, ways)
	}
}

func (e edge) othersWithin(waste int64) []shift {
	return e.others[:sort.Search(len(e.others), func(i int) bool { return e.others[i].waste > waste })]
}

// leastAdditions returns at least how many additions it takes to lengthen some sequences, up to the given times.
// It counts only their descendants by the leap that wastes least, which are all different.
func (e edge) leastAdditions(sequences *tally[shift], times int64) (additions int64) {
	for made := range sequences.counts {
		for _, leap := range e.othersWithin(e.waste - made.waste) {
			additions += min(times, 1+(e.waste-made.waste-leap.waste)/e.others[0].waste)
		}
	}
	return additions
}

// A tally adds up numbers by their keys, on a meter. Once that has failed, it adds no more.
type tally[Key int64 | shift] struct {
	counts    map[Key]*big.Int
	meter     *budget.Meter
	heldBytes int64
	err       error
}

func newTally[Key int64 | shift](meter *budget.Meter) *tally[Key] {
	return &tally[Key]{counts: map[Key]*big.Int{}, meter: meter}
}

// entryProbes is the work of one addition to a tally, without its words.
const entryProbes = 128

func (t *tally[Key]) add(key Key, x *big.Int) {
	const entryBytes = 128
	if t.err != nil {
		return
	}
	total, words := t.counts[key], int64(len(x.Bits()))
	if total == nil {
		total = new(big.Int)
		t.counts[key] = total
		t.heldBytes += entryBytes + 8*words
		t.err = t.meter.Hold(entryBytes + 8*words)
	}
	total.Add(total, x)
	t.err = cmp.Or(t.err, t.meter.Spend(entryProbes+words))
}

func (t *tally[Key]) release() { t.meter.Release(t.heldBytes) }
