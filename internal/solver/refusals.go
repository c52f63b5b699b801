package solver

import (
	"errors"
	"fmt"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
)

// errNoTable is budget.ErrUnproved for a piece whose table was refused, which most of the methods need.
var errNoTable = fmt.Errorf("%w without the piece's table", budget.ErrUnproved)

// refusalOf returns the error for a question whose last method gave up with err.
func refusalOf(q *chess.Question, err error) error {
	if q.Kind == chess.Game {
		return refuseGame(q, err)
	}
	field := "board"
	if !q.Board.Bounded() {
		field = "board.blocked"
		if q.Board.Walls().Empty() {
			field = "board.occupied"
		}
	}
	return fault.New(fault.LimitExceeded, field,
		"the answer on the %v board cannot be proved%s; "+
			"every query is answered on a board of up to max_search_squares, %d",
		q.Board, reasonFor(err, "max_search_probes", SearchBudget), chess.MaxSearchSquares)
}

// aboutPair makes the error of one of a call's queries say which that is. It returns any other error as it is.
func aboutPair(q *chess.Question, err error) error {
	failure, isFault := errors.AsType[*fault.Error](err)
	if !isFault || failure.Field == "" || failure.Reason == fault.UnsupportedPiece {
		return err
	}
	field := failure.Field
	if field == chess.Query.ToField() {
		field = "" // The call has a list, and no such field.
	}
	return fault.New(failure.Reason, field, "from %v to %v, %s", q.From, q.To, failure.Message)
}

// refuseGame returns the error for a game that no chase settles, and whose play gave up with err.
func refuseGame(game *chess.Question, err error) *fault.Error {
	return fault.New(fault.LimitExceeded, "board",
		"this pursuer's game on the %v board cannot be played out%s; "+
			"every game is answered with sides of up to max_pursuit_side, %d, and with any set of QRBNKP",
		game.Board, reasonFor(err, "max_search_probes", SearchBudget), chess.MaxPursuitSide)
}

// refusePiece returns the error for a piece whose table was given up with err.
func refusePiece(err error) *fault.Error {
	return fault.New(fault.UnsupportedPiece, "betza",
		"its distances cannot be proved%s; use fewer or shorter leaps, or a board of at most max_search_squares",
		reasonFor(err, "max_piece_probes", PieceBudget))
}

// reasonFor completes the words "cannot be proved" for work that gave up with err.
// The work had the given limit, whose probes GetLimits publishes as probesName.
func reasonFor(err error, probesName string, limit budget.Budget) string {
	switch {
	case errors.Is(err, budget.ErrOutOfProbes):
		return fmt.Sprintf(" within %s, %d", probesName, limit.Probes)
	case errors.Is(err, budget.ErrOutOfMemory):
		return fmt.Sprintf(" within %d MiB of memory", limit.Bytes>>20)
	case errors.Is(err, errNoTable):
		return ", since this piece has no table of its distances on the infinite board"
	default:
		return ", since no method covers this case"
	}
}
