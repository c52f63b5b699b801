package pursuit

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// A place is where the pursuer stands at some turn of a line of play that is being followed backwards.
type place struct {
	square chess.Square
	later  *place
}

// mostTurnsBack bounds how far before the first turn a line is followed.
const mostTurnsBack = 8

// lineTo reports whether the pursuer can stand on goal after the given number of turns with the game
// not yet over. It goes back a turn at a time, until some place is known to be within
// reach in exactly the moves that are left, or until no place is left that might be.
func (c *chase) lineTo(goal chess.Square, turn int64) (runs []chess.Run, found bool, err error) {
	const placeBytes = 96
	var bytes int64
	defer func() { c.meter.Release(bytes) }()

	isProof := true // that no line exists, if none is found
	for places := []*place{{square: goal}}; len(places) > 0; turn-- {
		var possible []*place
		for _, p := range places {
			distance, err := c.field.To(p.square)
			switch {
			case err != nil:
				return nil, false, err
			case distance > chess.Distance(turn), !c.isStuck(p.square) && !c.steps.allow(c.game.From.To(p.square), turn):
			case c.isSure(p.square, turn, int64(distance)):
				runs, err := c.runsThrough(p, turn-int64(distance))
				return runs, true, err
			default:
				possible = append(possible, p)
				isProof = isProof && c.listsEnough(p.square, turn)
			}
		}
		if len(possible) > 0 && turn < c.first-mostTurnsBack {
			return nil, false, budget.ErrUnproved
		}
		places = c.placesBefore(possible, turn)
		if err := cmp.Or(c.meter.Spend(int64(len(places))), c.meter.Hold(placeBytes*int64(len(places)))); err != nil {
			return nil, false, err
		}
		bytes += placeBytes * int64(len(places))
	}
	if !isProof {
		return nil, false, budget.ErrUnproved
	}
	return nil, false, nil
}

// isSure reports whether a shortest route to x, after spare moves back and forth, is a line of the
// given number of turns. Up to two turns before the first, no walk is on the pawn or directly above it.
func (c *chase) isSure(x chess.Square, turn, distance int64) bool {
	isEarly := turn < c.first || turn == c.first && x == c.pawn(turn)
	return isEarly && (distance == turn || (turn-distance)%2 == 0 && BackAndForth(c.game, turn-distance).Times > 0)
}

// listsEnough reports whether the origins of x at some turn include one that a line can pass, if any does.
// At the first turn that is the start, and at the second an orthodox piece's lines up with the start.
func (c *chase) listsEnough(x chess.Square, turn int64) bool {
	return turn == 1 || turn == 2 && c.game.Piece.Set() != 0 || c.field.ListsAll(x)
}

// placesBefore returns where the pursuer may have stood a turn before it came to any of places.
//
// The pawn never stops a slide that matters: a slide that reaches it could end there, and win sooner.
func (c *chase) placesBefore(places []*place, turn int64) (before []*place) {
	isSeen := map[chess.Square]bool{c.pawn(turn - 1): true, c.pawn(turn): true} // the game would have ended there
	for _, p := range places {
		origins := slices.Collect(c.field.Origins(p.square, turn))
		if c.isStuck(p.square) {
			origins = append(origins, p.square)
		}
		for _, origin := range origins {
			if !isSeen[origin] {
				isSeen[origin] = true
				before = append(before, &place{origin, p})
			}
		}
	}
	return before
}

// runsThrough returns the line that spends its spare moves at the start, goes straight to p, and on from there.
func (c *chase) runsThrough(p *place, spareMoves int64) ([]chess.Run, error) {
	if !c.withRoute {
		return nil, nil
	}
	found, err := c.field.Find(p.square, true)
	runs := append([]chess.Run{BackAndForth(c.game, spareMoves)}, found.Runs...)
	for ; p.later != nil; p = p.later {
		runs = chess.Extend(runs, p.square.To(p.later.square))
	}
	return runs, err
}
