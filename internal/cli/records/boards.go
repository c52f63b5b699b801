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
	fen           string

	// Of a board with a FEN's men: the board without them, and the two that are left out, or zero.
	without *client.Board
	lifted  [2]client.Square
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
	boards map[boardKey]keptBoard
	bytes  int // of all the boards

	uncharged int // the bytes of new boards, until a record counts them
}

type keptBoard struct {
	board *client.Board
	men   Men // Only a FEN has any, and they are not yet on the board.
}

// boardCacheBytes is enough for dozens of the largest boards.
const boardCacheBytes = 16 << 20

// addBlockedSquares gives q, whose size is set, the blocked squares that read finds in text.
func (m *recordMaker) addBlockedSquares(
	q *item, text []byte, base baseBoard, read func() ([]client.Square, *fault.Error),
) *fault.Error {
	if m.file.Schema.Kind == chess.Game && len(text) == 0 {
		return nil
	}
	q.Board = m.boards.boards[boardKey{rows: q.Rows, columns: q.Columns, blocked: string(text), base: base}].board
	if q.Board != nil {
		return nil
	}

	blocked, err := read()
	if err != nil {
		return err
	}
	if m.file.Schema.Kind == chess.Game && len(blocked) > 0 {
		return fault.New(fault.InvalidBoard, "board.blocked", "a game's board cannot have blocked squares")
	}
	switch base {
	case ownSize:
		q.Board = client.NewBoard(q.Rows, q.Columns, blocked...)
	case defaultBoard:
		q.Board = m.file.Defaults.Board.Block(blocked...)
	case infiniteBoard:
		q.Board = client.NewInfiniteBoard(blocked...)
	}
	// A text that has a bitmap for many squares is at least as long as that.
	const bytesPerTextByte = 8
	key := boardKey{rows: q.Rows, columns: q.Columns, blocked: string(text), base: base}
	m.boards.add(key, keptBoard{board: q.Board}, min(squareBytes*len(blocked), bytesPerTextByte*len(text)))
	return nil
}

// A board lists its squares or has a bitmap, and keeps an encoding too.
const boardBytes, squareBytes = 256, 24

func (c *boardCache) add(key boardKey, board keptBoard, blockedBytes int) {
	c.uncharged += boardBytes + blockedBytes
	bytes := boardBytes + blockedBytes + len(key.blocked) + len(key.fen)
	if c.boards == nil || c.bytes+bytes > boardCacheBytes {
		c.boards, c.bytes = map[boardKey]keptBoard{}, 0
	}
	c.boards[key] = board
	c.bytes += bytes
}

// takeUncharged returns the bytes of the boards that were added since the last call.
func (c *boardCache) takeUncharged() int {
	bytes := c.uncharged
	c.uncharged = 0
	return bytes
}
