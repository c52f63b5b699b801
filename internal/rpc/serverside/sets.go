package serverside

import (
	"encoding/binary"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// A SetFormula gives the distance for a set of orthodox pieces.
type SetFormula = func(set chess.Set, d chess.Offset) (moves int64, reachable bool)

// mostSetQueries is some tens of microseconds of AddSets.
const mostSetQueries = 2048

// AddSets answers a section's items from first on, for as long as they are valid queries in
// columns that formulaOn has a formula for. Most of a large batch is, and an Item for each would cost more than its answer.
func (r *Reply) AddSets(section Section, first int, formulaOn func(chess.Board) SetFormula) (reachable, unreachable int) {
	c, isColumns := section.(*columns)
	if !isColumns || c.kind != chess.Query || c.hasSizes() || c.converter.SharedBoardErr != nil {
		return 0, 0
	}
	formula := formulaOn(c.converter.SharedBoard)
	if formula == nil {
		return 0, 0
	}
	results, end := &r.columns[chess.Query], min(first+mostSetQueries, c.Len())
	outcomes, moves := slices.Grow(results.outcomes, end-first), slices.Grow(results.moves, 8*(end-first))
	for i := first; i < end; i++ {
		from := chess.Square{Row: c.number(rpc.FromRow, i), Column: c.number(rpc.FromColumn, i)}
		to := chess.Square{Row: c.number(rpc.ToRow, i), Column: c.number(rpc.ToColumn, i)}
		index := int(c.indexes[i])
		if index >= len(c.dictionary) || c.dictionary[index].set == 0 || !from.InRange() || !to.InRange() {
			break
		}
		n, isReachable := formula(c.dictionary[index].set, from.To(to))
		outcome := chess.Reachable
		if !isReachable {
			outcome, n = chess.Unreachable, -1
			unreachable++
		}
		outcomes, moves = append(outcomes, byte(outcome)), binary.LittleEndian.AppendUint64(moves, uint64(n))
	}
	reachable = len(outcomes) - len(results.outcomes) - unreachable
	results.outcomes, results.moves = outcomes, moves
	return reachable, unreachable
}
