package reach

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
)

// Squares is a queue of squares with their moves, sorted by moves, row and column. Each
// is stored as its difference from the one before it, which usually takes three bytes.
type Squares struct {
	varints      []byte
	count        int
	added, taken entry
}

type entry struct {
	square chess.Square
	moves  int64
}

func (s *Squares) add(square chess.Square, moves int64) {
	d := s.added.square.To(square)
	s.varints = binary.AppendVarint(s.varints, moves-s.added.moves)
	s.varints = binary.AppendVarint(s.varints, d.Rows)
	s.varints = binary.AppendVarint(s.varints, d.Columns)
	s.added = entry{square, moves}
	s.count++
}

// Take removes and returns the first square, which must exist.
func (s *Squares) Take() (square chess.Square, moves int64) {
	s.taken.moves += s.takeVarint()
	s.taken.square.Row += s.takeVarint()
	s.taken.square.Column += s.takeVarint()
	s.count--
	return s.taken.square, s.taken.moves
}

func (s *Squares) takeVarint() int64 {
	value, size := binary.Varint(s.varints)
	s.varints = s.varints[size:]
	return value
}

// Len returns how many squares are left.
func (s *Squares) Len() int { return s.count }

// Bytes returns the memory that s holds, before any square is taken.
func (s *Squares) Bytes() int64 {
	const fixedBytes = 96
	return fixedBytes + int64(cap(s.varints))
}
