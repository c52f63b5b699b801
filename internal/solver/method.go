package solver

import "github.com/knightly/knightly/internal/chess"

// A method is a way of answering questions.
type method uint8

const (
	orthodoxFormula method = iota // a set of orthodox pieces on the infinite board
	pieceTable                    // any piece on the infinite board
	knightFormula                 // the knight on an empty bounded board
	boardSearch                   // any piece on any bounded board
	pursuitFormula                // the knight's game
	pursuitPlay                   // any other piece's game
)

// methodFor returns the cheapest method that answers q exactly. It is the one
// place that knows which method suits which piece and board.
func methodFor(q *chess.Question, options chess.Options) method {
	set := q.Piece.Set()
	switch {
	case q.Kind == chess.Game && set == chess.Knight:
		return pursuitFormula
	case q.Kind == chess.Game:
		return pursuitPlay
	case !q.Board.Empty():
		return boardSearch
	case q.Board.Bounded() && set == chess.Knight:
		return knightFormula
	case q.Board.Bounded():
		return boardSearch
	case set != 0 && !options.Route: // the formula gives no route
		return orthodoxFormula
	default:
		return pieceTable
	}
}

// A WorkKey is the same for questions that share their costly work. Solving
// those one after another does it once, however small the cache is.
type WorkKey struct {
	piece string
	board chess.BoardKey
	start chess.Square
}

// KeyOf returns the key of the table or the search that q needs, if it needs one.
func KeyOf(q *chess.Question, options chess.Options) (key WorkKey, needed bool) {
	switch methodFor(q, options) {
	case pieceTable:
		return tableKey(q.Piece), true
	case boardSearch:
		return searchKey(q), true
	default:
		return WorkKey{}, false
	}
}
