// Package oracle plays the rules out literally, as the reference for tests. It
// is slow, short enough to trust at a glance, and shares no code with the solvers.
package oracle

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Square is numbered from row 1, column 1.
type Square struct{ Row, Column int }

// A Move goes up to Range times (Row, Column), or without limit if Range is 0.
type Move struct {
	Row, Column, Range int
	Lame               bool // It cannot leap over anything.
	CutsNoCorner       bool // It is a diagonal step that needs both squares beside it free.
}

// A Board has edges, and maybe blocked squares and men.
type Board struct {
	Rows, Columns int
	Blocked       map[Square]bool
	Occupied      map[Square]bool
}

func (b Board) isInTheWay(s Square) bool { return b.Blocked[s] || b.Occupied[s] }

// Vacated returns the board once the man on a square, if there is one, has left it.
func (b Board) Vacated(s Square) Board {
	b.Occupied = maps.Clone(b.Occupied)
	delete(b.Occupied, s)
	return b
}

// Orthodox returns the moves of a set of the letters QRBNKP.
func Orthodox(letters string) []Move {
	var moves []Move
	for r := -2; r <= 2; r++ {
		for c := -2; c <= 2; c++ {
			has := func(anyOf string) bool { return strings.ContainsAny(letters, anyOf) }
			switch size := r*r + c*c; {
			case size == 1 && has("QR"), size == 2 && has("QB"):
				moves = append(moves, Move{Row: r, Column: c})
			case size == 5 && has("N"), (size == 1 || size == 2) && has("K"), r == 1 && c == 0 && has("P"):
				moves = append(moves, Move{Row: r, Column: c, Range: 1})
			}
		}
	}
	return moves
}

// Landings returns the squares one move from a square. A slide may land on stop or on a man, but not pass it.
func (b Board) Landings(moves []Move, from, stop Square) []Square {
	var squares []Square
	for _, m := range moves {
		for n := 1; m.Range == 0 || n <= m.Range; n++ {
			to := Square{from.Row + n*m.Row, from.Column + n*m.Column}
			if to.Row < 1 || to.Row > b.Rows || to.Column < 1 || to.Column > b.Columns || b.Blocked[to] {
				break
			}
			if m.Lame && !b.canWalk(from, to) || m.CutsNoCorner && b.cutsCorner(from, to) {
				break
			}
			squares = append(squares, to)
			if to == stop || b.Occupied[to] {
				break
			}
		}
	}
	return squares
}

func (b Board) cutsCorner(from, to Square) bool {
	return b.isInTheWay(Square{from.Row, to.Column}) || b.isInTheWay(Square{to.Row, from.Column})
}

// canWalk goes straight until a square lies on a diagonal, and then along that.
func (b Board) canWalk(at, to Square) bool {
	for at != to && !b.isInTheWay(at) {
		rows, columns := to.Row-at.Row, to.Column-at.Column
		if rows*rows >= columns*columns {
			at.Row += cmp.Compare(rows, 0)
		}
		if columns*columns >= rows*rows {
			at.Column += cmp.Compare(columns, 0)
		}
	}
	return at == to
}

// Distances returns the fewest moves from start to each square, as [row][column], or -1.
func (b Board) Distances(moves []Move, start Square) [][]int {
	b = b.Vacated(start)
	distance := make([][]int, b.Rows+1)
	for row := range distance {
		distance[row] = slices.Repeat([]int{-1}, b.Columns+1)
	}
	distance[start.Row][start.Column] = 0
	for queue := []Square{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, to := range b.Landings(moves, from, Square{}) {
			if distance[to.Row][to.Column] < 0 {
				distance[to.Row][to.Column] = distance[from.Row][from.Column] + 1
				if !b.Occupied[to] {
					queue = append(queue, to)
				}
			}
		}
	}
	return distance
}

// Routes returns how many sequences of squares are shortest routes from start to target.
func (b Board) Routes(moves []Move, start, target Square) *big.Int {
	distance, b := b.Distances(moves, start), b.Vacated(start)
	routes := map[Square]*big.Int{start: big.NewInt(1)}
	for queue := []Square{start}; len(queue) > 0; queue = queue[1:] {
		from, isCounted := queue[0], map[Square]bool{}
		for _, to := range b.Landings(moves, from, Square{}) {
			if b.Occupied[from] || isCounted[to] || distance[to.Row][to.Column] != distance[from.Row][from.Column]+1 {
				continue
			}
			if routes[to] == nil {
				routes[to] = new(big.Int)
				queue = append(queue, to)
			}
			routes[to].Add(routes[to], routes[from])
			isCounted[to] = true
		}
	}
	return cmp.Or(routes[target], new(big.Int))
}

// Tour returns the fewest moves that stand on every stop, and then end on target unless that is the zero Square, or -1.
// It searches every pair of a square and a set of visited stops.
func (b Board) Tour(moves []Move, start Square, stops []Square, target Square, inOrder bool) int {
	type state struct {
		at      Square
		visited int // has a bit for each stop
	}
	arrive := func(at Square, visited int) state {
		for i, stop := range stops {
			if stop == at && (!inOrder || visited == 1<<i-1) {
				visited |= 1 << i
			}
		}
		return state{at, visited}
	}
	b = b.Vacated(start)
	distance := map[state]int{arrive(start, 0): 0}
	for queue := []state{arrive(start, 0)}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if from.visited == 1<<len(stops)-1 && (target == Square{} || from.at == target) {
			return distance[from]
		}
		for _, to := range b.Landings(moves, from.at, Square{}) {
			next := arrive(to, from.visited)
			if _, isSeen := distance[next]; !isSeen && !b.Occupied[from.at] {
				distance[next] = distance[from] + 1
				queue = append(queue, next)
			}
		}
	}
	return -1
}

// Turns returns where a pursuer can stand after its turn: it passes only if it cannot move.
func (b Board) Turns(moves []Move, pursuer, pawn Square) []Square {
	if squares := b.Landings(moves, pursuer, pawn); len(squares) > 0 {
		return squares
	}
	return []Square{pursuer}
}

// Play tries every line of a game, and returns "win", "stalemate" or "loss" and the pursuer's moves.
func (b Board) Play(moves []Move, pawn, pursuer Square) (outcome string, turns int) {
	if pursuer == (Square{pawn.Row + 1, pawn.Column}) {
		return "stalemate", 0
	}
	stalemate := 0
	places := []Square{pursuer}
	pawn.Row++ // the pawn moves first
	for pawn.Row < b.Rows {
		turns++
		var next []Square
		seen := make([]bool, (b.Rows+1)*(b.Columns+1))
		for _, from := range places {
			for _, to := range b.Turns(moves, from, pawn) {
				switch index := to.Row*(b.Columns+1) + to.Column; {
				case to == pawn:
					return "win", turns
				case to == Square{pawn.Row + 1, pawn.Column}:
					if stalemate == 0 {
						stalemate = turns
					}
				case !seen[index]:
					seen[index] = true
					next = append(next, to)
				}
			}
		}
		places = next
		pawn.Row++
	}
	if stalemate > 0 {
		return "stalemate", stalemate
	}
	return "loss", turns
}

// ReplayQuery reports whether each square of path is one legal move from the last, and only the last has a man.
func (b Board) ReplayQuery(moves []Move, path []Square) bool {
	b = b.Vacated(path[0])
	for i := 1; i < len(path); i++ {
		if b.Occupied[path[i-1]] || !slices.Contains(b.Landings(moves, path[i-1], Square{}), path[i]) {
			return false
		}
	}
	return true
}

// ReplayGame returns how a game ends if the pursuer follows path, or "" if a
// move is illegal or the game does not end exactly where path does.
func (b Board) ReplayGame(moves []Move, pawn Square, path []Square) (outcome string) {
	for i, at := range path {
		if i > 0 {
			pawn.Row++
			if outcome != "" || pawn.Row >= b.Rows || !slices.Contains(b.Turns(moves, path[i-1], pawn), at) {
				return ""
			}
		}
		switch at {
		case pawn:
			outcome = "win"
		case Square{pawn.Row + 1, pawn.Column}:
			outcome = "stalemate"
		}
	}
	return outcome
}
