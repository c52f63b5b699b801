// Package chesstest has what tests of several packages need: seeded random
// values, and the way from the solvers' types to the oracle's.
package chesstest

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/test/oracle"
)

// Check runs a property. Its seed is fixed unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1999"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Rand returns a generator with a fixed seed.
func Rand() *rand.Rand { return rand.New(rand.NewPCG(1999, 2022)) }

// Board returns an empty board, whose size must be valid.
func Board(rows, columns int64) chess.Board {
	board, err := chess.NewBoard(rows, columns)
	if err != nil {
		panic(err)
	}
	return board
}

// SquareIn draws a square of a bounded board, often near an edge.
func SquareIn(board chess.Board) *rapid.Generator[chess.Square] {
	return rapid.Custom(func(t *rapid.T) chess.Square {
		along := func(side int64) int64 {
			n := rapid.Int64Range(1, side).Draw(t, "from the edge")
			if rapid.Bool().Draw(t, "far edge") {
				return side + 1 - n
			}
			return n
		}
		return chess.Square{Row: along(board.Rows()), Column: along(board.Columns())}
	})
}

// Anywhere draws a square of the infinite board.
func Anywhere() *rapid.Generator[chess.Square] {
	return rapid.Custom(func(t *rapid.T) chess.Square {
		along := rapid.OneOf(
			rapid.Int64Range(-chess.MaxCoordinate, chess.MaxCoordinate),
			rapid.Int64Range(chess.MaxCoordinate-50, chess.MaxCoordinate),
			rapid.Int64Range(-chess.MaxCoordinate, 50-chess.MaxCoordinate))
		return chess.Square{Row: along.Draw(t, "row"), Column: along.Draw(t, "column")}
	})
}

// Piece draws a piece whose leaps reach at most the given number of squares:
// lopsided or not, with limited riders and ones that go both ways, and with
// oneWayRiders also those that do not.
func Piece(reach int64, oneWayRiders bool) *rapid.Generator[*chess.Piece] {
	part := rapid.Int64Range(-reach, reach)
	leap := rapid.Custom(func(t *rapid.T) chess.Offset {
		return chess.Offset{Rows: part.Draw(t, "rows"), Columns: part.Draw(t, "columns")}
	}).Filter(func(d chess.Offset) bool { return d.Reach() > 0 })

	return rapid.Custom(func(t *rapid.T) *chess.Piece {
		var moves []chess.Move
		for _, d := range rapid.SliceOfN(leap, 1, 4).Draw(t, "leaps") {
			switch rapid.SampledFrom([]string{"leap", "leap", "leap", "symmetric", "limited", "line", "ray"}).Draw(t, "form") {
			case "symmetric":
				for _, e := range d.Reflections() {
					moves = append(moves, chess.Move{Leap: e, Range: 1})
				}
			case "limited":
				moves = append(moves, chess.Move{Leap: d, Range: max(1, min(3, 8/d.Reach()))})
			case "line":
				moves = append(moves, chess.Move{Leap: d, Range: chess.Unlimited}, chess.Move{Leap: d.Times(-1), Range: chess.Unlimited})
			case "ray":
				if oneWayRiders {
					moves = append(moves, chess.Move{Leap: d, Range: chess.Unlimited})
				}
				fallthrough
			default:
				moves = append(moves, chess.Move{Leap: d, Range: 1})
			}
		}
		for i := range moves {
			moves[i].Name = strconv.Itoa(i) // so that the referee checks which move a step names
		}
		return chess.NewPiece(moves)
	})
}

// MaybeLame draws from pieces, and half the time makes most of the leaps lame.
func MaybeLame(pieces *rapid.Generator[*chess.Piece]) *rapid.Generator[*chess.Piece] {
	return rapid.Custom(func(t *rapid.T) *chess.Piece {
		piece := pieces.Draw(t, "piece")
		if rapid.Bool().Draw(t, "sound") {
			return piece
		}
		moves := slices.Clone(piece.Moves())
		for i, m := range moves {
			if m.Range == 1 && m.Leap.Reach() > 1 && rapid.IntRange(0, 4).Draw(t, "stays sound") < 4 {
				moves[i].Path = chess.StraightFirst
			}
		}
		return chess.NewPiece(moves)
	})
}

// Moves returns a piece's moves for the oracle.
func Moves(piece *chess.Piece) []oracle.Move {
	var moves []oracle.Move
	for _, m := range piece.Moves() {
		moves = append(moves, oracle.Move{
			Row: int(m.Leap.Rows), Column: int(m.Leap.Columns), Range: int(m.Range % chess.Unlimited),
			Lame: m.Path == chess.StraightFirst, CutsNoCorner: m.Path == chess.BothSides,
		})
	}
	return moves
}

// Square returns a square for the oracle.
func Square(s chess.Square) oracle.Square {
	return oracle.Square{Row: int(s.Row), Column: int(s.Column)}
}

// Path spells out a route for the oracle.
func Path(start chess.Square, route chess.Route) []oracle.Square {
	path := []oracle.Square{Square(start)}
	for _, leg := range route {
		for range leg.Times {
			for _, step := range leg.Steps {
				start = start.Plus(step.Offset)
				path = append(path, Square(start))
			}
		}
	}
	return path
}

// Blocked returns board with some squares blocked, which must lie on it.
func Blocked(board chess.Board, squares ...chess.Square) chess.Board {
	board, err := board.Block(squares, nil)
	if err != nil {
		panic(err)
	}
	return board
}

// Occupied returns board with men on some squares, which must lie on it.
func Occupied(board chess.Board, squares ...chess.Square) chess.Board {
	board, err := board.Occupy(squares)
	if err != nil {
		panic(err)
	}
	return board
}

// Literal returns a bounded board for the oracle.
func Literal(board chess.Board) oracle.Board {
	literal := oracle.Board{
		Rows: int(board.Rows()), Columns: int(board.Columns()),
		Blocked: map[oracle.Square]bool{}, Occupied: map[oracle.Square]bool{},
	}
	for square := range board.Walls().BlockedSquares() {
		literal.Blocked[Square(square)] = true
	}
	for square := range board.Men {
		literal.Occupied[Square(square)] = true
	}
	return literal
}

// Distances returns the oracle's distances from a square of a bounded board.
func Distances(piece *chess.Piece, board chess.Board, start chess.Square) func(chess.Square) chess.Distance {
	distances := Literal(board).Distances(Moves(piece), Square(start))
	return func(s chess.Square) chess.Distance {
		moves := distances[s.Row][s.Column]
		return chess.DistanceOf(int64(moves), moves >= 0)
	}
}

// Query returns a question, unchecked.
func Query(piece *chess.Piece, board chess.Board, start, target chess.Square) *chess.Question {
	return &chess.Question{Kind: chess.Query, Piece: piece, Board: board, From: start, To: target}
}

// CheckRuns has the referee check that runs make a route for an answer to q.
func CheckRuns(q *chess.Question, answer chess.Answer, runs []chess.Run) error {
	if !answer.Outcome.HasRoute() {
		return nil
	}
	route, err := chess.NewRoute(q.Piece, q.From, runs)
	if err != nil {
		return err
	}
	return referee.Check(q, answer, route)
}

// Named returns the piece that has a name or a Betza notation, which must be valid.
func Named(text string) *chess.Piece {
	piece, err := betza.Parse(text)
	if err != nil {
		panic(err)
	}
	return piece
}

// Maze returns a square board with one winding corridor: each even row is a wall, open at its right and its left end in turn.
func Maze(side int64) chess.Board {
	board := Board(side, side)
	bitmap := make([]byte, (board.Area()+7)/8)
	for square := range board.Whole().Squares() {
		if door := max(1, square.Row%4/2*side); square.Row%2 == 0 && square.Column != door {
			bitmap[board.Index(square)/8] |= 1 << (board.Index(square) % 8)
		}
	}
	board, _ = board.Block(nil, bitmap)
	return board
}
