package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/astar"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

// raceWeight is how many probes of the other searches take about as long as one of a race.
const raceWeight = 8

// findByAiming answers q by A* where that serves, and otherwise by a race. It returns the work, even if it gives up.
func (s *Session) findByAiming(
	ctx context.Context, t *terrain, q *chess.Question, need need,
) (found search.Found, probes int64, err error) {
	// The most for its stacks lets a search of the largest board run beside a piece's proof.
	const leastStackBytes, mostStackBytes = 32 << 10, 6 << 20
	markBytes := astar.Bytes(q.Board)
	stackBytes := min(leastStackBytes+markBytes, mostStackBytes, s.gate.Memory()-markBytes)
	limit := budget.Budget{Probes: 2 * search.Probes(q.Piece, q.Board), Bytes: stackBytes}
	if t.finder == nil || stackBytes < leastStackBytes {
		return s.findByRace(ctx, q, s.raceBudget(q, need), need)
	}
	estimate, err := s.estimateFor(ctx, q)
	if err != nil {
		return found, 0, err
	}
	probes, err = s.runOnBoard(ctx, q, limit, markBytes+stackBytes, func(meter *budget.Meter) (err error) {
		found, err = t.finder.Find(q.WithEndsVacated(), estimate, need == needRoute, meter)
		return err
	})
	return found, probes, err
}

// raceBudget lets a race spend about half the time of the search that would follow it.
func (s *Session) raceBudget(q *chess.Question, need need) budget.Budget {
	probes := wholeSearchProbes(q) / raceWeight / 2
	switch {
	case search.Bytes(q.Piece, q.Board) > s.gate.Memory():
		probes *= 2 // No search may be able to follow it.
	case need == needAnswer:
		probes /= wavesInWholeSearch
	}
	probes = max(probes, tinyBudget.Probes)
	const bytesPerProbe = 8
	return budget.Budget{Probes: probes, Bytes: min(max(bytesPerProbe*probes, tinyBudget.Bytes), mediumBudget.Bytes)}
}

// findByRace needs no prepared board, and no memory but for the squares that it looks at.
func (s *Session) findByRace(
	ctx context.Context, q *chess.Question, limit budget.Budget, need need,
) (found search.Found, probes int64, err error) {
	q = q.WithEndsVacated()
	if q.Board.IsOccupied(q.To) {
		return found, 0, budget.ErrUnproved // A race cannot land on a man.
	}
	err = s.withTable(ctx, q, []budget.Budget{limit}, func(known sparse.Solver) (err error) {
		found, err = race(q, known.Estimate(q.Piece), need, known.Meter)
		probes = raceWeight * known.Meter.Used().Probes
		return err
	})
	return found, probes, err
}

func race(q *chess.Question, estimate search.Estimate, need need, meter *budget.Meter) (search.Found, error) {
	// An estimate that is further out than this is no guide, as in a maze.
	detour := 64 + int64(min(estimate(q.From.To(q.To)), chess.MaxSearchSquares))/2
	var found search.Found
	err := meter.Try(meter.Left(), func() (err error) {
		found, err = search.Race{Estimate: estimate, Detour: detour}.Run(q, meter)
		return err
	})
	if err != nil || need != needRoute || found.Distance == chess.NoRoute {
		return found, err
	}
	found.Runs, err = search.Trace(q, int64(found.Distance),
		func(x chess.Square) chess.Distance { return estimate(q.From.To(x)) }, meter)
	if errors.Is(err, chess.ErrRouteTooLong) {
		return search.Found{}, budget.ErrUnproved // It may have been a dead end.
	}
	return found, err
}
