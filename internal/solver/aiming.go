package solver

import (
	"context"
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

// aimedShare is how many probes of a whole search take about as long as two of an aimed one.
const aimedShare = 16

// bySearch answers on a board that can be searched whole, but tries first what costs less.
func (s *Session) bySearch(
	ctx context.Context, q *chess.Question, options chess.Options, place Place, result *chess.Result,
) error {
	found, err := s.findOnBoard(ctx, q, place, options.Route)
	if err != nil {
		return err
	}
	return fillResult(q, options, found, result)
}

func (s *Session) findOnBoard(
	ctx context.Context, q *chess.Question, place Place, withRoute bool,
) (search.Found, error) {
	probes, keys := search.Probes(q.Piece, q.Board), searchKeys(q)
	for _, end := range []end{place.end, 1 - place.end} {
		isGroupsOwn := end == place.end || place.sharers <= 1
		if _, isKept := s.cache.get(keys[end]); isKept && isGroupsOwn {
			return s.findByWholeSearch(ctx, q, end, withRoute)
		}
	}
	if probes > smallProbes {
		found, err := s.findByAiming(ctx, q, withRoute)
		if !budget.GaveUp(err) {
			return found, err
		}
	}
	end := place.end
	if place.sharers <= 1 {
		end = endFor(s.tally.add(keys, probes))
	}
	return s.findByWholeSearch(ctx, q, end, withRoute)
}

// findByAiming gives up once it has spent about half the time of a whole search. If
// earlier queries have spent that much at one of q's ends, it tries only what is tiny.
func (s *Session) findByAiming(ctx context.Context, q *chess.Question, withRoute bool) (found search.Found, err error) {
	keys, worth := searchKeys(q), search.Probes(q.Piece, q.Board)/aimedShare
	budgets := []budget.Budget{tinyBudget}
	sums := s.tally.add(keys, 0)
	if max(sums[0], sums[1]) < worth || search.Bytes(q.Piece, q.Board) > s.gate.Memory() {
		budgets = append(budgets, budget.Budget{Probes: worth, Bytes: min(8*worth, mediumBudget.Bytes)})
	}
	err = s.withTable(ctx, q, budgets, func(known sparse.Solver) (err error) {
		found, err = aim(q, known.Estimate(q.Piece), withRoute, known.Meter)
		s.tally.add(keys, known.Meter.Used().Probes)
		return err
	})
	return found, err
}

func aim(q *chess.Question, estimate search.Estimate, withRoute bool, meter *budget.Meter) (search.Found, error) {
	// An estimate that is further out than this is no guide, as in a maze.
	detour := 64 + int64(min(estimate(q.From.To(q.To)), chess.MaxSearchSquares))/2
	var found search.Found
	err := meter.Try(meter.Left(), func() (err error) {
		found, err = search.Race{Estimate: estimate, Detour: detour}.Run(q, meter)
		return err
	})
	if err != nil || !withRoute || found.Distance == chess.NoRoute {
		return found, err
	}
	found.Runs, err = search.Trace(q, int64(found.Distance),
		func(x chess.Square) chess.Distance { return estimate(q.From.To(x)) }, meter)
	if errors.Is(err, chess.ErrRouteTooLong) {
		return search.Found{}, budget.ErrUnproved // it may have been a dead end
	}
	return found, err
}
