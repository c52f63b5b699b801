package chess

import (
	"cmp"
	"iter"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
)

// Compare orders squares row by row from the bottom left.
func (s Square) Compare(other Square) int {
	if s.Row != other.Row {
		return cmp.Compare(s.Row, other.Row)
	}
	return cmp.Compare(s.Column, other.Column)
}

// Block returns the empty board b with walls on the listed squares, and on those whose
// bit is set in bitmap: square i, in the order of Index, is bit i%8 of byte i/8.
func (b Board) Block(squares []Square, bitmap []byte) (Board, *fault.Error) {
	if err := cmp.Or(b.checkBitmap(bitmap), b.CheckBlocked(squares)); err != nil {
		return Board{}, err
	}
	b.walls = b.setOf(squares, bitmap)
	return b, nil
}

// CheckBlocked says why one of squares cannot be blocked on b.
func (b Board) CheckBlocked(squares []Square) *fault.Error {
	return b.checkListed("board.blocked", squares)
}

func (b Board) checkListed(field string, squares []Square) *fault.Error {
	i := slices.IndexFunc(squares, func(s Square) bool { return !b.holds(s) })
	switch {
	case i < 0:
		return nil
	case b.Bounded():
		return fault.New(fault.SquareOffBoard, field, "%v is off the %v board", squares[i], b)
	default:
		return fault.New(fault.OutOfRange, field, "%v is outside -10^18 to 10^18", squares[i])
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

// Empty reports whether b has no walls and no men.
func (b Board) Empty() bool { return b.walls == nil && b.men == nil }

// Open reports whether a piece can stand on s, and move on.
func (b Board) Open(s Square) bool { return b.Contains(s) && !b.Blocks(s) }

// Blocks reports whether s, which must lie on b, has a wall or a man.
func (b Board) Blocks(s Square) bool { return b.walls.has(b, s) || b.men.has(b, s) }

// IsWall reports whether s, which must lie on b, has a wall.
func (b Board) IsWall(s Square) bool { return b.walls.has(b, s) }

// BlockedCount returns the number of walls and men.
func (b Board) BlockedCount() int64 {
	if b.walls == nil {
		return b.men.count()
	}
	return int64(b.walls.count) + b.men.count()
}

// Bitmap returns the walls as Block takes them, or nil if b lists them. The caller must not change it.
func (b Board) Bitmap() []byte {
	if b.walls == nil {
		return nil
	}
	return b.walls.bitmap
}

// BlockedSquares yields the walls and then the men, each row by row from the bottom left.
func (b Board) BlockedSquares() iter.Seq[Square] {
	if b.men == nil {
		return b.walls.squares(b)
	}
	return func(yield func(Square) bool) {
		for s := range b.walls.squares(b) {
			if !yield(s) {
				return
			}
		}
		b.Men(yield)
	}
}

// Bytes returns the memory that b's walls and men hold.
func (b Board) Bytes() int64 {
	if b.men == nil {
		return b.walls.bytes()
	}
	return b.walls.bytes() + b.men.placed.bytes()
}
