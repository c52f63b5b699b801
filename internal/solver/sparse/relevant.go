package sparse

import (
	"errors"
	"maps"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/search"
)

// byShrinking answers for a leaper at any distance. It solves the query on the infinite
// board among only those obstacles that have got in a route's way, and their neighbours.
// Fewer obstacles cannot make a longer route, so the first that is open on q's board is a shortest one.
func (s Solver) byShrinking(q *chess.Question, _ bool) (search.Found, error) {
	if s.Table == nil || q.Piece.Rides() || s.Free(q.From.To(q.To)) >= chess.TooFar {
		return search.Found{}, budget.ErrUnproved
	}
	shrinker := s.newShrinker(q)
	relevant := map[chess.Square]bool{}
	met := []chess.Square{q.From, q.To}
	for radius := 2 * q.Piece.Reach(); ; radius = min(2*radius, chess.MaxCoordinate) {
		if err := s.addNear(relevant, q, met, radius); err != nil {
			return search.Found{}, err
		}
		found, err := shrinker.solveAmong(slices.Collect(maps.Keys(relevant)))
		if err != nil || found.Distance == chess.NoRoute {
			return found, err
		}
		met, err = s.obstacles(q, found.Runs)
		if err != nil || len(met) == 0 {
			return found, err
		}
		if mended, err := s.mend(q, found); !errors.Is(err, budget.ErrUnproved) {
			return mended, err
		}
		if !slices.ContainsFunc(met, func(x chess.Square) bool { return !relevant[x] }) {
			return search.Found{}, budget.ErrUnproved
		}
	}
}

// relevantBytes covers an obstacle's entry in a map, and its copies on the way to a shrunk board.
const relevantBytes = 160

// addNear adds the blocked squares that are joined to a centre by steps of at most radius, which
// takes in a wall at once, and the squares just off the board that are close to a centre.
func (s Solver) addNear(relevant map[chess.Square]bool, q *chess.Question, centres []chess.Square, radius int64) error {
	for queue := slices.Clone(centres); len(queue) > 0; queue = queue[1:] {
		if err := s.Meter.Spend(1 + q.Board.BlockedCount()/squaresPerProbe); err != nil {
			return err
		}
		before := len(queue)
		for x := range q.Board.BlockedSquares() {
			if queue[0].To(x).Reach() <= radius && !relevant[x] {
				relevant[x] = true
				queue = append(queue, x)
			}
		}
		if err := s.Meter.Hold(relevantBytes * int64(len(queue)-before)); err != nil {
			return err
		}
	}
	for _, centre := range centres {
		if err := s.addEdge(relevant, q, centre); err != nil {
			return err
		}
	}
	return nil
}

// squaresPerProbe is how many blocked squares can be passed over in the time of a probe.
const squaresPerProbe = 4

// addEdge adds the squares near centre that a move off the board can land on.
func (s Solver) addEdge(relevant map[chess.Square]bool, q *chess.Question, centre chess.Square) error {
	around := widen(chess.Window{Corner: centre, Rows: 1, Columns: 1}, 4*q.Piece.Reach())
	if !q.Board.Bounded() || q.Board.CheckWindow(around) == nil {
		return nil
	}
	if err := s.Meter.Spend(around.Rows * around.Columns); err != nil {
		return err
	}
	before, landings := len(relevant), widen(q.Board.Whole(), q.Piece.Reach())
	for x := range around.Squares() {
		if !q.Board.Contains(x) && landings.Contains(x) {
			relevant[x] = true
		}
	}
	return s.Meter.Hold(relevantBytes * int64(len(relevant)-before))
}
