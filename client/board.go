package client

import (
	"cmp"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
)

// A Board is a bounded board for queries. It never changes. Give many queries
// the same *Board, and a batch sends it once a chunk.
type Board struct {
	rows, columns int64
	blocked       []Square // sorted

	once    sync.Once
	wire    *pb.Board
	encoded []byte
}

// NewBoard returns a board of the given size. Blocked squares stop slides and
// cannot be landed on; leaps pass over them. The server judges the board, so a
// bad one is the error of each query on it.
func NewBoard(rows, columns int64, blocked ...Square) *Board {
	blocked = slices.Clone(blocked)
	slices.SortFunc(blocked, compareSquares)
	return &Board{rows: rows, columns: columns, blocked: slices.Compact(blocked)}
}

func compareSquares(a, b Square) int {
	return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column))
}

// Size returns the numbers of rows and columns.
func (b *Board) Size() (rows, columns int64) { return b.rows, b.columns }

// Blocked returns the blocked squares, row by row from the bottom left.
func (b *Board) Blocked() []Square { return slices.Clone(b.blocked) }

func (b *Board) hasBlocked() bool { return len(b.blocked) > 0 }

// longestRoute bounds the steps of a route on b.
func (b *Board) longestRoute() int64 {
	side := func(n int64) int64 { return min(max(n, 0), chess.MaxRouteSteps) }
	return min(side(b.rows)*side(b.columns), chess.MaxRouteSteps)
}

func (b *Board) message() *pb.Board {
	if b == nil {
		return nil
	}
	b.once.Do(func() {
		b.wire = b.smallestMessage()
		b.encoded, _ = proto.Marshal(b.wire) // it has no strings, so it cannot fail
	})
	return b.wire
}

// encoding returns the encoded message, or nil for the infinite board.
func (b *Board) encoding() []byte {
	if b.message() == nil {
		return nil
	}
	return b.encoded
}

// smallestMessage gives the blocked squares as a list or as a bitmap. Of a bad
// board it gives just enough for the server to say what is wrong.
func (b *Board) smallestMessage() *pb.Board {
	const listedSquareBytes = 8
	message := &pb.Board{Rows: b.rows, Columns: b.columns}
	listed := b.blocked
	board, err := chess.NewBoard(b.rows, b.columns)
	offBoard := slices.IndexFunc(listed, func(s Square) bool { return !board.Contains(chess.Square(s)) })
	switch {
	case err != nil || board.CheckSearchable() != nil:
		listed = listed[:min(1, len(listed))]
	case offBoard >= 0:
		listed = listed[offBoard : offBoard+1]
	case len(listed)*listedSquareBytes > board.Area()/8:
		message.BlockedBitmap, listed = b.bitmap(board), nil
	}
	for _, square := range listed {
		message.Blocked = append(message.Blocked, square.message())
	}
	return message
}

func (b *Board) bitmap(board chess.Board) []byte {
	bitmap := make([]byte, (board.Area()+7)/8)
	for _, square := range b.blocked {
		index := board.Index(chess.Square(square))
		bitmap[index/8] |= 1 << (index % 8)
	}
	return bitmap
}
