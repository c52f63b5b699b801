package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// This file draws the items of a mixture, and has the oracle answer them. It spells
// out each piece's moves itself, so that the program's own parsers are under test too.

// A mixedPiece is a piece as a user writes it, with its moves.
type mixedPiece struct {
	field string // "pieces" or "betza"
	text  string
	moves []oracle.Move
}

// inEveryDirection returns the reflections of a move.
func inEveryDirection(m oracle.Move) (moves []oracle.Move) {
	for _, leap := range [][2]int{{m.Row, m.Column}, {m.Column, m.Row}} {
		for _, signs := range [][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			m.Row, m.Column = leap[0]*signs[0], leap[1]*signs[1]
			if !slices.Contains(moves, m) {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

func leaper(rows, columns int) []oracle.Move {
	return inEveryDirection(oracle.Move{Row: rows, Column: columns, Range: 1})
}

func lameLeaper(rows, columns int) []oracle.Move {
	return inEveryDirection(oracle.Move{Row: rows, Column: columns, Range: 1, Lame: true})
}

func rider(rows, columns int) []oracle.Move {
	return inEveryDirection(oracle.Move{Row: rows, Column: columns})
}

func onlyForwards(moves []oracle.Move) []oracle.Move {
	return slices.DeleteFunc(moves, func(m oracle.Move) bool { return m.Row <= 0 })
}

var piecesWithNames = []mixedPiece{
	{text: "camel", moves: leaper(3, 1)},
	{text: "zebra", moves: leaper(3, 2)},
	{text: "wazir", moves: leaper(1, 0)},
	{text: "Phoenix", moves: slices.Concat(leaper(1, 0), leaper(2, 2))},
	{text: "silver", moves: slices.Concat(leaper(1, 1), onlyForwards(leaper(1, 0)))},
	{text: "gold", moves: slices.Concat(leaper(1, 0), onlyForwards(leaper(1, 1)))},
	{text: "lance", moves: onlyForwards(rider(1, 0))},
	{text: "nightrider", moves: rider(2, 1)},
	{text: "dragon-horse", moves: oracle.Orthodox("BK")},
	{text: "mao", moves: lameLeaper(2, 1)},
}

// betzaTerms has a group of terms for each atom. Terms of different groups can be written side by side.
var betzaTerms = [][]mixedPiece{
	{
		{text: "W", moves: leaper(1, 0)},
		{text: "fR", moves: onlyForwards(rider(1, 0))},
		{text: "R2", moves: inEveryDirection(oracle.Move{Row: 1, Range: 2})},
		{text: "lW", moves: []oracle.Move{{Column: -1, Range: 1}}},
	},
	{
		{text: "F", moves: leaper(1, 1)},
		{text: "fF", moves: onlyForwards(leaper(1, 1))},
		{text: "blB", moves: []oracle.Move{{Row: -1, Column: -1}}},
	},
	{
		{text: "NN", moves: rider(2, 1)},
		{text: "nN", moves: lameLeaper(2, 1)},
		{text: "fhN", moves: onlyForwards(leaper(2, 1))},
		{text: "frN", moves: []oracle.Move{{Row: 1, Column: 2, Range: 1}}},
	},
	{{text: "DD", moves: rider(2, 0)}, {text: "nD", moves: lameLeaper(2, 0)}},
	{{text: "C", moves: leaper(3, 1)}, {text: "nZ", moves: lameLeaper(3, 2)}},
}

func drawSetOfLetters(rng *rand.Rand) mixedPiece {
	var letters string
	for range chesstest.Between(rng, 1, 3) {
		letters += chesstest.OneOf(rng, "Q", "R", "B", "B", "N", "N", "N", "K", "K", "P", "P")
	}
	return mixedPiece{"pieces", letters, oracle.Orthodox(letters)}
}

// drawFairyPiece returns a piece that has a name, or one in Betza notation.
func drawFairyPiece(rng *rand.Rand) mixedPiece {
	if rng.IntN(2) == 0 {
		piece := chesstest.OneOf(rng, piecesWithNames...)
		piece.field = chesstest.OneOf(rng, "pieces", "betza")
		return piece
	}
	piece := mixedPiece{field: "betza"}
	for _, group := range rng.Perm(len(betzaTerms))[:chesstest.Between(rng, 1, 3)] {
		term := chesstest.OneOf(rng, betzaTerms[group]...)
		piece.text += term.text
		piece.moves = append(piece.moves, term.moves...)
	}
	return piece
}

func (p mixedPiece) isLame() bool {
	return slices.ContainsFunc(p.moves, func(m oracle.Move) bool { return m.Lame })
}

func (p mixedPiece) rides() bool {
	return slices.ContainsFunc(p.moves, func(m oracle.Move) bool { return m.Range == 0 })
}

// A mixedBoard is a bounded board, or the infinite one. For that, the oracle's board
// has a wide margin round the squares that items use, and 0,0 is at its middle.
type mixedBoard struct {
	oracle.Board
	blocked    []oracle.Square // in the order in which they are written
	isInfinite bool
}

const middleOfInfiniteBoard = 20

func drawBoundedBoard(rng *rand.Rand) *mixedBoard {
	return &mixedBoard{Board: oracle.Board{Rows: chesstest.Between(rng, 3, 14), Columns: chesstest.Between(rng, 2, 12)}}
}

func infiniteMixedBoard() *mixedBoard {
	return &mixedBoard{Board: oracle.Board{Rows: 2 * middleOfInfiniteBoard, Columns: 2 * middleOfInfiniteBoard}, isInfinite: true}
}

// blockSome blocks at least one square, and at most a quarter of them.
func (b *mixedBoard) blockSome(rng *rand.Rand) {
	b.Blocked = map[oracle.Square]bool{}
	for range chesstest.Between(rng, 1, min(12, b.Rows*b.Columns/4)) {
		square := b.drawOpenSquare(rng)
		b.Blocked[square], b.blocked = true, append(b.blocked, square)
	}
}

func (b *mixedBoard) drawOpenSquare(rng *rand.Rand) oracle.Square {
	for {
		square := oracle.Square{Row: 1 + rng.IntN(b.Rows), Column: 1 + rng.IntN(b.Columns)}
		if b.isInfinite {
			square = oracle.Square{Row: middleOfInfiniteBoard + rng.IntN(9) - 4, Column: middleOfInfiniteBoard + rng.IntN(9) - 4}
		}
		if !b.Blocked[square] {
			return square
		}
	}
}

func (b *mixedBoard) size() string { return fmt.Sprintf("%dx%d", b.Rows, b.Columns) }

// picture draws the board, top row first, with a mark on some squares.
func (b *mixedBoard) picture(rng *rand.Rand, marks map[oracle.Square]string) string {
	wall, separator := chesstest.OneOf(rng, "#", "X"), chesstest.OneOf(rng, "", " ")
	var picture string
	for row := b.Rows; row >= 1; row-- {
		cells := slices.Repeat([]string{"."}, b.Columns)
		for i := range cells {
			square := oracle.Square{Row: row, Column: i + 1}
			if b.Blocked[square] {
				cells[i] = wall
			} else if mark := marks[square]; mark != "" {
				cells[i] = mark
			}
		}
		picture += strings.Join(cells, separator) + "\n"
	}
	return picture
}

// A mixedItem is a query or a game. In a game, from is the pursuer's square and to is the pawn's.
type mixedItem struct {
	piece    mixedPiece
	board    *mixedBoard
	from, to oracle.Square
}

// A verdict is an outcome, as CSV output names it, with its moves. An unreachable target has 0.
type verdict struct {
	outcome string
	moves   int
}

func (item mixedItem) askOracle(isGame bool) verdict {
	if isGame {
		outcome, moves := item.board.Play(item.piece.moves, item.to, item.from)
		return verdict{outcome, moves}
	}
	if moves := item.board.Distances(item.piece.moves, item.from)[item.to.Row][item.to.Column]; moves >= 0 {
		return verdict{"reachable", moves}
	}
	return verdict{outcome: "unreachable"}
}

// A userNumbering is a choice of --origin and --zero-based.
type userNumbering struct{ fromTop, fromZero bool }

var userNumberings = []userNumbering{{}, {fromTop: true}, {fromZero: true}, {fromTop: true, fromZero: true}}

func (n userNumbering) String() string {
	return fmt.Sprintf("top=%v,zero=%v", n.fromTop, n.fromZero)
}

func (n userNumbering) flags(rng *rand.Rand) (flags []string) {
	if n.fromTop {
		flags = []string{"--origin", "top-left"}
	} else if rng.IntN(2) == 0 {
		flags = []string{"--origin", "bottom-left"}
	}
	if n.fromZero {
		flags = append(flags, "--zero-based")
	}
	return flags
}

// numbers returns the row and the column by which the user knows a square.
func (n userNumbering) numbers(board *mixedBoard, square oracle.Square) (row, column int) {
	row, column = square.Row, square.Column
	if board.isInfinite {
		return row - middleOfInfiniteBoard, column - middleOfInfiniteBoard
	}
	if n.fromTop {
		row = board.Rows + 1 - row
	}
	if n.fromZero {
		return row - 1, column - 1
	}
	return row, column
}

// word returns a square as ROW,COLUMN, or if it is to be named and can be, as in chess.
func (n userNumbering) word(board *mixedBoard, square oracle.Square, isNamed bool) string {
	if isNamed && !board.isInfinite {
		row, column := userNumbering{fromTop: n.fromTop}.numbers(board, square)
		return fmt.Sprintf("%c%d", 'a'+column-1, row)
	}
	row, column := n.numbers(board, square)
	return fmt.Sprintf("%d,%d", row, column)
}

// blockedWords returns a board's blocked squares as --blocked takes them. Every other one is named.
func (n userNumbering) blockedWords(board *mixedBoard) string {
	var words []string
	for i, square := range board.blocked {
		words = append(words, n.word(board, square, i%2 == 1))
	}
	return strings.Join(words, " ")
}
