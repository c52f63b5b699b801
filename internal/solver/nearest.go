package solver

import (
	"cmp"
	"context"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// NearestBytes is the memory that Nearest holds for each start.
const NearestBytes = 32

// A match is one start's nearest target so far.
type match struct {
	start, target int32
	moves         chess.Distance
}

// Nearest gives found the nearest target of each of v's starts, in any order. found must not wait.
func (s *Session) Nearest(
	ctx context.Context, v *chess.Survey, options chess.Options, found func(start int, _ chess.Nearest) error,
) error {
	defer s.Pause()
	matches := make([]match, len(v.Starts))
	for start := range matches {
		matches[start] = match{start: int32(start), moves: chess.NoRoute}
	}
	findMatches := s.matchByPairs
	if prefersSearches(v, 1) {
		findMatches = s.matchBySearch
	}
	if err := findMatches(ctx, v, matches); err != nil {
		return err
	}

	// The routes to one target can share a search, if they are asked together.
	sharers := make([]int32, len(v.Targets))
	for _, m := range matches {
		if m.moves != chess.NoRoute {
			sharers[m.target]++
		}
	}
	if options.Route {
		slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.target, b.target) })
	}
	for _, m := range matches {
		nearest, err := s.nearestOf(ctx, v, m, options, Place{sharers: sharers[m.target], end: fromTarget})
		if err == nil {
			err = found(int(m.start), nearest)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nearestOf completes a match. Its route is the one that a query would give.
func (s *Session) nearestOf(
	ctx context.Context, v *chess.Survey, m match, options chess.Options, place Place,
) (chess.Nearest, error) {
	q := v.Query(v.Starts[m.start], v.Targets[m.target])
	answer, overflow := m.moves.Answer()
	if overflow != nil {
		return chess.Nearest{}, aboutPair(&q, overflow)
	}
	nearest := chess.Nearest{Target: int(m.target), Result: chess.Result{Answer: answer}}
	if !options.WantsRouteOf(answer) {
		return nearest, nil
	}
	err := s.solveInCall(ctx, &q, options, place, &nearest.Result)
	return nearest, aboutPair(&q, err)
}

func (s *Session) matchByPairs(ctx context.Context, v *chess.Survey, matches []match) error {
	pairs := int64(len(v.Starts)) * int64(len(v.Targets))
	if pairs > chess.MaxMatrixDistances && !v.Board.Searchable() {
		return fault.New(fault.LimitExceeded, "targets",
			"%d starts and %d targets make %d pairs, more than max_matrix_distances, %d; "+
				"only a board of up to max_search_squares has no such limit",
			len(v.Starts), len(v.Targets), pairs, chess.MaxMatrixDistances)
	}
	estimate := plainEstimate(v.Piece)
	for i, start := range v.Starts {
		// The target that seems nearest comes first, since its distance lets the estimate rule out most others.
		likeliest, least := 0, chess.NoRoute
		for j, target := range v.Targets {
			if moves := estimate(start.To(target)); moves < least {
				likeliest, least = j, moves
			}
		}
		err := s.tryTarget(ctx, v, &matches[i], likeliest, estimate)
		for j := 0; j < len(v.Targets) && err == nil; j++ {
			if j != likeliest {
				err = s.tryTarget(ctx, v, &matches[i], j, estimate)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// tryTarget gives a match another target, if that is nearer, or as near and earlier in the list.
func (s *Session) tryTarget(
	ctx context.Context, v *chess.Survey, m *match, target int, estimate func(chess.Offset) chess.Distance,
) error {
	maxMoves := min(v.MaxMoves, m.moves)
	if m.moves != chess.NoRoute && target > int(m.target) {
		if m.moves == 0 {
			return s.takeTurnOften(ctx)
		}
		maxMoves--
	}
	q := v.Query(v.Starts[m.start], v.Targets[target])
	moves, err := s.distanceOfPair(ctx, &q, maxMoves, estimate)
	if err == nil && moves != chess.NoRoute {
		m.target, m.moves = int32(target), moves
	}
	return aboutPair(&q, err)
}

func (s *Session) matchBySearch(ctx context.Context, v *chess.Survey, matches []match) error {
	t, err := s.preparedFor(ctx, v)
	if err != nil {
		return err
	}
	var together, alone []*match
	for i, start := range v.Starts {
		if needsOwnSearch(v, start) {
			alone = append(alone, &matches[i])
		} else {
			together = append(together, &matches[i])
		}
	}
	bytes := wave.RivalsBytes(t.grid, len(v.Targets)) + t.grid.AmongBytes(v.Board)
	bytes += wave.GoalsBytes(t.grid, 3*len(v.Starts)+len(v.Targets))
	return s.runSearches(ctx, v, 1+len(alone), bytes, func(meter *budget.Meter) error {
		grid := t.grid.Among(v.Board)
		if err := matchFromTargets(v, grid, together, meter); err != nil {
			return err
		}
		return matchFromStarts(v, grid, alone, meter)
	})
}

// matchFromTargets makes one search back from all the targets.
func matchFromTargets(v *chess.Survey, grid *wave.Grid, matches []*match, meter *budget.Meter) error {
	if len(matches) == 0 {
		return nil
	}
	starts := make([]chess.Square, len(matches))
	for i, m := range matches {
		starts[i] = v.Starts[m.start]
	}
	goals := wave.NewGoals(grid, starts)
	byGoal := slices.Repeat([]match{{moves: chess.NoRoute}}, goals.Count)
	err := goals.SeekFromAll(grid.Reversed(), v.Targets, v.MaxMoves, meter, func(goal, target, moves int32) {
		byGoal[goal] = match{target: target, moves: chess.Distance(moves)}
	})
	for i, goal := range goals.Numbers {
		matches[i].target, matches[i].moves = byGoal[goal].target, byGoal[goal].moves
	}
	return err
}

// matchFromStarts makes a search from each start, as far as its nearest target.
func matchFromStarts(v *chess.Survey, grid *wave.Grid, matches []*match, meter *budget.Meter) error {
	if len(matches) == 0 {
		return nil
	}
	goals := wave.NewGoals(grid, v.Targets)
	firstTarget := make([]int32, goals.Count)
	for target, goal := range slices.Backward(goals.Numbers) {
		firstTarget[goal] = int32(target)
	}
	for _, m := range matches {
		found := func(goal, moves int32) {
			if m.moves == chess.NoRoute || firstTarget[goal] < m.target {
				m.target, m.moves = firstTarget[goal], chess.Distance(moves)
			}
		}
		start := v.Starts[m.start]
		seek := func() error { return goals.Seek(grid, start, 1, v.MaxMoves, meter, found) }
		if err := asMover(v, grid, start, seek); err != nil {
			return err
		}
	}
	return nil
}
