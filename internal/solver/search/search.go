// Package search finds distances on a bounded board by breadth-first search.
package search

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// A Search holds the distances from one square. It goes only as far as it has
// been asked to, and can go on later. It is not safe for concurrent use.
type Search struct {
	board  chess.Board
	moves  []chess.Move
	marks  []int32 // by Board.Index: blocked, unseen, or the distance plus one
	unseen int     // how many squares have that mark

	// The squares that have yet to be moved from are frontier[done:], and then next,
	// which are one move further. Both are nil once the search is complete.
	frontier, next []int32
	done           int
}

const (
	blocked = -1
	unseen  = 0
)

// Bytes returns about the most memory that a search takes. Its two frontiers are
// rings as thick as the piece's longest move, which for a rook is the whole board.
func Bytes(piece *chess.Piece, board chess.Board) int64 {
	area, side := int64(board.Area()), max(board.Rows(), board.Columns())
	var reach int64
	for _, m := range piece.Moves() {
		reach = max(reach, m.Leap.Reach()*min(m.Range, side))
	}
	return 4 * (area + min(area, 2*4*side*reach))
}

// New starts a search of a searchable board from an open square.
func New(piece *chess.Piece, board chess.Board, start chess.Square) *Search {
	s := &Search{board: board, moves: piece.Moves(), marks: make([]int32, board.Area()), unseen: board.Area() - 1}
	for index := range board.BlockedIndexes() {
		if s.marks[index] != blocked {
			s.marks[index] = blocked
			s.unseen--
		}
	}
	s.marks[board.Index(start)] = 1
	s.frontier = []int32{int32(board.Index(start))}
	return s
}

// Bytes returns the memory that s holds now, its piece and its board included.
func (s *Search) Bytes() int64 {
	const moveBytes = 40
	return int64(4*(len(s.marks)+cap(s.frontier)+cap(s.next))+moveBytes*len(s.moves)) + s.board.Bytes()
}

// Complete reports whether every distance is known.
func (s *Search) Complete() bool { return s.frontier == nil }

// Knows reports whether the distance to target is known.
func (s *Search) Knows(target chess.Square) bool {
	return s.Complete() || s.marks[s.board.Index(target)] != unseen
}

// Distance returns a known distance, and whether there is a way.
func (s *Search) Distance(target chess.Square) (moves int64, reachable bool) {
	mark := s.marks[s.board.Index(target)]
	return int64(mark) - 1, mark > 0
}

const squaresBetweenChecks = 256

// ExtendUntil searches on until enough reports true, or the search is complete.
// It calls checkpoint every so often, and stops with its error.
func (s *Search) ExtendUntil(enough func(*Search) bool, checkpoint func() error) error {
	for !s.Complete() && !enough(s) {
		if err := checkpoint(); err != nil {
			return err
		}
		for i := 0; i < squaresBetweenChecks && !s.Complete(); i++ {
			s.moveFrom(s.frontier[s.done])
			s.advance()
		}
	}
	return nil
}

// advance moves on to the next square of the frontier.
func (s *Search) advance() {
	s.done++
	if s.done == len(s.frontier) {
		s.frontier, s.next, s.done = s.next, s.frontier[:0], 0
	}
	if len(s.frontier) == 0 || s.unseen == 0 {
		s.frontier, s.next = nil, nil
	}
}

// moveFrom marks the squares that are one move from the given one.
//
// A ride stops at a square that is no further from the start than its own
// origin, because that square's ride covers the rest as cheaply. So each square
// is crossed once in each direction, and sliders too cost time linear in the area.
func (s *Search) moveFrom(index int32) {
	rows, columns := s.board.Rows(), s.board.Columns()
	row, column := int64(index/int32(columns)), int64(index%int32(columns))
	marks, next := s.marks, s.marks[index]+1
	for i := range s.moves {
		m := &s.moves[i]
		r, c := row, column
		for range m.Range {
			r, c = r+m.Leap.Rows, c+m.Leap.Columns
			if uint64(r) >= uint64(rows) || uint64(c) >= uint64(columns) {
				break
			}
			to := r*columns + c
			if marks[to] == unseen {
				marks[to] = next
				s.next = append(s.next, int32(to))
				s.unseen--
			} else if marks[to] != next {
				break
			}
		}
	}
}

// Runs returns a shortest route to a target that is known to be reachable. It
// keeps to one move for as long as it can, which keeps the runs few, and gives
// up once they are more than a route may hold.
func (s *Search) Runs(target chess.Square) []chess.Run {
	var runs []chess.Run
	var lastMove int
	at := target
	for left, _ := s.Distance(target); left > 0 && len(runs) <= chess.MaxRouteSteps; left-- {
		from, found := s.origin(at, s.moves[lastMove])
		for i := 0; !found; i++ {
			from, found = s.origin(at, s.moves[i])
			lastMove = i
		}
		runs = chess.ExtendBy(runs, from.To(at), s.moves[lastMove].Leap)
		at = from
	}
	slices.Reverse(runs)
	return runs
}

// origin returns a square one move nearer the start from which m leads to at.
func (s *Search) origin(at chess.Square, m chess.Move) (chess.Square, bool) {
	want := s.marks[s.board.Index(at)] - 1
	for range m.Range {
		at = at.Plus(m.Leap.Times(-1))
		if !s.board.Contains(at) || s.marks[s.board.Index(at)] == blocked {
			break
		}
		if s.marks[s.board.Index(at)] == want {
			return at, true
		}
	}
	return chess.Square{}, false
}
