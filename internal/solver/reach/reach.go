// Package reach finds the squares that a piece can reach within some moves, on a board of any size.
//
// It is a breadth-first search that keeps its marks in tiles of 8×8, which it makes as it comes
// to them. So it needs no prepared board, and its time and memory follow the squares that it finds.
package reach

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// ErrTooMany is the error of a reach that has more than chess.MaxSearchSquares, or is endless.
var ErrTooMany = errors.New("the reach has too many squares")

// Bytes returns the memory with which From answers on any searchable board. On a larger
// board it is enough for chess.MaxSearchSquares that are not too scattered.
func Bytes(board chess.Board) int64 {
	const fixedBytes = 64 << 10
	if !board.Searchable() {
		const squareBytes = 15 // This includes a square's part of its tile.
		return fixedBytes + squareBytes*chess.MaxSearchSquares
	}
	// Tiles are counted apart, since on a narrow board each has few squares. One may be in both fronts.
	const squareBytes, tileBytes = 8, 128
	tileCount := (board.Rows()/tileSide + 1) * (board.Columns()/tileSide + 1)
	return fixedBytes + squareBytes*int64(board.Area()) + tileBytes*tileCount
}

type searcher struct {
	piece *chess.Piece
	board chess.Board
	meter *budget.Meter

	tiles       tiles
	front, next []patch
	marked      int64 // counts the squares of all levels, the next included
	heldBytes   int64
	found       *Squares
}

// A patch is some squares of one tile.
type patch struct {
	tile    int32
	squares uint64
}

// From returns the squares within the given moves of a start.
func From(
	piece *chess.Piece, board chess.Board, start chess.Square, maxMoves int64, meter *budget.Meter,
) (*Squares, error) {
	s := &searcher{piece: piece, board: board.Vacated(start), meter: meter, found: new(Squares)}
	s.mark(start)
	for moves := int64(0); len(s.next) > 0; moves++ {
		s.takeLevel(moves)
		if moves == maxMoves {
			break
		}
		if bits.OnesCount64(uint64(moves)) <= 1 {
			if err := s.checkWaysOut(maxMoves - moves); err != nil {
				return nil, err
			}
		}
		if err := s.moveFront(); err != nil {
			return nil, err
		}
	}
	return s.found, s.holdMemory()
}

// takeLevel makes the next level the front, and adds its squares to those found.
func (s *searcher) takeLevel(moves int64) {
	s.front, s.next = s.next, s.front[:0]
	for i, p := range s.front {
		t := &s.tiles.list[p.tile]
		s.front[i].squares, t.seen, t.next = t.next, t.seen|t.next, 0
	}
	cornerOf := func(p patch) chess.Square { return s.tiles.list[p.tile].corner }
	slices.SortFunc(s.front, func(a, b patch) int { return cornerOf(a).Compare(cornerOf(b)) })
	for rest := s.front; len(rest) > 0; {
		abreast := 1
		for abreast < len(rest) && cornerOf(rest[abreast]).Row == cornerOf(rest[0]).Row {
			abreast++
		}
		for row := range tileSide {
			for _, p := range rest[:abreast] {
				for inRow := p.squares & (0xff << (tileSide * row)); inRow != 0; inRow &= inRow - 1 {
					s.found.add(s.tiles.firstOf(p.tile, inRow), moves)
				}
			}
		}
		rest = rest[abreast:]
	}
}

func (s *searcher) moveFront() error {
	for _, p := range s.front {
		for rest := p.squares; rest != 0; rest &= rest - 1 {
			if from := s.tiles.firstOf(p.tile, rest); !s.board.IsOccupied(from) {
				if err := s.moveFrom(from); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *searcher) moveFrom(from chess.Square) error {
	moves := s.piece.Moves()
	for i := range moves {
		m := &moves[i]
		to := from.Plus(m.Leap)
		if !s.board.Contains(to) || s.board.IsWall(to) || m.Path != chess.NoPath && s.board.BlocksPath(from, *m) {
			continue
		}
		if s.mark(to) && m.Range > 1 {
			if err := s.rideOn(to, m); err != nil {
				return err
			}
		}
	}
	return s.spend(s.piece.Probes())
}

// rideOn marks the rest of a ride that has made its first leap.
// It stops at a square of an earlier level, whose own ride covers the rest.
func (s *searcher) rideOn(at chess.Square, m *chess.Move) error {
	const suspiciousLeaps = 100
	for leaps := int64(1); leaps < m.Range && !s.board.IsOccupied(at); leaps++ {
		at = at.Plus(m.Leap)
		if !s.board.Contains(at) || s.board.IsWall(at) || !s.mark(at) {
			break
		}
		err := s.spend(1)
		if err == nil && leaps == suspiciousLeaps {
			err = s.checkWayOut(at, m, m.Range)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mark puts a square in the next level, unless it is in an earlier one. It reports whether it is in the next.
func (s *searcher) mark(square chess.Square) bool {
	index, bit := s.tiles.find(square)
	t := &s.tiles.list[index]
	if t.seen&bit != 0 {
		return false
	}
	if t.next == 0 {
		s.next = append(s.next, patch{tile: index})
	}
	if t.next&bit == 0 {
		s.marked++
	}
	t.next |= bit
	return true
}

// checkWaysOut saves the search for a reach that is sure to be too large, since some leap can be repeated too often.
func (s *searcher) checkWaysOut(movesLeft int64) error {
	from := s.tiles.firstOf(s.front[0].tile, s.front[0].squares)
	for _, m := range s.piece.Moves() {
		if err := s.checkWayOut(from, &m, movesLeft); err != nil {
			return err
		}
	}
	return nil
}

// checkWayOut fails with ErrTooMany if a leap, played up to the given times from a square, alone reaches too much.
func (s *searcher) checkWayOut(from chess.Square, m *chess.Move, times int64) error {
	if min(times, s.board.Room(from, m.Leap)) < chess.MaxSearchSquares || s.board.IsOccupied(from) {
		return nil
	}
	line := chess.Sweep{
		Landing: from.Plus(m.Leap), Shift: m.Leap, Times: chess.MaxSearchSquares, Leap: m.Leap, Leaps: 1, Path: m.Path,
	}
	if !s.board.Obstructs(line) {
		return ErrTooMany
	}
	return s.meter.Spend(s.board.SweepProbes(line))
}

func (s *searcher) spend(probes int64) error {
	if s.marked > chess.MaxSearchSquares {
		return ErrTooMany
	}
	return cmp.Or(s.meter.Spend(probes), s.holdMemory())
}

func (s *searcher) holdMemory() error {
	const patchBytes = 16
	more := s.tiles.bytes() + patchBytes*int64(cap(s.front)+cap(s.next)) + s.found.Bytes() - s.heldBytes
	s.heldBytes += more
	return s.meter.Hold(more)
}
