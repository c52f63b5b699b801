package sparse

import (
	"cmp"
	"slices"
	"sort"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// A rookField has the distances from one square for a piece that only slides along rows and columns, as the rook does.
//
// To such a piece, a run of empty rows is as good as one: a slide crosses any number of them, and from each
// the same slides are open. So is a run of columns. It searches a board on which each run has shrunk to one line.
type rookField struct {
	meter         *budget.Meter
	rows, columns shrunkAxis
	shrunk        chess.Question // is a query from the start
	search        *search.Search
}

// A shrunkAxis has the first coordinate of each line of a shrunk board, in order.
type shrunkAxis []int64

func movesAsARook(piece *chess.Piece) bool {
	return !slices.ContainsFunc(piece.Moves(), func(m chess.Move) bool {
		return m.Range != chess.Unlimited || m.Leap.Fold() != chess.Offset{Rows: 1}
	})
}

func (s Solver) newRookField(q *chess.Question) (field, error) {
	const blockedProbes, blockedBytes = 32, 64
	count := q.Board.BlockedCount()
	if err := cmp.Or(s.Meter.Spend(blockedProbes*count), s.Meter.Hold(blockedBytes*count)); err != nil {
		return nil, err
	}
	rows, columns := []int64{q.From.Row}, []int64{q.From.Column}
	for x := range q.Board.BlockedSquares() {
		rows, columns = append(rows, x.Row), append(columns, x.Column)
	}
	f := &rookField{meter: s.Meter, rows: shrink(rows, q.Board.Rows()), columns: shrink(columns, q.Board.Columns())}
	board, _ := chess.NewBoard(int64(len(f.rows)), int64(len(f.columns)))
	if !board.Searchable() {
		return nil, budget.ErrUnproved
	}
	probes, bytes := search.Probes(q.Piece, board), search.Bytes(q.Piece, board)
	if err := cmp.Or(s.Meter.Spend(probes), s.Meter.Hold(bytes)); err != nil {
		return nil, err
	}

	blocked := make([]chess.Square, 0, count)
	for x := range q.Board.BlockedSquares() {
		blocked = append(blocked, f.shrunkSquare(x))
	}
	board, _ = board.Block(blocked, nil)
	f.shrunk = chess.Question{Kind: chess.Query, Piece: q.Piece, Board: board, From: f.shrunkSquare(q.From)}
	f.search = search.New(q.Piece, board, f.shrunk.From)
	return f, nil
}

// shrink keeps a line for each of some coordinates, and one for each run
// of others. The side is that of the board, or 0 if it is infinite.
func shrink(coordinates []int64, side int64) (axis shrunkAxis) {
	slices.Sort(coordinates)
	if first := coordinates[0]; side == 0 || first > 1 {
		axis = append(axis, first-1)
	}
	for _, coordinate := range slices.Compact(coordinates) {
		axis = append(axis, coordinate)
		if side == 0 || coordinate < side {
			axis = append(axis, coordinate+1)
		}
	}
	return slices.Compact(axis)
}

// lineOf counts from 1. The first line also stands for all that come before it.
func (axis shrunkAxis) lineOf(coordinate int64) int64 {
	return int64(max(1, sort.Search(len(axis), func(i int) bool { return axis[i] > coordinate })))
}

// coordinateOf undoes lineOf. Of the line that has a given coordinate, it returns that one.
func (axis shrunkAxis) coordinateOf(line, preferred int64) int64 {
	if line == axis.lineOf(preferred) {
		return preferred
	}
	return axis[line-1]
}

func (f *rookField) shrunkSquare(x chess.Square) chess.Square {
	return chess.Square{Row: f.rows.lineOf(x.Row), Column: f.columns.lineOf(x.Column)}
}

// To implements field.
func (f *rookField) To(target chess.Square) (chess.Distance, error) {
	x := f.shrunkSquare(target)
	knowsTarget := func(whole *search.Search) bool { return whole.Knows(x) }
	err := f.search.ExtendUntil(knowsTarget, budget.Unlimited(f.meter.Checkpoint))
	return f.search.Distance(x), err
}

// Find implements field.
func (f *rookField) Find(target chess.Square, withRoute bool) (found search.Found, err error) {
	found.Distance, err = f.To(target)
	if err != nil || !withRoute || found.Distance == chess.NoRoute {
		return found, err
	}
	realSquare := func(x chess.Square) chess.Square {
		row, column := f.rows.coordinateOf(x.Row, target.Row), f.columns.coordinateOf(x.Column, target.Column)
		return chess.Square{Row: row, Column: column}
	}
	q := f.shrunk
	q.To = f.shrunkSquare(target)
	found.Runs, err = search.Trace(&q, int64(found.Distance), f.search.LowerBound, f.meter)
	at := q.From
	for _, run := range found.Runs { // A shortest route never repeats a slide, so each run has one.
		next := at.Plus(run.Offsets[0])
		run.Offsets[0] = realSquare(at).To(realSquare(next))
		at = next
	}
	return found, err
}
