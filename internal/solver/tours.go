package solver

import (
	"context"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/tour"
)

var errTourOverflow = fault.New(fault.Overflow, "stops", "they can be visited, but in more moves than int64 holds")

// Tour answers t. The errors are as for Solve.
func (s *Session) Tour(ctx context.Context, t *chess.Tour, options chess.Options) (chess.TourResult, error) {
	defer s.Pause()
	// No leg then starts on a man, so each is a plain query.
	legs := chess.Survey{Piece: t.Piece, Board: t.Board.Vacated(t.Start), MaxMoves: chess.TooFar}

	order := make([]int, len(t.Stops))
	for i := range order {
		order[i] = i
	}
	if !t.InOrder {
		var moves chess.Distance
		var err error
		if moves, order, err = s.bestOrder(ctx, t, legs); err != nil {
			return chess.TourResult{}, err
		}
		if !options.Route || moves >= chess.TooFar {
			return tourResult(moves, order, nil)
		}
	}

	squares := []chess.Square{t.Start}
	for _, stop := range order {
		squares = append(squares, t.Stops[stop])
	}
	if t.Target != nil {
		squares = append(squares, *t.Target)
	}
	moves, route, err := s.follow(ctx, &legs, squares, options)
	if err != nil {
		return chess.TourResult{}, err
	}
	return tourResult(moves, order, route)
}

func tourResult(moves chess.Distance, order []int, route chess.Route) (chess.TourResult, error) {
	switch moves {
	case chess.NoRoute:
		return chess.TourResult{Result: chess.Result{Answer: chess.Reached(0, false)}}, nil
	case chess.TooFar:
		return chess.TourResult{}, errTourOverflow
	default:
		result := chess.Result{Answer: chess.Reached(int64(moves), true), Route: route}
		return chess.TourResult{Result: result, Order: order}, nil
	}
}

// bestOrder takes the matrix of t's legs, for the piece and the board of v, and finds the best order from that.
func (s *Session) bestOrder(
	ctx context.Context, t *chess.Tour, v chess.Survey,
) (moves chess.Distance, order []int, err error) {
	stops := len(t.Stops)
	v.Starts, v.Targets = append(slices.Clip(t.Stops), t.Start), t.Stops
	if t.Target != nil {
		v.Targets = append(slices.Clip(t.Stops), *t.Target)
	}
	var legs tour.Legs
	err = s.Matrix(ctx, &v, func(band []int64) error {
		for row := range slices.Chunk(band, len(v.Targets)) {
			distances := make([]chess.Distance, stops+1) // With no target, the end is no move from any stop.
			for i, moves := range row {
				distances[i] = chess.DistanceOf(moves, moves != chess.MapUnreachable)
			}
			legs = append(legs, distances)
		}
		return nil
	})
	if err == nil {
		err = s.startWork(ctx, tour.Probes(stops), min(tour.Bytes(stops), s.gate.Memory()))
	}
	if err != nil {
		return 0, nil, err
	}
	err = s.metered(ctx, budget.NoLimit, func(meter *budget.Meter) (err error) {
		moves, order, err = tour.BestOrder(legs, meter)
		return err
	})
	return moves, order, err
}

// follow returns the moves of v's piece from each of some squares to the next, and their route if that is asked for.
func (s *Session) follow(
	ctx context.Context, v *chess.Survey, squares []chess.Square, options chess.Options,
) (moves chess.Distance, route chess.Route, err error) {
	var steps int
	for i, from := range squares[:len(squares)-1] {
		q := v.Query(from, squares[i+1])
		var leg chess.Result
		if err := s.solveInCall(ctx, &q, options, Place{}, &leg); err != nil {
			return 0, nil, aboutPair(&q, err)
		}
		if leg.Outcome == chess.Unreachable {
			return chess.NoRoute, nil, nil
		}
		moves = moves.Plus(leg.Moves)
		for _, part := range leg.Route {
			steps += len(part.Steps)
		}
		// A later leg may have no way, and then the tour needs no route.
		options.Route = options.Route && steps <= chess.MaxRouteSteps
		route = append(route, leg.Route...)
	}
	if steps > chess.MaxRouteSteps {
		return 0, nil, chess.ErrRouteTooLong
	}
	return moves, route, nil
}
