package solver

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/empty"
)

// A method is a way of answering questions.
type method uint8

const (
	orthodoxFormula method = iota // a set of orthodox pieces on the infinite empty board
	pieceTable                    // any piece on the infinite empty board
	boardFormula                  // some pieces on an empty bounded board
	boardSearch                   // any piece on a board that can be searched whole
	sparseBoard                   // any piece on any other board, where an answer can be proved
	pursuitFormula                // the knight's game
	pursuitChase                  // any other piece's game
)

// methodFor returns the cheapest method that answers q exactly. It is the one
// place that knows which method suits which piece and board.
func methodFor(q *chess.Question, options chess.Options) method {
	set := q.Piece.Set()
	switch {
	case q.Kind == chess.Game && set == chess.Knight:
		return pursuitFormula
	case q.Kind == chess.Game:
		return pursuitChase
	case q.Board != chess.Board{}:
		return methodOnBoard(q, options)
	case set != 0 && !options.Route: // the formula gives no route
		return orthodoxFormula
	default:
		return pieceTable
	}
}

func methodOnBoard(q *chess.Question, options chess.Options) method {
	switch {
	case q.Board.Empty() && empty.HasFormula(q.Piece, q.Board):
		return boardFormula
	case q.Board.Empty() && q.Piece.Set() != 0 && !options.Route && empty.IsClear(q.Piece, q.Board, q.From, q.To):
		return boardFormula
	case q.Board.Searchable():
		return boardSearch
	default:
		return sparseBoard
	}
}

// A WorkKey is the same for questions that share their costly work. Solving
// those one after another does it once, however small the cache is.
type WorkKey struct {
	piece string
	board chess.BoardKey
	start chess.Square

	isQuickTable  bool
	isPausedBuild bool
}

// KeysOf returns the keys of the work that q can share, if it has any: a search
// from its start and one from its target, or else its piece's table twice.
func KeysOf(q *chess.Question, options chess.Options) (keys [2]WorkKey, shares bool) {
	switch methodFor(q, options) {
	case pieceTable, sparseBoard:
		return [2]WorkKey{tableKey(q.Piece), tableKey(q.Piece)}, true
	case boardSearch:
		return searchKeys(q), true
	default:
		return keys, false
	}
}
