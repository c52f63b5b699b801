package knight

import "github.com/knightly/knightly/internal/chess"

// Runs returns a shortest route between two squares of an empty bounded board.
// There must be one.
//
// Most of the way is two runs of the moves on either side of the straight
// line. They stay within the rectangle that the two squares span, but for a
// zigzag, which needs one column beside it. What they leave is at least 4 and
// under 12 squares long: too far for the edges to matter, and near enough to
// finish by taking, each time, a move that lowers the distance.
func Runs(board chess.Board, from, to chess.Square) []chess.Run {
	d := from.To(to)
	folded := d.Fold()
	x, y := folded.Rows, folded.Columns
	ahead := d.Unfold(chess.Offset{Rows: 2, Columns: 1})

	var runs []chess.Run
	if x >= 2*y {
		zig, zag := ahead, d.Unfold(chess.Offset{Rows: 2, Columns: -1})
		if !board.Contains(from.Plus(zig)) {
			zig, zag = zag, zig
		}
		runs = append(runs, chess.Repeat(max(0, (x-2*y)/4-1), zig, zag), chess.Repeat(max(0, y-2), ahead))
	} else {
		aside := d.Unfold(chess.Offset{Rows: 1, Columns: 2})
		runs = append(runs, chess.Repeat(max(0, (2*x-y)/3-2), ahead), chess.Repeat(max(0, (2*y-x)/3-2), aside))
	}

	at := from
	for _, run := range runs {
		for _, leap := range run.Offsets {
			at = at.Plus(leap.Times(run.Times))
		}
	}
	for left, _ := DistanceOn(board, at, to); left > 0; left-- {
		leap := firstLeap(board, at, func(next chess.Square) bool {
			moves, reachable := DistanceOn(board, next, to)
			return reachable && moves < left
		})
		runs = chess.Extend(runs, leap)
		at = at.Plus(leap)
	}
	return runs
}

// BackAndForth returns a run of an even number of moves that ends where it starts.
// The knight must have a move, unless the number is 0.
func BackAndForth(board chess.Board, at chess.Square, moves int64) chess.Run {
	if moves == 0 {
		return chess.Run{}
	}
	out := firstLeap(board, at, func(chess.Square) bool { return true })
	return chess.Repeat(moves/2, out, out.Times(-1))
}

func firstLeap(board chess.Board, at chess.Square, accept func(chess.Square) bool) chess.Offset {
	for _, leap := range (chess.Offset{Rows: 2, Columns: 1}).Reflections() {
		if next := at.Plus(leap); board.Contains(next) && accept(next) {
			return leap
		}
	}
	panic("knight: no move from " + at.String())
}
