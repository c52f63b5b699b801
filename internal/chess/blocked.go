package chess

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
)

// blockedSquares has a list or a bitmap, so that few squares never cost a board's whole area.
type blockedSquares struct {
	listed []Square // sorted by Compare
	bitmap []byte
	count  int
	digest [sha256.Size]byte
}

const listedSquareBytes = 16

// Compare orders squares row by row from the bottom left.
func (s Square) Compare(other Square) int {
	if s.Row != other.Row {
		return cmp.Compare(s.Row, other.Row)
	}
	return cmp.Compare(s.Column, other.Column)
}

// Block returns the empty board b with the listed squares blocked, and those whose
// bit is set in bitmap: square i, in the order of Index, is bit i%8 of byte i/8.
func (b Board) Block(squares []Square, bitmap []byte) (Board, *fault.Error) {
	if err := cmp.Or(b.checkBitmap(bitmap), b.CheckBlocked(squares)); err != nil {
		return Board{}, err
	}
	var blocked *blockedSquares
	switch {
	case len(bitmap) > 0 || b.HasAtMost(8*listedSquareBytes*int64(len(squares))):
		blocked = b.asBitmap(squares, bitmap)
	case len(squares) > 0:
		blocked = asList(squares)
	}
	if blocked != nil && blocked.count > 0 {
		b.blocked = blocked
	}
	return b, nil
}

// CheckBlocked says why one of squares cannot be blocked on b.
func (b Board) CheckBlocked(squares []Square) *fault.Error {
	i := slices.IndexFunc(squares, func(s Square) bool { return !b.holds(s) })
	switch {
	case i < 0:
		return nil
	case b.Bounded():
		return fault.New(fault.SquareOffBoard, "board.blocked", "%v is off the %v board", squares[i], b)
	default:
		return fault.New(fault.OutOfRange, "board.blocked", "%v is outside -10^18 to 10^18", squares[i])
	}
}

func (b Board) checkBitmap(bitmap []byte) *fault.Error {
	const field = "board.blocked_bitmap"
	switch {
	case len(bitmap) == 0:
		return nil
	case !b.Bounded():
		return fault.New(fault.InvalidBoard, field, "the infinite board cannot have one; list its squares in blocked")
	case !b.HasAtMost(MaxCoordinate):
		return fault.New(fault.InvalidBoard, field, "the %v board is too large for one; list its squares in blocked", b)
	}
	area := b.rows * b.columns
	if want := (area + 7) / 8; int64(len(bitmap)) != want {
		return fault.New(fault.InvalidBoard, field, "has %d bytes, but the %v board needs %d", len(bitmap), b, want)
	}
	if used := area % 8; used != 0 && bitmap[len(bitmap)-1]>>used != 0 {
		return fault.New(fault.InvalidBoard, field, "has a bit set past the last square of the %v board", b)
	}
	return nil
}

func (b Board) asBitmap(squares []Square, bitmap []byte) *blockedSquares {
	blocked := &blockedSquares{bitmap: make([]byte, (b.Area()+7)/8)}
	copy(blocked.bitmap, bitmap)
	for _, square := range squares {
		index := b.Index(square)
		blocked.bitmap[index/8] |= 1 << (index % 8)
	}
	blocked.count = countOnes(blocked.bitmap)
	blocked.digest = sha256.Sum256(blocked.bitmap)
	return blocked
}

// countOnes goes a word at a time, since each chunk of a batch brings its board again.
func countOnes(bitmap []byte) (count int) {
	for ; len(bitmap) >= 8; bitmap = bitmap[8:] {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(bitmap))
	}
	for _, eight := range bitmap {
		count += bits.OnesCount8(eight)
	}
	return count
}

func asList(squares []Square) *blockedSquares {
	listed := slices.Compact(slices.SortedFunc(slices.Values(squares), Square.Compare))
	content := make([]byte, 0, listedSquareBytes*len(listed))
	for _, square := range listed {
		content = binary.LittleEndian.AppendUint64(content, uint64(square.Row))
		content = binary.LittleEndian.AppendUint64(content, uint64(square.Column))
	}
	// A list is shorter than its board's bitmap, so the two never have the same content.
	return &blockedSquares{listed: listed, count: len(listed), digest: sha256.Sum256(content)}
}

// Empty reports whether no square of b is blocked.
func (b Board) Empty() bool { return b.blocked == nil }

// Open reports whether a piece can stand on s.
func (b Board) Open(s Square) bool { return b.Contains(s) && !b.Blocks(s) }

// Blocks reports whether s, which must lie on b, is blocked.
func (b Board) Blocks(s Square) bool {
	switch {
	case b.blocked == nil:
		return false
	case b.blocked.bitmap != nil:
		index := uint(b.Index(s))
		return b.blocked.bitmap[index/8]>>(index%8)&1 != 0
	default:
		_, listed := slices.BinarySearchFunc(b.blocked.listed, s, Square.Compare)
		return listed
	}
}

// BlockedCount returns the number of blocked squares.
func (b Board) BlockedCount() int64 {
	if b.blocked == nil {
		return 0
	}
	return int64(b.blocked.count)
}

// Bitmap returns the blocked squares as Block takes them, or nil if b lists them. The caller must not change it.
func (b Board) Bitmap() []byte {
	if b.blocked == nil {
		return nil
	}
	return b.blocked.bitmap
}

// BlockedSquares yields the blocked squares, row by row from the bottom left.
func (b Board) BlockedSquares() iter.Seq[Square] {
	if b.blocked != nil && b.blocked.bitmap == nil {
		return slices.Values(b.blocked.listed)
	}
	return func(yield func(Square) bool) {
		for i, eight := range b.Bitmap() {
			for ; eight != 0; eight &= eight - 1 {
				if !yield(b.SquareAt(8*i + bits.TrailingZeros8(eight))) {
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
	return int64(listedSquareBytes*cap(b.blocked.listed) + len(b.blocked.bitmap))
}
