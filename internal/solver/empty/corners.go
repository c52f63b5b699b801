package empty

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// IsWide reports whether a piece is a leaper that has room to order its moves between a board's walls.
func IsWide(piece *chess.Piece, board chess.Board) bool { return piece.Reach() <= board.Width()/5 }

// isClear reports whether a square is far enough from the corners of a wide board. Between
// two such squares, the moves of any route on the infinite board can be put in an order that fits.
//
// Let m be the piece's longest move, and let the board be at least 5m wide. A square is clear if it is at least 2m from
// every wall, or at least 2m² + 2m from both walls of one axis. At an end that is near a wall, first play the moves
// that lead away from it. At most 2m of them make a margin of 2m, and they cost at most 2m² of the margin on the other
// axis. By the Steinitz lemma, in the form of Grinberg and Sevastyanov that allows any sum, the other moves have an
// order that stays within 2m of the straight line, and so on the board. If the moves away from the wall run out, the
// rest never leave the ends' range on that axis, and only the other axis needs ordering.
func isClear(piece *chess.Piece, board chess.Board, s chess.Square) bool {
	m := piece.Reach()
	rows, columns := min(s.Row-1, board.Rows()-s.Row), min(s.Column-1, board.Columns()-s.Column)
	return min(rows, columns) >= 2*m || max(rows, columns) >= 2*m*(m+1)
}

// corners gives a leaper's distances on a wide board. A route searches its way to its
// first clear square, crosses to its last as on the infinite board, and searches on from there.
type corners struct {
	*Field
	free search.Estimate

	near  map[chess.Square]int64 // the distances by ways that have no clear square
	exits []exit
}

// An exit is the first clear square of some route.
type exit struct {
	square chess.Square
	moves  int64
}

func (f *Field) byCorners(free search.Estimate) (func(chess.Square) (chess.Distance, error), error) {
	c := &corners{Field: f, free: free}
	if isClear(f.piece, f.board, f.start) {
		c.exits = []exit{{square: f.start}}
		return c.distance, nil
	}
	var err error
	c.near, err = c.flood(f.piece, f.start, func(x chess.Square, moves int64) bool {
		if !isClear(f.piece, f.board, x) {
			return true
		}
		// An exit that an earlier one reaches in time adds nothing.
		if c.fromExits(x) > chess.Distance(moves) {
			c.exits = append(c.exits, exit{x, moves})
		}
		return false
	})
	return c.distance, err
}

// fromExits returns the distance to a clear square.
func (c *corners) fromExits(x chess.Square) chess.Distance {
	best := chess.NoRoute
	for _, e := range c.exits {
		best = min(best, c.free(e.square.To(x)).Plus(e.moves))
	}
	return best
}

func (c *corners) distance(target chess.Square) (chess.Distance, error) {
	if isClear(c.piece, c.board, target) {
		return c.fromExits(target), c.meter.Spend(int64(1 + len(c.exits)))
	}
	moves, isNear := c.near[target]
	best := chess.DistanceOf(moves, isNear)
	seen, err := c.flood(c.piece.Reversed(), target, func(x chess.Square, moves int64) bool {
		if c.free(c.start.To(x)).Plus(moves) >= best {
			return false
		}
		if !isClear(c.piece, c.board, x) {
			return true
		}
		best = min(best, c.fromExits(x).Plus(moves))
		return false
	})
	c.meter.Release(floodedBytes * int64(len(seen)))
	return best, err
}

const floodedBytes = 80

// flood searches breadth first from a square, and moves on from those that visit accepts. It holds memory for each square that it returns.
func (c *corners) flood(piece *chess.Piece, from chess.Square, visit func(x chess.Square, moves int64) bool) (map[chess.Square]int64, error) {
	seen := map[chess.Square]int64{from: 0}
	for queue := []chess.Square{from}; len(queue) > 0; queue = queue[1:] {
		x, probes := queue[0], len(c.exits)
		if visit(x, seen[x]) {
			probes += len(piece.Leaps())
			queue = c.appendNew(queue, piece, x, seen)
		}
		if err := cmp.Or(c.meter.Spend(int64(1+probes)), c.meter.Hold(floodedBytes)); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

func (c *corners) appendNew(queue []chess.Square, piece *chess.Piece, x chess.Square, seen map[chess.Square]int64) []chess.Square {
	queue = slices.Grow(queue, len(piece.Leaps()))
	moves := seen[x] + 1
	for _, leap := range piece.Leaps() {
		y := x.Plus(leap)
		if _, isSeen := seen[y]; !isSeen && c.board.Contains(y) {
			seen[y] = moves
			queue = append(queue, y)
		}
	}
	return queue
}
