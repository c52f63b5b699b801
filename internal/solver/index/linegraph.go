package index

import (
	"iter"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
)

// mostDirections is how many lines a square can be on, which is enough for the queen and the nightrider.
const mostDirections = 4

// ridesAlongLines reports whether each of a piece's moves is a ride with no limit that it can undo.
func ridesAlongLines(piece *chess.Piece) bool {
	hasLimit := func(m chess.Move) bool { return m.Range != chess.Unlimited }
	moves := piece.Moves()
	return len(moves) <= 2*mostDirections && piece.Reversed() == piece && !slices.ContainsFunc(moves, hasLimit)
}

// A lineGraph has a node for each line: a longest run of two or more open squares, each a leap from the last. Lines
// that share a square are neighbours. A move is a stretch of one line, so a route of n moves is a path of n nodes.
type lineGraph struct {
	board chess.Board
	leaps []chess.Offset // has the one that goes up the board's indexes, of each direction

	stride  int
	through [][mostDirections]int32 // by indexOf: the lines of a square, by direction
	lines   []line
}

// noLine is the number of an unused first line, which stands for none.
const noLine = 0

// A line's squares are first, first + step and so on, in terms of indexOf.
type line struct{ first, step, squares int32 }

const lineBytes = 12

func newLineGraph(piece *chess.Piece, board chess.Board) lineGraph {
	moves := piece.Moves() // They are sorted, so those that go up the indexes come first.
	g := lineGraph{board: board, stride: scratch.Stride(int(board.Columns()))}
	for _, m := range moves[:len(moves)/2] {
		g.leaps = append(g.leaps, m.Leap)
	}
	return g
}

func (g *lineGraph) indexOf(s chess.Square) int { return int(s.Row-1)*g.stride + int(s.Column-1) }

func (g *lineGraph) indexCount() int { return int(g.board.Rows()) * g.stride }

// walk calls visit for each direction of each open square, in the order of indexOf. It says whether
// the square is on a line in that direction, because the one before it is open or else the one after.
func (g *lineGraph) walk(visit func(index, direction int, goesOn, starts bool), meter *budget.Meter) error {
	for square := range g.board.Whole().Squares() {
		if !g.board.Blocks(square) {
			for direction, leap := range g.leaps {
				goesOn := g.board.Open(square.Plus(leap.Times(-1)))
				visit(g.indexOf(square), direction, goesOn, !goesOn && g.board.Open(square.Plus(leap)))
			}
		}
		if err := meter.Spend(4 * int64(len(g.leaps))); err != nil {
			return err
		}
	}
	return nil
}

// countLines returns the length that g.lines is to have.
func (g *lineGraph) countLines(meter *budget.Meter) (count int, err error) {
	count = 1
	err = g.walk(func(_, _ int, _, starts bool) {
		if starts {
			count++
		}
	}, meter)
	return count, err
}

// findLines fills in g, which has the given number of lines.
func (g *lineGraph) findLines(count int, meter *budget.Meter) error {
	through, lines := make([][mostDirections]int32, g.indexCount()), make([]line, 1, count)
	err := g.walk(func(index, direction int, goesOn, starts bool) {
		step := int(g.leaps[direction].Rows)*g.stride + int(g.leaps[direction].Columns)
		switch {
		case goesOn:
			through[index][direction] = through[index-step][direction]
			lines[through[index][direction]].squares++
		case starts:
			through[index][direction] = int32(len(lines))
			lines = append(lines, line{int32(index), int32(step), 1})
		}
	}, meter)
	if err == nil {
		g.through, g.lines = through, lines
	}
	return err
}

// crossings yields the lines of each of a line's squares. They include that line itself, and noLine.
func (g *lineGraph) crossings(number int32) iter.Seq[*[mostDirections]int32] {
	return func(yield func(*[mostDirections]int32) bool) {
		l := g.lines[number]
		for i := range l.squares {
			if !yield(&g.through[l.first+i*l.step]) {
				return
			}
		}
	}
}

// crossingProbes returns the work of looking at a line's crossings.
func (g *lineGraph) crossingProbes(number int32) int64 { return 8 + 3*int64(g.lines[number].squares) }
