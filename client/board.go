package client

import (
	"math/bits"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/batch"
	"github.com/knightly/knightly/internal/chess"
)

// A Board is a board for queries. It never changes. Give many queries
// the same *Board, and a batch sends it once a chunk. A nil *Board is the infinite empty board.
type Board struct {
	rows, columns int64
	infinite      bool

	// The blocked squares are those of base, if there is one, and those of listed or
	// bitmap, whichever is smaller. A base has no base of its own, and no men.
	base   *Board
	listed []Square // sorted
	bitmap []byte   // as in the API

	occupied []Square // sorted

	once    sync.Once
	encoded *batch.Board
}

// NewBoard returns a board of the given size. Blocked squares stop slides and
// cannot be landed on; leaps pass over them. The server judges the board, so a
// bad one is the error of each query on it.
func NewBoard(rows, columns int64, blocked ...Square) *Board {
	const listedSquareBytes = 8 // on the wire
	b := &Board{rows: rows, columns: columns}
	board, err := chess.NewBoard(rows, columns)
	if err != nil || !board.HasAtMost(8*listedSquareBytes*int64(len(blocked))-1) || firstOff(board, blocked) >= 0 {
		b.listed = sortedSquares(slices.Clone(blocked))
		return b
	}
	b.bitmap = make([]byte, (board.Area()+7)/8)
	for _, square := range blocked {
		index := board.Index(chess.Square(square))
		b.bitmap[index/8] |= 1 << (index % 8)
	}
	return b
}

// NewInfiniteBoard returns the board that has no edges, with some squares blocked.
func NewInfiniteBoard(blocked ...Square) *Board {
	return &Board{infinite: true, listed: sortedSquares(slices.Clone(blocked))}
}

// Block returns a board that is b with more squares blocked. The two share the memory for b's own.
func (b *Board) Block(squares ...Square) *Board {
	more := b.extended()
	more.listed = sortedSquares(slices.Concat(more.listed, squares))
	return more
}

// Occupy returns a board that is b with men on some more squares. The two share the memory for b's blocked squares.
//
// Men stop slides and lame leaps as blocked squares do, with two exceptions. The man on a route's start is the one
// that moves, and a route's last move may land on a man. Unlike blocked squares, men may change from
// call to call at no cost: a server keeps what it has prepared for the rest of the board.
func (b *Board) Occupy(squares ...Square) *Board {
	more := b.extended()
	more.occupied = sortedSquares(slices.Concat(more.occupied, squares))
	return more
}

// extended returns a new board that is like b, and has a base.
func (b *Board) extended() *Board {
	if b == nil {
		b = NewInfiniteBoard()
	}
	more := &Board{rows: b.rows, columns: b.columns, infinite: b.infinite, base: b}
	if b.base != nil {
		more.base, more.listed, more.occupied = b.base, b.listed, b.occupied
	}
	return more
}

func sortedSquares(squares []Square) []Square {
	slices.SortFunc(squares, func(a, b Square) int { return chess.Square(a).Compare(chess.Square(b)) })
	return slices.Compact(squares)
}

// firstOff returns the index of the first square that is off the board, or -1.
func firstOff(board chess.Board, squares []Square) int {
	return slices.IndexFunc(squares, func(s Square) bool { return !board.Contains(chess.Square(s)) })
}

// Infinite reports whether b has no edges.
func (b *Board) Infinite() bool { return b == nil || b.infinite }

// Size returns the numbers of rows and columns, which are 0 for an infinite board.
func (b *Board) Size() (rows, columns int64) {
	if b == nil {
		return 0, 0
	}
	return b.rows, b.columns
}

// Blocked returns the blocked squares, row by row from the bottom left.
func (b *Board) Blocked() []Square {
	if b == nil {
		return nil
	}
	if b.base != nil {
		return sortedSquares(append(b.base.Blocked(), b.listed...))
	}
	squares := slices.Clone(b.listed)
	for i, eight := range b.bitmap {
		for ; eight != 0; eight &= eight - 1 {
			index := int64(8*i + bits.TrailingZeros8(eight))
			squares = append(squares, Square{1 + index/b.columns, 1 + index%b.columns})
		}
	}
	return squares
}

// Occupied returns the squares that have men, row by row from the bottom left.
func (b *Board) Occupied() []Square {
	if b == nil {
		return nil
	}
	return slices.Clone(b.occupied)
}

func (b *Board) isEmpty() bool {
	return len(b.listed)+len(b.bitmap)+len(b.occupied) == 0 && (b.base == nil || b.base.isEmpty())
}

// message returns nil for a nil board.
func (b *Board) message() *pb.Board {
	if b == nil {
		return nil
	}
	message := b.ownMessage()
	if b.base != nil {
		proto.Merge(message, b.base.ownMessage())
	}
	return message
}

// encoding returns b as a batch sends it, which is the same pointer every time. It returns nil
// for a nil board. It is small enough to be inlined, so that a query with no board pays for no call.
func (b *Board) encoding() *batch.Board {
	if b == nil {
		return nil
	}
	return b.encodeOnce()
}

// encodeOnce encodes b on its first call. The base's part is shared by all the boards that have that base.
func (b *Board) encodeOnce() *batch.Board {
	b.once.Do(func() {
		var parts [][]byte
		if b.base != nil {
			parts = slices.Clone(b.base.encoding().Parts)
		}
		own, _ := proto.Marshal(b.ownMessage()) // The message has no strings, so this cannot fail.
		b.encoded = &batch.Board{Parts: append(parts, own)}
	})
	return b.encoded
}

// ownMessage returns b without its base's squares. Of a bad board,
// it gives just enough for the server to say what is wrong.
func (b *Board) ownMessage() *pb.Board {
	return &pb.Board{
		Rows: b.rows, Columns: b.columns, Infinite: b.infinite,
		Blocked: b.listMessages(b.listed), BlockedBitmap: b.bitmap, Occupied: b.listMessages(b.occupied),
	}
}

func (b *Board) listMessages(squares []Square) []*pb.Square {
	board, err := chess.EmptyBoard(b.rows, b.columns, b.infinite)
	if err != nil {
		squares = squares[:min(1, len(squares))]
	} else if off := firstOff(board, squares); off >= 0 {
		squares = squares[off : off+1]
	}
	return squareMessages(squares)
}
