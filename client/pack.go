package client

import (
	"fmt"
	"slices"

	"github.com/knightly/knightly/internal/calling/batch"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// pack gives a packer the questions of one block.
func pack[Q Game | Query](packer *batch.Packer, questions []Q) {
	switch questions := any(questions).(type) {
	case []Game:
		for i := range questions {
			packGame(packer, &questions[i])
		}
	case []Query:
		for i := range questions {
			packQuery(packer, &questions[i])
		}
	}
}

func packGame(packer *batch.Packer, game *Game) {
	pursuer, pawn := chess.Square(game.Pursuer), chess.Square(game.Pawn)
	packer.AddOnEmptyBoard(chess.Game, game.Piece.key, pursuer, pawn, game.Rows, game.Columns)
}

func packQuery(packer *batch.Packer, query *Query) {
	start, target, board := chess.Square(query.Start), chess.Square(query.Target), query.Board
	if board.Infinite() || !board.isEmpty() {
		packer.AddQuery(query.Piece.key, start, target, board.encoding())
	} else {
		packer.AddOnEmptyBoard(chess.Query, query.Piece.key, start, target, board.rows, board.columns)
	}
}

// anyColumns is a GameColumns or a QueryColumns, in the one shape that is checked and packed.
type anyColumns struct {
	batch.Columns
	boards []*Board // boards has one board for all the questions, or one for each.
}

// columnNames has the names of the fields that anyColumnsOf puts in Numbers, for use in errors.
var columnNames = [chess.KindCount][]string{
	chess.Game:  {"PursuerRow", "PursuerColumn", "PawnRow", "PawnColumn", "Rows", "Columns"},
	chess.Query: {"StartRow", "StartColumn", "TargetRow", "TargetColumn"},
}

// anyColumnsOf converts the given columns. It reuses the memory of spare for their pieces.
func anyColumnsOf[C GameColumns | QueryColumns](given C, spare []batch.Piece) (c anyColumns) {
	var pieces []Piece
	switch given := any(given).(type) {
	case GameColumns:
		c.Kind, pieces, c.PieceIndex = chess.Game, given.Pieces, given.PieceIndex
		c.Numbers = [...][]int64{
			given.PursuerRow, given.PursuerColumn, given.PawnRow, given.PawnColumn, given.Rows, given.Columns,
		}
	case QueryColumns:
		c.Kind, pieces, c.PieceIndex, c.boards = chess.Query, given.Pieces, given.PieceIndex, given.Boards
		c.Numbers = [...][]int64{given.StartRow, given.StartColumn, given.TargetRow, given.TargetColumn, nil, nil}
	}
	if len(pieces) == 0 {
		pieces = []Piece{{}}
	}
	c.Pieces = slices.Grow(spare[:0], len(pieces))
	for _, piece := range pieces {
		c.Pieces = append(c.Pieces, piece.key)
	}
	if len(c.boards) == 0 {
		c.boards = []*Board{nil}
	}
	return c
}

// check returns an *Error if the columns have unequal lengths, or an index that is past their pieces.
func (c *anyColumns) check() error {
	names := columnNames[c.Kind]
	wrongLength := func(name string, length int) error {
		const format = "has %d values, but %s has %d: columns must have one length"
		return &Error{ReasonMalformed, name, fmt.Sprintf(format, length, names[0], c.Len())}
	}
	sharesOnePiece := len(c.PieceIndex) == 0 && len(c.Pieces) == 1
	if !sharesOnePiece && len(c.PieceIndex) != c.Len() {
		return wrongLength("PieceIndex", len(c.PieceIndex))
	}
	if len(c.boards) != 1 && len(c.boards) != c.Len() {
		return wrongLength("Boards", len(c.boards))
	}
	for column, name := range names {
		if len(c.Numbers[column]) != c.Len() {
			return wrongLength(name, len(c.Numbers[column]))
		}
	}
	for i, index := range c.PieceIndex {
		if int(index) >= len(c.Pieces) {
			message := fmt.Sprintf("%d is past the end of Pieces", index)
			return &Error{ReasonOutOfRange, fmt.Sprintf("PieceIndex[%d]", i), message}
		}
	}
	return nil
}

// pack gives a packer the questions from first up to end: as whole columns if
// they can all share a chunk's board and dictionary, and otherwise one by one.
func (c *anyColumns) pack(packer *batch.Packer, first, end int) {
	columns, boards := c.Slice(first, end), c.boards
	if len(boards) > 1 {
		boards = boards[first:end]
	}
	sharesOneBoard := !slices.ContainsFunc(boards, func(board *Board) bool { return board != boards[0] })
	if sharesOneBoard && packer.AddColumns(&columns, boards[0].encoding()) {
		return
	}
	for i := first; i < end; i++ {
		c.packOne(packer, i)
	}
}

func (c *anyColumns) packOne(packer *batch.Packer, i int) {
	piece := Piece{c.Pieces[0]}
	if len(c.PieceIndex) > 0 {
		piece = Piece{c.Pieces[c.PieceIndex[i]]}
	}
	from := Square{c.Numbers[rpc.FromRow][i], c.Numbers[rpc.FromColumn][i]}
	to := Square{c.Numbers[rpc.ToRow][i], c.Numbers[rpc.ToColumn][i]}
	if c.Kind == chess.Game {
		rows, columns := c.Numbers[rpc.SizeRows][i], c.Numbers[rpc.SizeColumns][i]
		packGame(packer, &Game{Rows: rows, Columns: columns, Pawn: to, Pursuer: from, Piece: piece})
	} else {
		packQuery(packer, &Query{Piece: piece, Start: from, Target: to, Board: c.boards[min(i, len(c.boards)-1)]})
	}
}
