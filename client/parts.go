package client

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// partItems is the most results that an iterator is handed between two looks at the context.
const partItems = 64

// A rowBuffer is the batch.Buffer that makes a Result of each answer.
type rowBuffer struct {
	results [partItems]Result
	filled  int
	routes  routeStore
}

func (b *rowBuffer) Add(answers *clientside.Answers, first, limit int) int {
	results := b.results[b.filled:min(partItems, b.filled+limit)]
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

func (b *rowBuffer) Len() int     { return b.filled }
func (b *rowBuffer) IsFull() bool { return b.filled == partItems }
func (b *rowBuffer) Reset()       { b.filled = 0 }

// A columnBuffer is the batch.Buffer that makes ResultColumns of the answers.
type columnBuffer struct {
	ResultColumns
	withRoutes bool
	routes     routeStore
}

func (b *columnBuffer) Add(answers *clientside.Answers, first, limit int) int {
	start := b.Len()
	b.Outcomes = slices.Grow(b.Outcomes, limit)[:start+limit]
	b.Moves = slices.Grow(b.Moves, limit)[:start+limit]
	clientside.CopyColumns(answers, first, b.Outcomes[start:], b.Moves[start:])
	for i := 0; b.withRoutes && i < limit; i++ {
		b.Routes = append(b.Routes, b.routes.copyOf(answers.Route(first+i)))
	}
	for i := 0; answers.HasMessages() && i < limit; i++ {
		if message := answers.Message(first + i); message != nil {
			b.set(start+i, resultOf(message))
		}
	}
	return limit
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

func (b *columnBuffer) Len() int { return len(b.Outcomes) }

// IsFull keeps the routes in the buffer to those of one response, since nothing else bounds their size.
func (b *columnBuffer) IsFull() bool { return b.withRoutes }

func (b *columnBuffer) Reset() {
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
