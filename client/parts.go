package client

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// A partBuffer gathers the results that are handed to the consumer together.
type partBuffer interface {
	// add adds up to so many answers from first on, and returns how many.
	add(answers *clientside.Answers, first, most int) int
	len() int
	isFull() bool
	reset()
}

// partItems is the most results that an iterator is handed between two looks at the context.
const partItems = 64

// A rowBuffer gathers a Result for each item.
type rowBuffer struct {
	results [partItems]Result
	filled  int
	routes  routeStore
}

func (b *rowBuffer) add(answers *clientside.Answers, first, most int) int {
	results := b.results[b.filled:min(partItems, b.filled+most)]
	for i := range results {
		if message := answers.Message(first + i); message != nil {
			results[i] = resultOf(message)
			continue
		}
		answer := answers.Plain(first + i)
		results[i] = Result{Outcome: Outcome(answer.Outcome), Moves: answer.Moves}
		if route := answers.Route(first + i); route != nil {
			results[i].Route = b.routes.copyOf(route)
		}
	}
	b.filled += len(results)
	return len(results)
}

func (b *rowBuffer) len() int     { return b.filled }
func (b *rowBuffer) isFull() bool { return b.filled == partItems }
func (b *rowBuffer) reset()       { b.filled = 0 }

// A columnBuffer gathers columns.
type columnBuffer struct {
	ResultColumns
	withRoutes bool
	routes     routeStore
}

func (b *columnBuffer) add(answers *clientside.Answers, first, most int) int {
	start := b.len()
	b.Outcomes = slices.Grow(b.Outcomes, most)[:start+most]
	b.Moves = slices.Grow(b.Moves, most)[:start+most]
	clientside.CopyColumns(answers, first, b.Outcomes[start:], b.Moves[start:])
	for i := 0; b.withRoutes && i < most; i++ {
		b.Routes = append(b.Routes, b.routes.copyOf(answers.Route(first+i)))
	}
	for i := 0; answers.HasMessages() && i < most; i++ {
		if message := answers.Message(first + i); message != nil {
			b.set(start+i, resultOf(message))
		}
	}
	return most
}

func (b *columnBuffer) set(i int, result Result) {
	b.Outcomes[i], b.Moves[i] = result.Outcome, result.Moves
	if !chess.Outcome(result.Outcome).HasMoves() {
		b.Moves[i] = -1
	}
	if b.withRoutes {
		b.Routes[i] = result.Route
	}
	if result.Err != nil {
		b.setError(i, result.Err)
	}
}

func (b *columnBuffer) len() int { return len(b.Outcomes) }

// isFull keeps routes to those of one response, since only that bounds their size.
func (b *columnBuffer) isFull() bool { return b.withRoutes }

func (b *columnBuffer) reset() {
	clear(b.Routes)
	b.ResultColumns = ResultColumns{Outcomes: b.Outcomes[:0], Moves: b.Moves[:0], Routes: b.Routes[:0]}
}

// A routeStore makes many short routes from few allocations.
type routeStore struct {
	legs  chess.Slab[Leg]
	steps chess.Slab[Step]
}

func (s *routeStore) copyOf(route chess.Route) Route {
	legs := s.legs.Take(len(route))
	for i, leg := range route {
		steps := s.steps.Take(len(leg.Steps))
		for j, step := range leg.Steps {
			steps[j] = Step{step.Piece, step.Rows, step.Columns}
		}
		legs[i] = Leg{Square(leg.Start), steps, leg.Times}
	}
	return legs
}
