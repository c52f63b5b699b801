package solver

import (
	"context"
	"errors"
	"fmt"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/count"
	"github.com/knightly/knightly/internal/solver/search"
	"github.com/knightly/knightly/internal/solver/sparse"
)

// A Count is the answer to a query, with the number of its shortest routes.
type Count struct {
	chess.Answer
	Routes string // is in decimal
}

// A count's last budget has room for its table of leaps, as well as for arithmetic of count.MaxProbes.
var countBudgets = []budget.Budget{
	tinyBudget, smallBudget, mediumBudget, {Probes: count.MaxProbes * 5 / 4, Bytes: SearchBudget.Bytes},
}

// Count counts q's shortest routes, modulo a number unless that is count.Exactly. The errors are as for Solve.
func (s *Session) Count(ctx context.Context, q *chess.Question, modulus uint64) (Count, error) {
	defer s.Pause()
	q = q.WithEndsVacated()
	var counted Count
	var err error
	switch {
	case q.From == q.To:
		return Count{chess.Reached(0, true), "1"}, nil
	case q.Board.Searchable():
		counted, err = s.countOnBoard(ctx, q, modulus)
	case q.Piece.Rides():
		return Count{}, refuseRidersCount(q)
	default:
		counted, err = s.countOnLargeBoard(ctx, q, modulus)
	}
	return counted, refusalOfCount(err)
}

func (s *Session) countOnBoard(ctx context.Context, q *chess.Question, modulus uint64) (counted Count, err error) {
	reversed := asSearched(q, fromTarget)
	limit := budget.Budget{Probes: CallProbes, Bytes: count.BoardBytes(q.Board)}
	bytes := min(limit.Bytes+search.Bytes(q.Piece, q.Board), s.gate.Memory())
	_, err = s.runOnBoard(ctx, q, limit, bytes, func(meter *budget.Meter) error {
		backwards := search.NewOn(s.gridOf(&reversed), q.To)
		knowsStart := func(whole *search.Search) bool { return whole.Knows(q.From) }
		if err := backwards.ExtendUntil(knowsStart, meter); err != nil {
			return err
		}
		counted.Answer, _ = backwards.Distance(q.From).Answer() // It is at most the area, and so fits.
		if counted.Outcome == chess.Unreachable {
			counted.Routes = "0"
			return nil
		}
		routes, err := count.OnBoard(q, backwards, modulus, meter)
		if err == nil {
			counted.Routes, err = count.Decimal(routes, meter)
		}
		return err
	})
	if errors.Is(err, budget.ErrOutOfProbes) {
		return Count{}, refuseCall(q.Board)
	}
	return counted, err
}

// countOnLargeBoard counts for a leaper, whose routes keep within a box once their length is known.
func (s *Session) countOnLargeBoard(ctx context.Context, q *chess.Question, modulus uint64) (Count, error) {
	var result chess.Result
	if err := s.SolveNext(ctx, q, chess.Options{}, Place{}, &result); err != nil {
		return Count{}, err
	}
	if result.Outcome == chess.Unreachable {
		return Count{result.Answer, "0"}, nil
	}
	box := sparse.BoxOfRoutes(q, result.Moves)
	cropped, budgets, err := box.Query(), countBudgets, refuseLargeCount(q)
	if cropped != nil {
		budgets = countBudgets[:len(countBudgets)-1] // A piece with very many leaps is quicker to count on a board.
	}
	if box.IsEmpty {
		var counted Count
		if counted, err = s.countByTable(ctx, q, result.Answer, modulus, budgets); !budget.GaveUp(err) {
			return counted, err
		}
	}
	if cropped != nil {
		return s.countOnBoard(ctx, cropped, modulus)
	}
	return Count{}, err
}

func (s *Session) countByTable(
	ctx context.Context, q *chess.Question, answer chess.Answer, modulus uint64, budgets []budget.Budget,
) (Count, error) {
	counted := Count{Answer: answer}
	err := s.withTable(ctx, q, budgets, func(known sparse.Solver) error {
		if known.Table == nil {
			return budget.ErrUnproved
		}
		routes, err := count.OfLeaper(q.Piece, known.Table, q.From.To(q.To), modulus, known.Meter)
		if err == nil {
			counted.Routes, err = count.Decimal(routes, known.Meter)
		}
		return err
	})
	return counted, err
}

func refuseRidersCount(q *chess.Question) error {
	if q.Board.Bounded() {
		return refuseLargeCount(q)
	}
	return fault.New(fault.UnsupportedPiece, "board",
		"a rider's routes are not counted on the infinite board, where they may be endless; "+
			"give a board of up to max_search_squares, %d", chess.MaxSearchSquares)
}

func refuseLargeCount(q *chess.Question) error {
	return fault.New(fault.LimitExceeded, "board",
		"the routes on the %v board may cover more than max_search_squares, %d; "+
			"so many are counted only for a leaper, where no edge, wall or man is in reach",
		q.Board, chess.MaxSearchSquares)
}

// refusalOfCount words the error of a count that is past a limit. It returns any other error as it is.
func refusalOfCount(err error) error {
	tooLong, isTooLong := errors.AsType[*count.TooLongError](err)
	switch {
	case budget.GaveUp(err):
		return fault.New(fault.LimitExceeded, "", "this piece's routes cannot be counted%s",
			reasonFor(err, "max_count_probes", budget.Budget{Probes: count.MaxProbes, Bytes: SearchBudget.Bytes}))
	case !isTooLong:
		return err
	}
	message := fmt.Sprintf("the count needs more work than max_count_probes, %d", count.MaxProbes)
	if tooLong.HasTooManyDigits {
		message = fmt.Sprintf("the count has more digits than max_count_digits, %d", count.MaxDigits)
	}
	if tooLong.AnyModulusHelps {
		message += "; give a modulus"
	} else if tooLong.PrimeHelpsAbove > 0 {
		message += fmt.Sprintf("; give a modulus that is a prime above %d", tooLong.PrimeHelpsAbove)
	}
	return fault.New(fault.LimitExceeded, "", "%s", message)
}
