package sparse

import (
	"cmp"
	"errors"
	"math"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/search"
)

// A Map gives the distance to each square of a window that is no wall. It spends from its solver's meter.
type Map func(chess.Square) (chess.Distance, error)

// Map returns the distances from q's start to the squares of a window. There must be no man on the start.
func (s Solver) Map(q *chess.Question, window chess.Window) (Map, error) {
	if q.Board.Empty() {
		field, err := empty.New(q.Piece, q.Board, q.From, s.Free, s.Meter)
		if !errors.Is(err, budget.ErrUnproved) {
			return field.To, err
		}
	}
	each := *q
	oneByOne := func(target chess.Square) (chess.Distance, error) {
		each.To = target
		found, err := s.Solve(&each, false)
		return found.Distance, cmp.Or(err, s.Meter.Spend(probesPerQuery))
	}
	toOpenSquare, err := s.mapOpenSquares(q, window, oneByOne)
	return func(x chess.Square) (chess.Distance, error) {
		if q.Board.IsOccupied(x) {
			return oneByOne(x)
		}
		return toOpenSquare(x)
	}, err
}

// mapOpenSquares is Map for the squares that have no men.
func (s Solver) mapOpenSquares(q *chess.Question, window chess.Window, oneByOne Map) (Map, error) {
	var distances field
	err := s.Meter.Try(s.Meter.Left()/4, func() (err error) {
		distances, err = s.shortCopy(q)
		return err
	})
	switch {
	case err == nil:
		return distances.To, nil
	case !budget.GaveUp(err):
		return nil, err
	case q.Piece.Rides():
		return oneByOne, nil
	default:
		return s.searchWindow(q, window, oneByOne)
	}
}

// searchWindow returns a leaper's distances to the open squares of a window.
func (s Solver) searchWindow(q *chess.Question, window chess.Window, oneByOne Map) (Map, error) {
	// One search of everything is the cheapest, unless the start or an obstacle is far off.
	const mostSquares = 3 * chess.MaxSearchSquares / 2
	box := boxAround(q.Piece, include(window, q.From), q.Board.BlockedSquares())
	worthSearching := min(mostSquares, probesPerQuery*q.Piece.Reach()*(window.Rows+window.Columns))
	if !q.Board.Bounded() && box.Rows <= worthSearching/box.Columns {
		return s.spread(q, box, []exact{{square: q.From}})
	}
	sources, err := s.border(q, window, oneByOne)
	if err != nil {
		return nil, err
	}
	return s.spread(q, window, sources)
}

// probesPerQuery stands for the work of a query beyond its searches.
const probesPerQuery = 256

// An exact is a square whose distance is known.
type exact struct {
	square   chess.Square
	distance chess.Distance
}

// border returns the squares of a window by which a leaper can last enter it, and the start if it is inside.
func (s Solver) border(q *chess.Question, window chess.Window, distanceTo Map) (sources []exact, err error) {
	const exactBytes = 72 // with its copy as a search.Source
	inner := widen(window, -q.Piece.Reach())
	for x := range window.Squares() {
		if inner.Contains(x) && x != q.From || q.Board.Blocks(x) {
			continue
		}
		distance, err := distanceTo(x)
		if err := cmp.Or(err, s.Meter.Hold(exactBytes)); err != nil {
			return nil, err
		}
		if distance != chess.NoRoute {
			sources = append(sources, exact{x, distance})
		}
	}
	return sources, nil
}

// spread searches a window from squares whose distances are known.
func (s Solver) spread(q *chess.Question, window chess.Window, known []exact) (Map, error) {
	crop, _ := cropOf(window, q.Board.BlockedSquares())
	if err := cmp.Or(s.Meter.Spend(search.Probes(q.Piece, crop.board)), s.Meter.Hold(search.Bytes(q.Piece, crop.board))); err != nil {
		return nil, err
	}
	least := chess.NoRoute
	for _, e := range known {
		least = min(least, e.distance)
	}
	sources := make([]search.Source, len(known))
	for i, e := range known {
		if e.distance-least > math.MaxInt32/2 {
			return nil, budget.ErrUnproved
		}
		sources[i] = search.Source{Square: e.square.Plus(crop.shift), Moves: int32(e.distance - least)}
	}
	found, err := search.Spread(q.Piece, crop.board, sources, budget.Unlimited(s.Meter.Checkpoint))
	if err != nil {
		return nil, err
	}
	return func(x chess.Square) (chess.Distance, error) {
		return found.Distance(x.Plus(crop.shift)).Plus(int64(least)), nil
	}, nil
}
