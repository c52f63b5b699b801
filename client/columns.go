package client

import (
	"context"
	"iter"
	"sync"

	"github.com/knightly/knightly/internal/calling/batch"
)

// QueryColumns is queries as parallel slices of one length: query i is element i of each.
// It is the fastest form, because a column is sent as it is.
type QueryColumns struct {
	Pieces     []Piece // that PieceIndex refers to
	PieceIndex []uint8 // may be empty if there is one piece

	StartRow, StartColumn   []int64
	TargetRow, TargetColumn []int64

	// Boards has none for the infinite empty board, one for all the queries, or one for each.
	Boards []*Board
}

// GameColumns is games as parallel slices of one length: game i is element i of each.
type GameColumns struct {
	Pieces     []Piece // that PieceIndex refers to; if there are none, the knight
	PieceIndex []uint8 // may be empty if there is at most one piece

	Rows, Columns             []int64
	PawnRow, PawnColumn       []int64
	PursuerRow, PursuerColumn []int64
}

// ResultColumns is results as parallel slices.
type ResultColumns struct {
	Outcomes []Outcome
	Moves    []int64       // -1 if Unreachable or Failed
	Routes   []Route       // empty without WithRoute
	Errors   map[int]error // the *Error of each item that has Failed, by its index here
}

// At returns result i.
func (r *ResultColumns) At(i int) Result {
	result := Result{Outcome: r.Outcomes[i], Moves: max(0, r.Moves[i])}
	if len(r.Routes) > 0 {
		result.Route = r.Routes[i]
	}
	if result.Outcome == Failed {
		result.Err = r.Errors[i]
	}
	return result
}

// SolveQueryColumns answers any number of queries, and resumes when a server fails, as
// SolveQueries does. Its error is a *BatchError, and comes with the results so far.
func (c *Client) SolveQueryColumns(
	ctx context.Context, queries QueryColumns, options ...CallOption,
) (ResultColumns, error) {
	return solveAllColumns(ctx, c, queries, len(queries.StartRow), options)
}

// SolveGameColumns is SolveQueryColumns for games.
func (c *Client) SolveGameColumns(
	ctx context.Context, games GameColumns, options ...CallOption,
) (ResultColumns, error) {
	return solveAllColumns(ctx, c, games, len(games.PursuerRow), options)
}

func solveAllColumns[C GameColumns | QueryColumns](
	ctx context.Context, c *Client, questions C, items int, options []CallOption,
) (ResultColumns, error) {
	all := ResultColumns{Outcomes: make([]Outcome, 0, items), Moves: make([]int64, 0, items)}
	// The caller may change its slices once this function has returned, but the batch's producer
	// runs on another goroutine. So returning waits for a producer that is copying the slices,
	// and a producer that starts later reads nothing.
	var reading sync.Mutex
	hasReturned := false
	defer func() {
		reading.Lock()
		defer reading.Unlock()
		hasReturned = true
	}()
	once := func(yield func(struct{}, C) bool) {
		reading.Lock()
		defer reading.Unlock()
		if !hasReturned {
			yield(struct{}{}, questions)
		}
	}
	for part, err := range SolveColumns(ctx, c, once, options...) {
		if err != nil {
			return all, err
		}
		all.Outcomes = append(all.Outcomes, part.Outcomes...)
		all.Moves = append(all.Moves, part.Moves...)
		all.Routes = append(all.Routes, part.Routes...)
		for i, err := range part.Errors {
			all.setError(part.First+i, err)
		}
	}
	return all, nil
}

func (r *ResultColumns) setError(i int, err error) {
	if r.Errors == nil {
		r.Errors = map[int]error{}
	}
	r.Errors[i] = err
}

// A ColumnPart is some consecutive results for one set of columns. They are valid only until the next part.
type ColumnPart[T any] struct {
	Tag   T   // the tag given with the columns
	First int // the index in the columns of the question that result 0 answers
	ResultColumns
}

// SolveColumns is SolveSlices for columns, and so answers a stream of any length in bounded memory.
// The columns may be reused as soon as their yield has returned.
// Columns that have unequal lengths, or an index past their pieces, end the batch after the earlier ones' results.
func SolveColumns[T any, C GameColumns | QueryColumns](
	ctx context.Context, c *Client, questions iter.Seq2[T, C], options ...CallOption,
) iter.Seq2[ColumnPart[T], error] {
	produce := func(producer *batch.Producer[T]) error {
		var columns anyColumns
		for tag, given := range questions {
			columns = anyColumnsOf(given, columns.Pieces)
			if err := columns.check(); err != nil {
				return err
			}
			if !producer.Submit(tag, columns.Len(), columns.pack) {
				break
			}
		}
		return nil
	}
	return func(yield func(ColumnPart[T], error) bool) {
		buffer := &columnBuffer{withRoutes: newCallConfig(options).options.Route}
		consume := func(tag T, first int) bool { return yield(ColumnPart[T]{tag, first, buffer.ResultColumns}, nil) }
		if err := runBatch(ctx, c, options, produce, buffer, consume); err != nil {
			yield(ColumnPart[T]{}, err)
		}
	}
}
