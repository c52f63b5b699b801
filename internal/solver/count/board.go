package count

import (
	"cmp"
	"errors"
	"math/big"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// BoardBytes returns the memory for OnBoard, without its search.
// With a modulus that is enough on any board. Without one, it bounds how long the counts can grow.
func BoardBytes(board chess.Board) int64 {
	const fixedBytes, squareBytes, digitBytes, mostDigitBytes = 64 << 10, 20, 64, 4 << 20
	area := int64(board.Area())
	return fixedBytes + squareBytes*area + min(digitBytes*area, mostDigitBytes)
}

// A counter goes from the start through the squares of the shortest routes, a level at a time.
// A square's count is the sum of those of the last level's squares from which one move leads to it.
type counter struct {
	q         *chess.Question
	backwards *search.Search
	terms     []term
	modulus   uint64
	meter     *budget.Meter

	slots      []int32 // has, by Board.Index, one more than each square's place in its level, or 0
	last, next level
	left       chess.Distance // is how far the last level is from the target
	heldBytes  int64

	additions int64 // counts those made so far
	probes    int64 // counts the work that the meter has yet to be told of

	// These are the working memory of a ride.
	hasRidden []bool // says whether each square of the last level has had the term in hand
	window    number
	inWindow  []origin
}

type level struct {
	squares []int32 // has their Board.Index
	counts  numbers
}

// An origin is a square of the last level, and how many leaps along a line it lies.
type origin struct {
	place int32
	leaps int64
}

// OnBoard counts the shortest routes of a query that has some, and has no man on its start. backwards must be the
// search of the reversed piece from the target, and must have reached the start. The additions are linear in the area.
func OnBoard(q *chess.Question, backwards *search.Search, modulus uint64, meter *budget.Meter) (*big.Int, error) {
	terms, err := termsOf(q.Piece, q.Board, meter)
	if err := cmp.Or(err, meter.Hold(4*int64(q.Board.Area()))); err != nil {
		return nil, err
	}
	c := &counter{q: q, backwards: backwards, terms: terms, meter: meter, slots: make([]int32, q.Board.Area())}

	// Only a long route can have a count that is too long. A quick first pass shows how
	// many additions there are, so that the real one can stop as soon as it is sure to be refused.
	const longRoute, anyModulus = 4096, 2
	if modulus == Exactly && backwards.Distance(q.From) > longRoute {
		if _, err := c.run(anyModulus, 0); err != nil {
			return nil, err
		}
		clear(c.slots)
	}
	routes, err := c.run(modulus, c.additions)
	if modulus == Exactly && errors.Is(err, budget.ErrOutOfMemory) {
		return nil, &TooLongError{AnyModulusHelps: true}
	}
	return routes, err
}

// run counts the routes, which is known to take at least the given additions.
func (c *counter) run(modulus uint64, leastAdditions int64) (*big.Int, error) {
	const mostWords = MaxDigits/19 + 2
	start := c.q.Board.Index(c.q.From)
	c.modulus, c.additions, c.slots[start] = modulus, 0, 1
	c.last = level{[]int32{int32(start)}, numbers{[]uint64{1}, 1}}
	var wordProbes int64 // counts the words of the additions, but for the first of each
	for c.left = c.backwards.Distance(c.q.From); c.left > 0; c.left-- {
		if modulus == Exactly {
			c.last.counts.makeRoomForSums()
		}
		width, before := c.last.counts.width, c.additions
		if width > mostWords || wordProbes+max(0, leastAdditions-before)*int64(width-1) > MaxProbes {
			return nil, &TooLongError{HasTooManyDigits: width > mostWords, AnyModulusHelps: true}
		}
		if err := c.countNextLevel(); err != nil {
			return nil, err
		}
		wordProbes += (c.additions - before) * int64(width-1)
		c.last, c.next = c.next, c.last
	}
	return c.last.counts.at(0).big(), nil
}

func (c *counter) countNextLevel() error {
	c.next = level{c.next.squares[:0], numbers{c.next.counts.words[:0], c.last.counts.width}}
	for i := range c.terms {
		t := &c.terms[i]
		move := c.leapFrom
		if t.times > 1 {
			move = c.rideThrough
			c.hasRidden = append(c.hasRidden[:0], make([]bool, len(c.last.squares))...)
		}
		for place := range c.last.squares {
			if err := cmp.Or(move(t, int32(place)), c.spendSometimes()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *counter) spendSometimes() error {
	const probesBetweenChecks = 4096
	if c.probes < probesBetweenChecks {
		return nil
	}
	bytes := int64(cap(c.hasRidden))
	for _, l := range [...]*level{&c.last, &c.next} {
		bytes += int64(4*cap(l.squares) + 8*cap(l.counts.words))
	}
	probes, moreBytes := c.probes, bytes-c.heldBytes
	c.probes = 0
	if err := c.meter.Hold(moreBytes); err != nil {
		return err
	}
	c.heldBytes = bytes
	return c.meter.Spend(probes)
}

// distanceOf returns how far from the target a square is, or NoRoute if no route can stand there.
func (c *counter) distanceOf(x chess.Square) chess.Distance {
	const squareProbes = 8
	c.probes += squareProbes
	if !c.q.Board.Contains(x) || c.q.Board.IsOccupied(x) && x != c.q.To {
		return chess.NoRoute
	}
	return c.backwards.Distance(x)
}

// isOpen reports whether nothing is in the way of a term's leap between two squares of the board.
func (c *counter) isOpen(t *term, from chess.Square) bool {
	if c.q.Board.Empty() {
		return true
	}
	c.probes += int64(len(t.passes))
	return !slices.ContainsFunc(t.passes, func(d chess.Offset) bool { return c.q.Board.Blocks(from.Plus(d)) })
}

func (c *counter) leapFrom(t *term, place int32) error {
	from := c.q.Board.SquareAt(int(c.last.squares[place]))
	if to := from.Plus(t.leap); c.distanceOf(to) == c.left-1 && c.isOpen(t, from) {
		c.addTo(to, c.last.counts.at(place), t.weight)
	}
	return nil
}

// addTo adds to the count of a square of the next level.
func (c *counter) addTo(x chess.Square, routes number, weight int) {
	index := c.q.Board.Index(x)
	if c.slots[index] == 0 {
		c.next.squares = append(c.next.squares, int32(index))
		c.next.counts.appendZero()
		c.slots[index] = int32(len(c.next.squares))
	}
	c.add(c.next.counts.at(c.slots[index]-1), routes, weight)
}

func (c *counter) add(sum, routes number, weight int) {
	for range max(weight, -weight) {
		if weight > 0 {
			sum.add(routes, c.modulus)
		} else {
			sum.subtract(routes, c.modulus)
		}
		c.additions++
		c.probes += int64(len(routes))
	}
}
