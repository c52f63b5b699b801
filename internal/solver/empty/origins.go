package empty

import (
	"iter"

	"github.com/knightly/knightly/internal/chess"
)

// listedByFormula is few, because the rides of the pieces that have a formula can be of any length.
const listedByFormula = 4

// Origins yields squares from which one move leads to x. Unless ListsAll, they are a
// choice, which has one that is nearer the start if x is that many moves from it.
func (f *Field) Origins(x chess.Square, moves int64) iter.Seq[chess.Square] {
	return func(yield func(chess.Square) bool) {
		var lengths []int64
		for _, back := range f.piece.Reversed().Moves() {
			lengths = f.rideLengths(lengths[:0], x, back, moves)
			for _, leaps := range lengths {
				if !yield(x.Plus(back.Leap.Times(leaps))) {
					return
				}
			}
		}
	}
}

// ListsAll reports whether Origins yields every origin of x.
func (f *Field) ListsAll(x chess.Square) bool {
	for _, back := range f.piece.Reversed().Moves() {
		if back.Range == chess.Unlimited && f.board.Room(x, back.Leap) > f.listed {
			return false
		}
	}
	return true
}

// rideLengths appends how far to go back from x by one move. Of a long ride it takes the
// shortest, the longest, and near the end of a route those that line up with the start.
func (f *Field) rideLengths(lengths []int64, x chess.Square, back chess.Move, moves int64) []int64 {
	room := min(back.Range, f.board.Room(x, back.Leap))
	isLong := back.Range == chess.Unlimited && room > f.listed
	for leaps := int64(1); leaps <= room && (!isLong || leaps < f.listed); leaps++ {
		lengths = append(lengths, leaps)
	}
	if !isLong {
		return lengths
	}
	lengths = append(lengths, room)
	if moves > 3 {
		return lengths
	}

	junctions, _ := f.piece.Reversed().Junctions(nil, back, x.To(f.start))
	if moves == 3 {
		for _, first := range f.piece.Leaps() {
			junctions, _ = f.piece.Reversed().Junctions(junctions, back, x.To(f.start.Plus(first)))
		}
	}
	for _, leaps := range junctions {
		if leaps <= room {
			lengths = append(lengths, leaps)
		}
	}
	return lengths
}
