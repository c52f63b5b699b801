package records

import (
	"slices"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/picture"
)

// Men are the squares of a FEN's men, sorted. They block a bounded board, except at an item's own two squares.
type Men []client.Square

// MenOn sorts squares, and returns them as men.
func MenOn(squares []client.Square) Men {
	slices.SortFunc(squares, compareSquares)
	return squares
}

func compareSquares(a, b client.Square) int { return chess.Square(a).Compare(chess.Square(b)) }

func (m Men) has(square client.Square) bool {
	_, found := slices.BinarySearchFunc(m, square, compareSquares)
	return found
}

// Without returns the men who are on none of the given squares, which must be sorted. It reuses m's memory.
func (m Men) Without(squares []client.Square) Men { return slices.DeleteFunc(m, Men(squares).has) }

// On returns board with the men's squares blocked, but for the lifted ones. Its occupied squares stay as they are.
func (m Men) On(board *client.Board, lifted ...client.Square) *client.Board {
	if m == nil {
		return board
	}
	isLifted := func(square client.Square) bool { return slices.Contains(lifted, square) }
	standing := slices.DeleteFunc(slices.Clone(m), isLifted)
	rows, columns := board.Size()
	// A new board sends many men as a bitmap, where Block would list them.
	walled := client.NewBoard(rows, columns, append(standing, board.Blocked()...)...)
	if occupied := board.Occupied(); len(occupied) > 0 {
		return walled.Occupy(occupied...)
	}
	return walled
}

// amongMen returns q's board with men on it. The same men must always come with that board.
func (m *recordMaker) amongMen(q *Question, men Men) *client.Board {
	key := boardKey{without: q.Board}
	for i, square := range []client.Square{q.From, q.To} {
		if men.has(square) {
			key.lifted[i] = square
		}
	}
	if kept, isKept := m.boards.boards[key]; isKept {
		return kept.board
	}
	board := men.On(q.Board, key.lifted[:]...)
	m.boards.add(key, keptBoard{board: board}, squareBytes*(len(board.Blocked())+len(board.Occupied())))
	return board
}

// boardOfFEN gives an item the board and the men of a FEN, and any blocked squares that it lists besides.
func (m *recordMaker) boardOfFEN(it *item, fen string, blocked []byte) *fault.Error {
	key := boardKey{fen: fen, blocked: string(blocked)}
	kept, isKept := m.boards.boards[key]
	if !isKept {
		position, err := picture.ReadFEN(fen)
		if err != nil {
			return fault.New(fault.InvalidBoard, "board", "%v", err)
		}
		squares, bad := m.blockedSquares(blocked, position.Rows)
		if bad != nil {
			return bad
		}
		squares = append(squares, position.Blocked...)
		kept = keptBoard{client.NewBoard(position.Rows, position.Columns, squares...), MenOn(position.Men)}
		m.boards.add(key, kept, squareBytes*(len(squares)+len(kept.men)))
	}
	it.setBoard(kept.board, kept.men)
	m.remarks.HasFEN = true
	return nil
}
