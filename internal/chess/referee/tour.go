package referee

import (
	"errors"
	"fmt"
	"slices"

	"github.com/knightly/knightly/internal/chess"
)

// CheckTour returns nil if result's route is legal, has exactly its moves, stands on
// the stops in its order, and ends on the target, or on the last stop if there is none.
func CheckTour(tour *chess.Tour, result chess.TourResult) error {
	if result.Outcome != chess.Reachable {
		return fmt.Errorf("no route can show the outcome %v of a tour", result.Outcome)
	}
	if err := checkOrder(tour, result.Order); err != nil {
		return err
	}
	end := tour.Stops[result.Order[len(result.Order)-1]]
	if tour.Target != nil {
		end = *tour.Target
	}
	q := &chess.Question{Kind: chess.Query, Piece: tour.Piece, Board: tour.Board, From: tour.Start, To: end}
	if err := Check(q, result.Answer, result.Route); err != nil {
		return err
	}

	at, legs := tour.Start, result.Route
	var played int64 // counts the moves of legs[0] up to the last visit
	for _, index := range result.Order {
		for stop := tour.Stops[index]; at != stop; {
			if len(legs) == 0 {
				return fmt.Errorf("the route does not stand on stop %d, %v, in its turn", index, stop)
			}
			if moves, isVisited := nextVisit(legs[0], played, stop); isVisited {
				at, played = stop, moves
			} else {
				legs, played = legs[1:], 0
			}
		}
	}
	return nil
}

func checkOrder(tour *chess.Tour, order []int) error {
	if len(order) != len(tour.Stops) {
		return fmt.Errorf("the order has %d stops, not %d", len(order), len(tour.Stops))
	}
	if tour.InOrder && !slices.IsSorted(order) {
		return errors.New("the order is not that of the list")
	}
	for want, index := range slices.Sorted(slices.Values(order)) {
		if index != want {
			return errors.New("the order does not have each stop once")
		}
	}
	return nil
}

// nextVisit returns the fewest moves of a legal leg, past the given number, after which it stands on a square.
func nextVisit(leg chess.Leg, after int64, square chess.Square) (moves int64, isVisited bool) {
	shift, _ := shiftOf(leg)
	length, landing := int64(len(leg.Steps)), leg.Start
	for i, step := range leg.Steps {
		landing = landing.Plus(step.Offset)
		first := int64(i) + 1
		var repeats int64
		switch {
		case landing == square && shift == chess.Offset{} && first <= after:
			repeats = (after-first)/length + 1
		case landing == square:
		case shift == chess.Offset{}:
			continue
		default:
			repeats = chess.Move{Leap: shift, Range: leg.Times - 1}.Leaps(landing.To(square))
			if repeats == 0 {
				continue
			}
		}
		if when := first + repeats*length; repeats < leg.Times && when > after && (!isVisited || when < moves) {
			moves, isVisited = when, true
		}
	}
	return moves, isVisited
}
