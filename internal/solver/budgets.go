package solver

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/knightly/knightly/internal/solver/budget"
)

// The budgets count work, not time, so that every server refuses the same questions.
var (
	// PieceBudget is the most that the table of one piece may cost.
	PieceBudget = budget.Budget{Probes: 1_000_000_000, Bytes: 32 << 20}
	// SearchBudget is the most that a question or a map may cost on a board too large to search whole.
	SearchBudget = budget.Budget{Probes: 300_000_000, Bytes: 32 << 20}
)

// Work is tried within each of a few budgets in turn, so that only the hardest waits for the memory that it needs.
var (
	tinyBudget   = budget.Budget{Probes: 6000, Bytes: 64 << 10}
	smallBudget  = budget.Budget{Probes: smallProbes, Bytes: smallBytes * 2 / 3}
	mediumBudget = budget.Budget{Probes: 10_000_000, Bytes: 4 << 20}

	quickBudgets  = []budget.Budget{tinyBudget, smallBudget}
	pieceBudgets  = []budget.Budget{smallBudget, mediumBudget, PieceBudget}
	searchBudgets = []budget.Budget{tinyBudget, smallBudget, mediumBudget, SearchBudget}
)

// reservation allows for what work holds between one count of its memory and the next.
func reservation(limit budget.Budget) int64 { return limit.Bytes * 5 / 4 }

// runAdmitted calls work with each budget in turn, until one is not exceeded. The work holds otherBytes besides.
func (s *Session) runAdmitted(
	ctx context.Context, budgets []budget.Budget, otherBytes int64, work func(*budget.Meter) error,
) (err error) {
	for _, limit := range budgets {
		// Where work needs more than there is, it has the room to itself: to refuse
		// it would make an answer depend on the server.
		if err := s.startWork(ctx, limit.Probes, min(reservation(limit)+otherBytes, s.gate.Memory())); err != nil {
			return err
		}
		err = s.metered(ctx, limit, work)
		if !errors.Is(err, budget.ErrExceeded) {
			break
		}
	}
	return err
}

func (s *Session) metered(ctx context.Context, limit budget.Budget, work func(*budget.Meter) error) error {
	defer s.endWork()
	return work(budget.NewMeter(limit, s.checkpoint(ctx)))
}

// runSpareWork is for work that only helps later questions, while the caller has its answer
// already. It stops the work well before the caller's deadline, and may leave it undone.
func (s *Session) runSpareWork(ctx context.Context, bytes int64, work func(*budget.Meter)) {
	if deadline, hasDeadline := ctx.Deadline(); hasDeadline {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	if !s.startSpareWork(ctx, bytes) {
		return
	}
	defer s.endWork()
	if meter := budget.Unlimited(s.checkpoint(ctx)); meter.Checkpoint() == nil {
		work(meter)
	}
}

// startSpareWork reports whether spare work may start. If so, endWork must follow.
//
// Queries on a small board never wait for memory, so their spare work does not either. On a large board
// it must wait its turn: a crowd's searches fill the room for work just when an index would help most.
func (s *Session) startSpareWork(ctx context.Context, bytes int64) bool {
	if bytes > smallBytes {
		return s.startWork(ctx, math.MaxInt64, bytes) == nil
	}
	s.isLarge = s.job.TryReserve(bytes)
	return s.isLarge
}
