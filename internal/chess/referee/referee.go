// Package referee checks a route against its question, in time that does not
// grow with the number of times that its legs repeat. It uses no solver.
package referee

import (
	"errors"
	"fmt"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// Check returns nil if route is legal, has exactly answer.Moves moves and ends
// in answer.Outcome, and no sooner. That shows that the answer can be had, not
// that there is no better one.
func Check(q *chess.Question, answer chess.Answer, route chess.Route) error {
	if !answer.Outcome.HasRoute() || (q.Kind == chess.Query) != (answer.Outcome == chess.Reachable) {
		return fmt.Errorf("no route can show the outcome %v of a %v", answer.Outcome, q.Kind)
	}
	r := replay{q: q, board: q.Board.Vacated(q.From), moves: answer.Moves, at: q.From}
	goal := q.To
	if q.Kind == chess.Game {
		if answer.Moves < 0 || answer.Moves >= q.Board.Rows()-q.To.Row {
			return fmt.Errorf("the pawn does not leave time for %d moves", answer.Moves)
		}
		if answer.Moves > 0 && q.To.To(q.From) == above {
			return errors.New("the game starts in stalemate")
		}
		goal.Row += answer.Moves
		if answer.Outcome == chess.Stalemate {
			goal.Row++
		}
	}
	for i, leg := range route {
		if err := r.leg(leg); err != nil {
			return fmt.Errorf("leg %d: %w", i+1, err)
		}
	}
	switch {
	case r.played != answer.Moves:
		return fmt.Errorf("the route has %d moves, not %d", r.played, answer.Moves)
	case r.at != goal:
		return fmt.Errorf("the route ends at %v, not %v", r.at, goal)
	}
	return nil
}

var above = chess.Offset{Rows: 1}

type replay struct {
	q      *chess.Question
	board  chess.Board // is q's, once the piece has left its start
	moves  int64       // that the answer claims
	played int64
	at     chess.Square
}

// A track is the squares on which one step of a leg lands: first, and then shift further each time.
type track struct {
	first chess.Square
	shift chess.Offset
	times int64
}

var errOverflow = errors.New("it leaves the range of int64")

func (r *replay) leg(leg chess.Leg) error {
	length := int64(len(leg.Steps))
	switch {
	case leg.Start != r.at:
		return fmt.Errorf("it starts at %v, but the piece is at %v", leg.Start, r.at)
	case length == 0 || leg.Times < 1:
		return errors.New("it has no moves")
	case leg.Times > (r.moves-r.played)/length:
		return fmt.Errorf("it goes past %d moves", r.moves)
	}
	shift, err := shiftOf(leg)
	if err != nil {
		return err
	}

	at := leg.Start
	for i, step := range leg.Steps {
		landing := track{shift: shift, times: leg.Times}
		var firstFits, lastFits bool
		landing.first, firstFits = at.Advance(step.Offset, 1)
		r.at, lastFits = landing.first.Advance(shift, leg.Times-1)
		if !firstFits || !lastFits {
			return errOverflow
		}
		// Boards are convex, so the landings between these two are on the board as well.
		if !r.q.Board.Contains(landing.first) || !r.q.Board.Contains(r.at) {
			return fmt.Errorf("step %d leaves the board", i+1)
		}
		turn := r.played + int64(i) + 1
		if !r.allows(step.Offset, landing, turn, length) {
			return fmt.Errorf("step %d, from %v to %v, is not a legal move each time", i+1, at, landing.first)
		}
		if !r.isNamedRightly(step) {
			return fmt.Errorf("step %d, from %v to %v, is not a move of %s", i+1, at, landing.first, fault.Quote(step.Piece))
		}
		if r.q.Kind == chess.Game && (r.meetsPawn(landing, chess.Offset{}, turn, length) || r.meetsPawn(landing, above, turn, length)) {
			return fmt.Errorf("step %d ends the game before move %d", i+1, r.moves)
		}
		at = landing.first
	}
	r.played += length * leg.Times
	return nil
}

// shiftOf returns how far one playing of a leg's steps goes. It matters only if they repeat.
func shiftOf(leg chess.Leg) (chess.Offset, error) {
	var sum chess.Square
	for i := 0; i < len(leg.Steps) && leg.Times > 1; i++ {
		var fits bool
		sum, fits = sum.Advance(leg.Steps[i].Offset, 1)
		if !fits {
			return chess.Offset{}, errOverflow
		}
	}
	return chess.Square{}.To(sum), nil
}

// isNamedRightly reports whether a step has no name, or that of a term of the piece
// which covers its offset. It looks at no blocked squares, because older servers
// may name a leap over one after a slide that goes as far.
func (r *replay) isNamedRightly(step chess.Step) bool {
	return step.Piece == "" || slices.ContainsFunc(r.q.Piece.Terms(), func(m chess.Move) bool {
		return m.Name == step.Piece && m.Leaps(step.Offset) > 0
	})
}

// allows reports whether the piece can make a step onto each square of landing,
// the first time at the given turn and then every period turns.
func (r *replay) allows(step chess.Offset, landing track, turn, period int64) bool {
	moves := r.q.Piece.Moves()
	if step == (chess.Offset{}) {
		// A pass is legal only with no move to make. Such a piece stays where it is,
		// so one check serves every repeat.
		canMove := slices.ContainsFunc(moves, func(m chess.Move) bool { return r.q.Board.Contains(landing.first.Plus(m.Leap)) })
		return r.q.Kind == chess.Game && !canMove
	}
	return slices.ContainsFunc(moves, func(m chess.Move) bool {
		leaps := m.Leaps(step)
		if leaps == 0 || r.q.Kind == chess.Query && r.q.Board.Empty() {
			return leaps > 0
		}
		slides := chess.Sweep{Landing: landing.first, Shift: landing.shift, Times: landing.times, Leap: m.Leap, Leaps: leaps, Path: m.Path}
		if r.q.Kind == chess.Query {
			return r.isOpen(slides, turn+(landing.times-1)*period == r.moves)
		}
		// Seen from the pawn, each repeat lands lower by the turns that it takes. A slide may end on the pawn.
		slides.Shift = slides.Shift.Minus(above.Times(period))
		slides.Landing = slides.Landing.Plus(m.Leap.Times(-1))
		slides.Leaps--
		return !slides.Covers(r.q.To.Plus(above.Times(turn)))
	})
}

// isOpen reports whether nothing is in the way of a query's step, each time that it is played.
func (r *replay) isOpen(slides chess.Sweep, endsRoute bool) bool {
	if !endsRoute || !r.board.IsOccupied(r.q.To) {
		return !r.board.Obstructs(slides)
	}
	last := slides
	last.Landing, last.Times = slides.Landing.Plus(slides.Shift.Times(slides.Times-1)), 1
	slides.Times--
	return (slides.Times == 0 || !r.board.Obstructs(slides)) && !r.board.Vacated(r.q.To).Obstructs(last)
}

// meetsPawn reports whether t is ever at the given offset from the pawn before
// the last turn. The gap changes by the same drift each time, so one division finds when.
func (r *replay) meetsPawn(t track, offset chess.Offset, turn, period int64) bool {
	gap := t.first.To(r.q.To.Plus(offset).Plus(above.Times(turn)))
	var n int64
	if gap != (chess.Offset{}) {
		drift := chess.Move{Leap: t.shift.Minus(above.Times(period)), Range: t.times - 1}
		if drift.Leap == (chess.Offset{}) {
			return false
		}
		n = drift.Leaps(gap)
		if n == 0 {
			return false
		}
	}
	return turn+n*period < r.moves
}
