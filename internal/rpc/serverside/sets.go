package serverside

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// SetQueries is some consecutive valid queries of columns, for sets of orthodox pieces on the
// infinite empty board. Most of a large batch is, and an Item for each would cost more than its formula.
type SetQueries struct {
	Sets    []chess.Set
	Offsets []chess.Offset
	Answers []chess.Answer // for the solver to fill

	sets    [setQueryItems]chess.Set
	offsets [setQueryItems]chess.Offset
	answers [setQueryItems]chess.Answer
}

const setQueryItems = 256

// Read reads such queries of a section from first on, and returns how many.
func (q *SetQueries) Read(section Section, first int) int {
	c, isColumns := section.(*columns)
	if !isColumns || c.kind != chess.Query || c.hasSizes() || c.converter.SharedBoard != (chess.Board{}) || c.converter.SharedBoardErr != nil {
		return 0
	}
	fromRows, fromColumns := c.numbers[rpc.FromRow][8*first:], c.numbers[rpc.FromColumn][8*first:]
	toRows, toColumns := c.numbers[rpc.ToRow][8*first:], c.numbers[rpc.ToColumn][8*first:]
	n := 0
	for i, index := range c.indexes[first:min(first+setQueryItems, c.Len())] {
		from := chess.Square{Row: rpc.NumberAt(fromRows, i), Column: rpc.NumberAt(fromColumns, i)}
		to := chess.Square{Row: rpc.NumberAt(toRows, i), Column: rpc.NumberAt(toColumns, i)}
		if int(index) >= len(c.dictionary) || c.dictionary[index].set == 0 || !from.InRange() || !to.InRange() {
			break
		}
		q.sets[i], q.offsets[i] = c.dictionary[index].set, from.To(to)
		n++
	}
	q.Sets, q.Offsets, q.Answers = q.sets[:n], q.offsets[:n], q.answers[:n]
	return n
}

// AddSets adds the answers to q.
func (r *Reply) AddSets(q *SetQueries) {
	c := &r.columns[chess.Query]
	outcomes, moves := c.outcomes, c.moves
	for _, answer := range q.Answers {
		if answer.Outcome == chess.Unreachable {
			answer.Moves = -1
		}
		outcomes = append(outcomes, byte(answer.Outcome))
		moves = rpc.AppendNumber(moves, answer.Moves)
	}
	c.outcomes, c.moves = outcomes, moves
}
