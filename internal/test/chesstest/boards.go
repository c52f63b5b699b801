package chesstest

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
)

// Pictured returns a board on which the squares that isWall names are blocked. Its rows and columns count from 0.
func Pictured(rows, columns int, isWall func(row, column int) bool) chess.Board {
	bitmap := make([]byte, (rows*columns+7)/8)
	for i := range rows * columns {
		if isWall(i/columns, i%columns) {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	board, _ := Board(int64(rows), int64(columns)).Block(nil, bitmap)
	return board
}

// Rooms returns a square board of rooms, 31 squares a side. Four walls in five have a door.
func Rooms(side int) chess.Board {
	const period = 32
	rng, doors := Rand(), map[[3]int]int{}
	isDoor := func(wall [3]int, place int) bool {
		if _, isKnown := doors[wall]; !isKnown {
			doors[wall] = rng.IntN((period - 1) * 5 / 4)
		}
		return doors[wall] == place && place != period-1
	}
	return Pictured(side, side, func(row, column int) bool {
		switch {
		case row%period == period-1:
			return !isDoor([3]int{0, row, column / period}, column%period)
		case column%period == period-1:
			return !isDoor([3]int{1, column, row / period}, row%period)
		default:
			return false
		}
	})
}

// Labyrinth returns a square board of corridors of the given width, with one way between any two places.
func Labyrinth(side, width int) chess.Board {
	type cell struct{ row, column int }
	period, rng := width+1, Rand()
	cells := (side + width) / period
	isVisited, isJoined := map[cell]bool{{}: true}, map[[2]cell]bool{}
	for path := []cell{{}}; len(path) > 0; {
		at := path[len(path)-1]
		var unvisited []cell
		for _, step := range []cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			next := cell{at.row + step.row, at.column + step.column}
			if min(next.row, next.column) >= 0 && max(next.row, next.column) < cells && !isVisited[next] {
				unvisited = append(unvisited, next)
			}
		}
		if len(unvisited) == 0 {
			path = path[:len(path)-1]
			continue
		}
		next := OneOf(rng, unvisited...)
		isVisited[next], isJoined[[2]cell{at, next}], isJoined[[2]cell{next, at}] = true, true, true
		path = append(path, next)
	}
	return Pictured(side, side, func(row, column int) bool {
		// The last row and column of a cell are the walls between it and the next.
		at, next := cell{row / period, column / period}, cell{(row + 1) / period, (column + 1) / period}
		return at != next && !isJoined[[2]cell{at, next}]
	})
}

// Caves returns a square board of random walls that have been smoothed into caves, some of them closed.
func Caves(side int) chess.Board {
	const smoothings, wallPercent = 4, 44
	rng, walls := Rand(), make([]bool, side*side)
	for i := range walls {
		walls[i] = rng.IntN(100) < wallPercent
	}
	for range smoothings {
		smoothed := make([]bool, len(walls))
		for i := range smoothed {
			count := 0
			for near := range 9 {
				row, column := i/side+near/3-1, i%side+near%3-1
				if min(row, column) < 0 || max(row, column) >= side || walls[row*side+column] {
					count++
				}
			}
			smoothed[i] = count >= 5
		}
		walls = smoothed
	}
	return Pictured(side, side, func(row, column int) bool { return walls[row*side+column] })
}

// OpenSquare draws an open square of a bounded board, which must have one.
func OpenSquare(rng *rand.Rand, board chess.Board) chess.Square {
	for {
		if square := board.SquareAt(rng.IntN(board.Area())); board.Open(square) {
			return square
		}
	}
}

// OpenSquares draws some squares as OpenSquare does. They may repeat.
func OpenSquares(rng *rand.Rand, board chess.Board, count int) []chess.Square {
	squares := make([]chess.Square, count)
	for i := range squares {
		squares[i] = OpenSquare(rng, board)
	}
	return squares
}

// OddBoard draws a small board that has an open square. It may be square or very narrow,
// and has from one blocked square to so many that it falls apart. They may be scattered, or in walls.
func OddBoard(t *rapid.T) (chess.Board, *rand.Rand) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rows := OneOf(rng, 1+rng.IntN(5), 6+rng.IntN(36), 6+rng.IntN(36))
	columns := 1 + rng.IntN(min(256, 1500/rows))
	if rng.IntN(2) == 0 {
		rows, columns = columns, rows
	}
	oneIn, period := OneOf(rng, 2, 3, 5, 12, 300), OneOf(rng, 3, 7, 1000)
	var blocked []chess.Square
	board := Board(int64(rows), int64(columns))
	for i := 1; i < board.Area(); i++ {
		isOnWall := (i/columns+1)%period == 0 || (i%columns+1)%(2*period) == 0
		if isOnWall != (rng.IntN(oneIn) == 0) {
			blocked = append(blocked, board.SquareAt(i))
		}
	}
	return Blocked(board, blocked...), rng
}

// UsualOrOddPiece draws one of the given pieces half the time, since random pieces
// seldom reach much of a board. Otherwise it draws a random one, lame or not, for which accept is true.
func UsualOrOddPiece(accept func(*chess.Piece) bool, usual ...string) *rapid.Generator[*chess.Piece] {
	odd := MaybeLame(rapid.OneOf(Piece(2, true), Piece(3, true), Piece(11, true))).Filter(accept)
	return rapid.OneOf(rapid.Map(rapid.SampledFrom(usual), Named), odd)
}
