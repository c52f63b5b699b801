package generate

import (
	"iter"
	"math/rand/v2"

	"github.com/knightly/knightly/internal/chess"
)

// A Generator draws items that are rich in edge cases. Every release must draw the same ones for a seed and a scope.
type Generator struct {
	rng   *rand.Rand
	scope Scope
}

// New returns a generator of items within a scope.
func New(seed uint64, scope Scope) *Generator {
	return &Generator{rand.New(rand.NewPCG(seed, 0)), scope}
}

// Next draws an item.
func (g *Generator) Next() Item {
	draw := g.query
	if g.scope.Kind == chess.Game {
		draw = g.game
	}
	for {
		if it := draw(); g.scope.Holds(it) {
			return it
		}
	}
}

// Items draws items without end.
func (g *Generator) Items() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for yield(g.Next()) {
			continue
		}
	}
}

func (g *Generator) between(low, high int64) int64 { return low + g.rng.Int64N(high-low+1) }

// favouringEnds draws from low to high, a third of the time within two of an end.
func (g *Generator) favouringEnds(low, high int64) int64 {
	switch g.rng.IntN(6) {
	case 0:
		return g.between(low, min(high, low+2))
	case 1:
		return g.between(max(low, high-2), high)
	}
	return g.between(low, high)
}

func (g *Generator) near(n, by, low, high int64) int64 {
	return min(max(n+g.between(-by, by), low), high)
}

func (g *Generator) query() Item {
	// Half the sets have no rook or queen, which would settle anything in two moves.
	set := chess.Set(g.between(1, chess.SetCount-1))
	if g.rng.IntN(2) == 0 {
		set = chess.Set(g.between(1, 15)) * chess.Bishop
	}
	start := g.anySquare()
	target := start
	for target == start {
		target = g.target(start)
	}
	return Query(set&g.scope.Pieces, start, target)
}

func (g *Generator) anySquare() chess.Square {
	size := g.scope.Size
	return chess.Square{Row: g.favouringEnds(-size, size), Column: g.favouringEnds(-size, size)}
}

// lines are those that some piece moves along.
var lines = []chess.Offset{{Rows: 1}, {Rows: 1, Columns: 1}, {Rows: 2, Columns: 1}}

// target draws a square close by, on or beside one of the lines, or anywhere.
func (g *Generator) target(start chess.Square) chess.Square {
	aim, scatter := start, int64(4)
	switch g.rng.IntN(4) {
	case 0:
		return g.anySquare()
	case 1, 2:
		line := lines[g.rng.IntN(len(lines))].Reflections()[g.rng.IntN(8)]
		leaps := g.between(1, max(1, g.scope.Size>>g.rng.IntN(24)))
		aim = start.Plus(line.Times(leaps))
		scatter = g.between(0, 1) * g.between(1, 3)
	}
	return chess.Square{
		Row:    g.near(aim.Row, scatter, -g.scope.Size, g.scope.Size),
		Column: g.near(aim.Column, scatter, -g.scope.Size, g.scope.Size),
	}
}

func (g *Generator) game() Item {
	rows, columns := g.favouringEnds(fewestRows, g.scope.Size), g.favouringEnds(fewestColumns, g.scope.Size)
	pawn := chess.Square{Row: g.favouringEnds(1, rows), Column: g.favouringEnds(1, columns)}
	knight := pawn
	for knight == pawn {
		if g.rng.IntN(3) == 0 {
			knight = chess.Square{Row: g.near(pawn.Row, 3, 1, rows), Column: g.near(pawn.Column, 3, 1, columns)}
		} else {
			knight = chess.Square{Row: g.favouringEnds(1, rows), Column: g.favouringEnds(1, columns)}
		}
	}
	return Game(rows, columns, pawn, knight)
}
