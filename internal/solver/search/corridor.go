package search

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A corridor is the squares of all the shortest routes of a query, as a bit for each square of the board.
type corridor struct {
	backwards *Search
	board     chess.Board
	bits      []uint64
}

// Corridor returns a bound for q that leads into no dead end. s must be the search of
// q's reversed piece that started at the target, and must have reached the start.
func (s *Search) Corridor(q *chess.Question, meter *budget.Meter) (Bound, error) {
	c := corridor{s, q.Board, make([]uint64, q.Board.Area()/64+1)}
	for level := c.add(nil, q.From); len(level) > 0; {
		var next []chess.Square
		for _, x := range level {
			var probes int64
			next, probes = c.addNearer(next, q.Piece, x)
			if err := meter.Spend(probes); err != nil {
				return nil, err
			}
		}
		level = next
	}
	moves := s.Distance(q.From)
	return func(x chess.Square) chess.Distance {
		if c.has(x) {
			return moves - s.Distance(x)
		}
		return moves - min(moves, s.Distance(x)) + 1
	}, nil
}

func (c corridor) has(x chess.Square) bool {
	index := c.board.Index(x)
	return c.bits[index/64]>>(index%64)&1 != 0
}

// add puts x in the corridor, and appends it to added if it was not there.
func (c corridor) add(added []chess.Square, x chess.Square) []chess.Square {
	if c.has(x) {
		return added
	}
	index := c.board.Index(x)
	c.bits[index/64] |= 1 << (index % 64)
	return append(added, x)
}

// addNearer adds the squares that piece reaches from x, and that are a move nearer the target. A ride
// stops at one that is further, and at one of the corridor that is as far, whose own ride covers the rest.
func (c corridor) addNearer(added []chess.Square, piece *chess.Piece, x chess.Square) (_ []chess.Square, probes int64) {
	left := c.backwards.Distance(x)
	for _, m := range piece.Moves() {
		y := x
		for range m.Range {
			y = y.Plus(m.Leap)
			probes += 1 + m.Path.Length(m.Leap)
			if !c.board.Open(y) || c.board.BlocksPath(x, m) || c.isPast(y, left) {
				break
			}
			if c.backwards.Distance(y) < left {
				added = c.add(added, y)
			}
		}
	}
	return added, probes
}

func (c corridor) isPast(y chess.Square, left chess.Distance) bool {
	least := c.backwards.LowerBound(y)
	if least == left {
		return c.has(y)
	}
	return least > left
}
