package pursuit

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
)

// Chase solves a game on a board of any size from the pursuer's distances, which field
// must give. It fails with budget.ErrUnproved where they do not settle the game.
//
// No line of play can end before the pursuer is able to get to the pawn's square in time.
// Binary search finds that turn, and the few turns from there on are settled one by one.
// If that turn is T, a walk that is on the pawn or directly above it after t moves has t ≥ T − 1.
func Chase(game *chess.Question, field *empty.Field, withRoute bool, meter *budget.Meter) (chess.Answer, []chess.Run, error) {
	c := &chase{game: game, field: field, meter: meter, withRoute: withRoute, steps: stepsOn(game.Piece, game.Board)}
	switch {
	case game.From == c.pawn(1):
		return chess.Answer{Outcome: chess.Stalemate}, nil, nil
	case lastTurn(game) < 1:
		return loss(game), nil, nil
	case c.isStuck(game.From) || game.Piece.Set() == chess.Pawn:
		answer, runs := c.waitForPawn()
		return answer, runs, nil
	}
	if err := c.findFirstTurn(); err != nil {
		return chess.Answer{}, nil, err
	}
	for above, outcome := range []chess.Outcome{chess.Win, chess.Stalemate} {
		turn, runs, err := c.earliest(int64(above))
		if turn > 0 || err != nil {
			return chess.Answer{Outcome: outcome, Moves: turn}, runs, err
		}
	}
	return loss(game), nil, nil
}

type chase struct {
	game      *chess.Question
	field     *empty.Field
	meter     *budget.Meter
	withRoute bool
	steps     steps

	climb int64 // is how many squares the pursuer can go up the pawn's column in as many moves or fewer
	first int64 // the least t at which the pawn's square after t turns is within t moves, or past the last turn
}

// pawn returns the pawn's square after the given number of turns.
func (c *chase) pawn(turns int64) chess.Square { return c.game.To.Plus(chess.Offset{Rows: turns}) }

func (c *chase) isStuck(x chess.Square) bool {
	return !slices.ContainsFunc(c.game.Piece.Moves(), func(m chess.Move) bool { return c.game.Board.Contains(x.Plus(m.Leap)) })
}

// waitForPawn answers for a pursuer that has no choice: one that cannot move, or a pawn,
// which stops on the top row. If it is ahead in the same column, the pawn comes up to it.
func (c *chase) waitForPawn() (chess.Answer, []chess.Run) {
	ahead := c.game.To.To(c.game.From)
	if ahead.Columns != 0 || ahead.Rows < 0 {
		return loss(c.game), nil
	}
	var moves int64
	if !c.isStuck(c.game.From) {
		moves = c.game.Board.Rows() - c.game.From.Row
	}
	runs := []chess.Run{chess.Repeat(moves, chess.Offset{Rows: 1}), chess.Repeat(ahead.Rows-1, chess.Offset{})}
	return chess.Answer{Outcome: chess.Stalemate, Moves: moves + ahead.Rows - 1}, runs
}

// mostTurns bounds the turns that are tried one by one.
const mostTurns = 64

// findFirstTurn sets first. A pursuer that is in time at some turn is in time a climb later,
// so the test is monotone among the turns that are a whole number of climbs apart.
func (c *chase) findFirstTurn() error {
	c.first = lastTurn(c.game) + 2
	c.climb = min(c.shortestClimb(), c.first)
	if c.climb > 4*mostTurns {
		return budget.ErrUnproved
	}
	for turn := int64(1); turn <= c.climb && turn < c.first; turn++ {
		for low, high := int64(0), (c.first-1-turn)/c.climb; low <= high; {
			middle := low + (high-low)/2
			t := turn + middle*c.climb
			distance, err := c.field.To(c.pawn(t))
			switch {
			case err != nil:
				return err
			case distance <= chess.Distance(t):
				c.first, high = t, middle-1
			default:
				low = middle + 1
			}
		}
	}
	return nil
}

// shortestClimb returns the fewest squares that one or two moves, neither of them
// downwards, go up the pawn's column at no less than the pawn's speed, or Unlimited.
func (c *chase) shortestClimb() int64 {
	climb := int64(chess.Unlimited)
	for _, a := range c.game.Piece.Moves() {
		if a.Leap.Columns == 0 && a.Leap.Rows > 0 {
			climb = min(climb, a.Leap.Rows)
		}
		if a.Leap.Rows < 0 || !c.game.Board.Contains(c.game.To.Plus(chess.Offset{Columns: a.Leap.Columns})) {
			continue
		}
		for _, b := range c.game.Piece.Moves() {
			if both := a.Leap.Plus(b.Leap); both.Columns == 0 && both.Rows >= 2 && b.Leap.Rows >= 0 {
				climb = min(climb, both.Rows)
			}
		}
	}
	return climb
}

// earliest returns the first turn at which the pursuer can land the
// given number of squares above the pawn, or 0 if there is none.
func (c *chase) earliest(above int64) (turn int64, runs []chess.Run, err error) {
	if c.steps.neverMeet(c.game.From.To(c.pawn(above))) && !c.canStickAtTop() {
		return 0, nil, nil
	}
	for turn = max(c.first-above, 1); turn <= lastTurn(c.game); turn++ {
		if turn > c.first+mostTurns {
			return 0, nil, budget.ErrUnproved
		}
		runs, found, err := c.lineTo(c.pawn(turn+above), turn)
		if found || err != nil {
			return turn, runs, err
		}
	}
	return 0, nil, nil
}

// canStickAtTop reports whether the pursuer has no move from some square of the pawn's way. Lower down it can climb.
func (c *chase) canStickAtTop() bool {
	top := lastTurn(c.game) + 1
	for turn := max(top-c.climb, 1); turn <= top; turn++ {
		if c.isStuck(c.pawn(turn)) {
			return true
		}
	}
	return false
}
