package chess

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A Board is a valid board. The zero Board is the infinite one; any other has
// row 1, column 1 at its bottom left.
type Board struct {
	rows, columns int64
	blocked       *blockedSquares
}

// blockedSquares keeps both forms as they came, because turning a short list
// into a bitmap would cost the whole area.
type blockedSquares struct {
	indexes []int32 // sorted
	bitmap  []byte
	digest  [sha256.Size]byte
}

// A BoardKey is the same for boards that were made alike.
type BoardKey struct {
	rows, columns int64
	blocked       [sha256.Size]byte
}

// NewBoard returns an empty bounded board.
func NewBoard(rows, columns int64) (Board, *fault.Error) {
	if rows < 1 || rows > MaxCoordinate {
		return Board{}, badSide("board.rows", rows)
	}
	if columns < 1 || columns > MaxCoordinate {
		return Board{}, badSide("board.columns", columns)
	}
	return Board{rows: rows, columns: columns}, nil
}

func badSide(field string, side int64) *fault.Error {
	return fault.New(fault.InvalidBoard, field, "%d is outside 1 to 10^18", side)
}

// Block returns b with the listed squares blocked, and those whose bit is set
// in bitmap: square i, in the order of Index, is bit i%8 of byte i/8.
func (b Board) Block(squares []Square, bitmap []byte) (Board, *fault.Error) {
	if len(squares) == 0 && len(bitmap) == 0 {
		return b, nil
	}
	if err := b.CheckSearchable(); err != nil {
		return Board{}, err
	}
	if err := b.checkBitmap(bitmap); err != nil {
		return Board{}, err
	}
	blocked := &blockedSquares{indexes: make([]int32, len(squares))}
	for i, square := range squares {
		if !b.Contains(square) {
			return Board{}, fault.New(fault.SquareOffBoard, "board.blocked", "%v is off the %v board", square, b)
		}
		blocked.indexes[i] = int32(b.Index(square))
	}
	if slices.ContainsFunc(bitmap, func(eight byte) bool { return eight != 0 }) {
		blocked.bitmap = slices.Clone(bitmap)
	} else if len(squares) == 0 {
		return b, nil
	}
	slices.Sort(blocked.indexes)

	content := binary.AppendUvarint(nil, uint64(len(squares)))
	for _, index := range blocked.indexes {
		content = binary.AppendUvarint(content, uint64(index))
	}
	blocked.digest = sha256.Sum256(append(content, blocked.bitmap...))
	b.blocked = blocked
	return b, nil
}

func (b Board) checkBitmap(bitmap []byte) *fault.Error {
	const field = "board.blocked_bitmap"
	if len(bitmap) == 0 {
		return nil
	}
	if want := (b.Area() + 7) / 8; len(bitmap) != want {
		return fault.New(fault.InvalidBoard, field, "has %d bytes, but the %v board needs %d", len(bitmap), b, want)
	}
	if used := b.Area() % 8; used != 0 && bitmap[len(bitmap)-1]>>used != 0 {
		return fault.New(fault.InvalidBoard, field, "has a bit set past the last square of the %v board", b)
	}
	return nil
}

// CheckSearchable refuses a bounded board that is too large to search.
func (b Board) CheckSearchable() *fault.Error {
	if b.rows > MaxSearchSquares/b.columns {
		return fault.New(fault.LimitExceeded, "board",
			"%v has more than max_search_squares, %d; only the plain knight on an empty board has no limit", b, MaxSearchSquares)
	}
	return nil
}

// Rows returns the number of rows of a bounded board.
func (b Board) Rows() int64 { return b.rows }

// Columns returns the number of columns of a bounded board.
func (b Board) Columns() int64 { return b.columns }

// Bounded reports whether b has edges.
func (b Board) Bounded() bool { return b.rows != 0 }

// Empty reports whether no square of b is blocked.
func (b Board) Empty() bool { return b.blocked == nil }

// Area returns the number of squares of a searchable board.
func (b Board) Area() int { return int(b.rows * b.columns) }

// Index numbers the squares of a searchable board from 0, row by row from the bottom left.
func (b Board) Index(s Square) int { return int((s.Row-1)*b.columns + s.Column - 1) }

// Contains reports whether s lies on b.
func (b Board) Contains(s Square) bool {
	return !b.Bounded() || uint64(s.Row-1) < uint64(b.rows) && uint64(s.Column-1) < uint64(b.columns)
}

// Blocks reports whether s, which must lie on b, is blocked.
func (b Board) Blocks(s Square) bool {
	return b.blocked != nil && b.blocked.has(b.Index(s))
}

func (b *blockedSquares) has(index int) bool {
	_, listed := slices.BinarySearch(b.indexes, int32(index))
	return listed || b.bitmap != nil && b.bitmap[index/8]>>(index%8)&1 != 0
}

// BlockedIndexes yields the Index of each blocked square at least once.
func (b Board) BlockedIndexes() iter.Seq[int] {
	return func(yield func(int) bool) {
		if b.blocked == nil {
			return
		}
		for _, index := range b.blocked.indexes {
			if !yield(int(index)) {
				return
			}
		}
		for i, eight := range b.blocked.bitmap {
			for ; eight != 0; eight &= eight - 1 {
				if !yield(8*i + bits.TrailingZeros8(eight)) {
					return
				}
			}
		}
	}
}

// Bytes returns the memory that b's blocked squares hold.
func (b Board) Bytes() int64 {
	if b.blocked == nil {
		return 0
	}
	return int64(4*len(b.blocked.indexes) + len(b.blocked.bitmap))
}

// Key identifies b in a cache.
func (b Board) Key() BoardKey {
	key := BoardKey{rows: b.rows, columns: b.columns}
	if b.blocked != nil {
		key.blocked = b.blocked.digest
	}
	return key
}

func (b Board) String() string { return fmt.Sprintf("%dx%d", b.rows, b.columns) }
