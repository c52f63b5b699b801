// Package search finds distances among blocked squares: from one square to all
// by breadth-first search, and between two by a search that is aimed.
package search

import (
	"github.com/knightly/knightly/internal/chess"
)

// A Search holds the distances from one square. It goes only as far as it has
// been asked to, and can go on later. It is not safe for concurrent use.
type Search struct {
	board  chess.Board
	leaps  []stride // the moves that have a range of 1
	rides  []stride
	lame   []lameStride
	marks  []int32 // by Board.Index: blocked, unseen, or the distance plus one
	unseen int     // how many squares have that mark

	// The squares that have yet to be moved from are frontier[done:], and then next,
	// which are one move further. Both are nil once the search is complete.
	frontier, next []int32
	done           int
}

// A stride is a move in terms of Board.Index.
type stride struct {
	indexes, columns int
	times            int64
}

func strideOf(m chess.Move, board chess.Board) stride {
	return stride{int(m.Leap.Rows*board.Columns() + m.Leap.Columns), int(m.Leap.Columns), m.Range}
}

const (
	blocked = -1
	unseen  = 0
)

// Probes returns the most work that a search takes.
func Probes(piece *chess.Piece, board chess.Board) int64 {
	return int64(board.Area()) * piece.Probes()
}

// Bytes returns about the most memory that a search takes. Its two frontiers are
// rings as thick as the piece's longest move, which for a rook is the whole board.
func Bytes(piece *chess.Piece, board chess.Board) int64 {
	area, side := int64(board.Area()), max(board.Rows(), board.Columns())
	return 4 * (area + min(area, 2*4*side*min(piece.Reach(), side)))
}

// New starts a search of a searchable board from an open square.
func New(piece *chess.Piece, board chess.Board, start chess.Square) *Search {
	s := newUnstarted(piece, board)
	s.start(start, 1)
	return s
}

func newUnstarted(piece *chess.Piece, board chess.Board) *Search {
	s := &Search{board: board, marks: blockedMarks(board), unseen: board.Area() - int(board.BlockedCount())}
	for _, m := range piece.Moves() {
		switch {
		case m.Path != chess.NoPath:
			s.lame = append(s.lame, lameStrideOf(m, board))
		case m.Range == 1:
			s.leaps = append(s.leaps, strideOf(m, board))
		default:
			s.rides = append(s.rides, strideOf(m, board))
		}
	}
	return s
}

func blockedMarks(board chess.Board) []int32 {
	marks, bitmap := make([]int32, board.Area(), board.Area()+7), board.Bitmap()
	if bitmap == nil {
		for square := range board.BlockedSquares() {
			marks[board.Index(square)] = blocked
		}
	}
	for i, eight := range bitmap {
		if eight != 0 {
			*(*[8]int32)(marks[8*i : 8*i+8]) = marksOfByte[eight]
		}
	}
	return marks
}

var marksOfByte = func() (marks [256][8]int32) {
	for i := range 256 * 8 {
		marks[i/8][i%8] = blocked * int32(i/8>>(i%8)&1)
	}
	return marks
}()

// start adds a square to the frontier, unless it has been reached.
func (s *Search) start(square chess.Square, mark int32) {
	if index := s.board.Index(square); s.marks[index] == unseen {
		s.marks[index] = mark
		s.unseen--
		s.frontier = append(s.frontier, int32(index))
	}
}

// Bytes returns the memory that s holds now, its board included.
func (s *Search) Bytes() int64 {
	const fixedBytes, strideBytes = 256, 24
	bytes := fixedBytes + 4*(cap(s.marks)+cap(s.frontier)+cap(s.next)) + strideBytes*(cap(s.leaps)+cap(s.rides))
	for _, leap := range s.lame {
		bytes += 4*strideBytes + 8*cap(leap.path)
	}
	return int64(bytes) + s.board.Bytes()
}

// Complete reports whether every distance is known.
func (s *Search) Complete() bool { return s.frontier == nil }

// Knows reports whether the distance to target is known.
func (s *Search) Knows(target chess.Square) bool {
	return s.Complete() || s.marks[s.board.Index(target)] != unseen
}

// Distance returns the distance to target, or NoRoute if the search has not reached it.
func (s *Search) Distance(target chess.Square) chess.Distance {
	mark := s.marks[s.board.Index(target)]
	return chess.DistanceOf(int64(mark)-1, mark > 0)
}

// LowerBound returns the distance to an open square if that is known, and otherwise the least that it can be.
// A search may stop within a level, so an unseen square may be as near as the furthest that it has seen.
func (s *Search) LowerBound(target chess.Square) chess.Distance {
	if s.Knows(target) {
		return s.Distance(target)
	}
	// Every square as near as the frontier has been seen, and a mark is a distance plus one.
	return chess.Distance(s.marks[s.frontier[0]])
}

const squaresBetweenChecks = 256

// ExtendUntil searches on until enough reports true, or the search is complete.
// It calls checkpoint every so often, and stops with its error.
func (s *Search) ExtendUntil(enough func(*Search) bool, checkpoint func() error) error {
	for !s.Complete() && !enough(s) {
		if err := checkpoint(); err != nil {
			return err
		}
		for left := squaresBetweenChecks; left > 0 && !s.Complete(); {
			squares := s.frontier[s.done:min(len(s.frontier), s.done+left)]
			s.moveFrom(squares)
			s.advance(len(squares))
			left -= len(squares)
		}
	}
	return nil
}

// advance moves on by the given number of squares of the frontier.
func (s *Search) advance(squares int) {
	s.done += squares
	if s.done == len(s.frontier) {
		s.frontier, s.next, s.done = s.next, s.frontier[:0], 0
	}
	if len(s.frontier) == 0 || s.unseen == 0 {
		s.frontier, s.next = nil, nil
	}
}

// moveFrom marks the squares that are one move from the given ones, which are equally far from the start.
//
// A ride stops at a square that is no further from the start than its own
// origin, because that square's ride covers the rest as cheaply. So each square
// is crossed once in each direction, and sliders too cost time linear in the area.
func (s *Search) moveFrom(squares []int32) {
	marks, next, columns := s.marks, s.next, uint(s.board.Columns())
	mark := marks[squares[0]] + 1
	for _, index := range squares {
		from, column := int(index), int(uint32(index)%uint32(columns))
		for _, leap := range s.leaps {
			if to := from + leap.indexes; uint(to) < uint(len(marks)) && marks[to] == unseen && uint(column+leap.columns) < columns {
				marks[to] = mark
				next = append(next, int32(to))
			}
		}
		for _, ride := range s.rides {
			next = ride.mark(marks, next, from, column, columns, mark)
		}
		for i := range s.lame {
			next = s.lame[i].mark(marks, next, from, column, columns, mark)
		}
	}
	s.unseen -= len(next) - len(s.next)
	s.next = next
}

// mark gives the unseen squares of one ride their mark, and appends them to next.
func (ride stride) mark(marks, next []int32, to, column int, columns uint, mark int32) []int32 {
	for range ride.times {
		to += ride.indexes
		column += ride.columns
		if uint(to) >= uint(len(marks)) || uint(column) >= columns {
			break
		}
		if marks[to] == unseen {
			marks[to] = mark
			next = append(next, int32(to))
		} else if marks[to] != mark {
			break
		}
	}
	return next
}
