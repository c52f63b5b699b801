package records

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A boardKey is the same for the items of a file that give the same board.
type boardKey struct {
	rows, columns int64
	blocked       string // as the file has them
	base          baseBoard
}

// A baseBoard is the board to which an item's blocked squares are added.
type baseBoard uint8

const (
	ownSize baseBoard = iota
	defaultBoard
	infiniteBoard
)

// A boardCache lets items that give the same board share one, so that a batch can
// send them together, however they are mixed with others.
type boardCache struct {
	boards map[boardKey]*client.Board
	bytes  int // of all the boards

	uncharged int // the bytes of a new board, until a record counts them
}

// boardCacheBytes is enough for dozens of the largest boards.
const boardCacheBytes = 16 << 20

// block gives q, whose size is set, the blocked squares that read finds in text.
func (f *File) block(q *Question, text []byte, base baseBoard, read func() ([]client.Square, *fault.Error)) *fault.Error {
	if f.schema.Kind == chess.Game && len(text) == 0 {
		return nil
	}
	q.Board = f.boards.boards[boardKey{q.Rows, q.Columns, string(text), base}]
	if q.Board != nil {
		return nil
	}

	blocked, err := read()
	if err != nil {
		return err
	}
	if f.schema.Kind == chess.Game && len(blocked) > 0 {
		return fault.New(fault.InvalidBoard, "board.blocked", "a game's board cannot have blocked squares")
	}
	switch base {
	case ownSize:
		q.Board = client.NewBoard(q.Rows, q.Columns, blocked...)
	case defaultBoard:
		q.Board = f.defaults.Board.Block(blocked...)
	case infiniteBoard:
		q.Board = client.NewInfiniteBoard(blocked...)
	}
	f.boards.add(boardKey{q.Rows, q.Columns, string(text), base}, q.Board, len(blocked))
	return nil
}

func (c *boardCache) add(key boardKey, board *client.Board, blocked int) {
	// A board lists its squares or has a bitmap, and keeps an encoding too. A text
	// that has a bitmap for many squares is at least as long as that.
	const boardBytes, squareBytes, bytesPerTextByte = 256, 24, 8
	c.uncharged = boardBytes + min(squareBytes*blocked, bytesPerTextByte*len(key.blocked))
	bytes := c.uncharged + len(key.blocked)
	if c.boards == nil || c.bytes+bytes > boardCacheBytes {
		c.boards, c.bytes = map[boardKey]*client.Board{}, 0
	}
	c.boards[key] = board
	c.bytes += bytes
}

// takeUncharged returns the bytes of the last board that was added, once.
func (c *boardCache) takeUncharged() int {
	bytes := c.uncharged
	c.uncharged = 0
	return bytes
}
