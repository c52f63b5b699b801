package chess

import (
	"crypto/sha256"
	"fmt"

	"github.com/knightly/knightly/internal/chess/fault"
)

// A Board is a valid board. The zero Board is infinite and empty. A bounded one
// has row 1, column 1 at its bottom left.
type Board struct {
	rows, columns int64
	walls         *squareSet
	men           *men
}

// A BoardKey is the same for boards that were made alike.
type BoardKey struct {
	rows, columns int64
	blocked       [sha256.Size]byte
	hasMen        bool
}

// NewBoard returns an empty bounded board.
func NewBoard(rows, columns int64) (Board, *fault.Error) {
	if rows == 0 && columns == 0 {
		return Board{}, fault.New(fault.InvalidBoard, "board.rows",
			"0 is outside 1 to 10^18; a board needs rows and columns, unless it is infinite")
	}
	if rows < 1 || rows > MaxCoordinate {
		return Board{}, badSide("board.rows", rows)
	}
	if columns < 1 || columns > MaxCoordinate {
		return Board{}, badSide("board.columns", columns)
	}
	return Board{rows: rows, columns: columns}, nil
}

// EmptyBoard returns the empty board that the API's fields describe.
func EmptyBoard(rows, columns int64, infinite bool) (Board, *fault.Error) {
	switch {
	case !infinite:
		return NewBoard(rows, columns)
	case rows != 0 || columns != 0:
		return Board{}, fault.New(fault.ConflictingFields, "board.infinite", "cannot be given together with a size, %dx%d", rows, columns)
	default:
		return Board{}, nil
	}
}

func badSide(field string, side int64) *fault.Error {
	return fault.New(fault.InvalidBoard, field, "%d is outside 1 to 10^18", side)
}

// Rows returns the number of rows of a bounded board.
func (b Board) Rows() int64 { return b.rows }

// Columns returns the number of columns of a bounded board.
func (b Board) Columns() int64 { return b.columns }

// Width returns the shorter side of a bounded board.
func (b Board) Width() int64 { return min(b.rows, b.columns) }

// Bounded reports whether b has edges.
func (b Board) Bounded() bool { return b.rows != 0 }

// HasAtMost reports whether b has no more than the given number of squares.
func (b Board) HasAtMost(squares int64) bool { return b.Bounded() && b.rows <= squares/b.columns }

// Searchable reports whether b is small enough to search whole.
func (b Board) Searchable() bool { return b.HasAtMost(MaxSearchSquares) }

// Cleared returns b with no walls and no men.
func (b Board) Cleared() Board { return Board{rows: b.rows, columns: b.columns} }

// Area returns the number of squares, which must fit an int.
func (b Board) Area() int { return int(b.rows * b.columns) }

// Index numbers the squares from 0 up to Area, row by row from the bottom left.
func (b Board) Index(s Square) int { return int((s.Row-1)*b.columns + s.Column - 1) }

// SquareAt undoes Index.
func (b Board) SquareAt(index int) Square {
	return Square{int64(index)/b.columns + 1, int64(index)%b.columns + 1}
}

// Contains reports whether s lies on b.
func (b Board) Contains(s Square) bool {
	return !b.Bounded() || uint64(s.Row-1) < uint64(b.rows) && uint64(s.Column-1) < uint64(b.columns)
}

// Room returns how many times in a row a leap fits between s and the edge, or Unlimited.
func (b Board) Room(s Square, leap Offset) int64 {
	room := func(at, side, step int64) int64 {
		switch {
		case side == 0 || step == 0:
			return Unlimited
		case step > 0:
			return (side - at) / step
		default:
			return (at - 1) / -step
		}
	}
	return min(room(s.Row, b.rows, leap.Rows), room(s.Column, b.columns, leap.Columns))
}

// Key identifies b in a cache.
func (b Board) Key() BoardKey {
	key := BoardKey{rows: b.rows, columns: b.columns}
	switch {
	case b.men != nil:
		key.blocked, key.hasMen = b.men.digest, true
	case b.walls != nil:
		key.blocked = b.walls.digest
	}
	return key
}

func (b Board) String() string {
	if !b.Bounded() {
		return "infinite"
	}
	return fmt.Sprintf("%dx%d", b.rows, b.columns)
}
