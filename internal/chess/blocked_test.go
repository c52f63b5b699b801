package chess_test

import (
	"testing"
	"unsafe"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestABoardsBytesCoverItsListedSquares(t *testing.T) {
	var squares []chess.Square
	for row := range int64(100) {
		squares = append(squares, chess.Square{Row: row})
		held := int64(len(squares)) * int64(unsafe.Sizeof(chess.Square{}))
		if got := chesstest.Blocked(chess.Board{}, squares...).Bytes(); got < held {
			t.Fatalf("%d squares hold %d bytes, but Bytes is %d", len(squares), held, got)
		}
	}
}
