package client

import (
	"iter"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/rpc"
)

// A Route is a sequence of moves, in a size that does not grow with their
// number: a zigzag of 10^18 moves is one leg.
type Route []Leg

// A Leg plays Steps in order, Times over, from Start.
type Leg struct {
	Start Square
	Steps []Step
	Times int64
}

// A Step is one move. A slide is one step with its whole offset; a forced pass is 0, 0.
type Step struct {
	Piece                 string // the letter or Betza term that allows it
	RowDelta, ColumnDelta int64
}

// Walk yields each move in turn, with the square on which it lands.
func (r Route) Walk() iter.Seq2[Step, Square] {
	return func(yield func(Step, Square) bool) {
		for _, leg := range r {
			at := leg.Start
			for n := int64(0); n < leg.Times && len(leg.Steps) > 0; n++ {
				for _, step := range leg.Steps {
					at = Square{at.Row + step.RowDelta, at.Column + step.ColumnDelta}
					if !yield(step, at) {
						return
					}
				}
			}
		}
	}
}

// Check returns nil if result's route is legal for q and reaches its target in
// exactly result.Moves. A step that names a piece must be a move of that part of
// q.Piece. Check takes nothing on trust and does not walk the route.
// It shows that so few moves are enough, not that fewer are impossible.
func (q Query) Check(result Result) error {
	question, invalid := new(rpc.Converter).Query(q.message())
	if invalid != nil {
		return errorOf(invalid)
	}
	return result.check(question)
}

// Check returns nil if result's route is legal in g and ends it as result says,
// and no sooner. It takes nothing on trust and does not walk the route. It
// shows that the outcome can be had, not that there is no better one.
func (g Game) Check(result Result) error {
	question, invalid := new(rpc.Converter).Game(g.message())
	if invalid != nil {
		return errorOf(invalid)
	}
	return result.check(question)
}

func (r Result) check(question *chess.Question) error {
	result := r.core()
	return referee.Check(question, result.Answer, result.Route)
}

func (r Result) core() chess.Result {
	return chess.Result{Answer: chess.Answer{Outcome: chess.Outcome(r.Outcome), Moves: r.Moves}, Route: r.Route.core()}
}

func (r Route) core() chess.Route {
	route := make(chess.Route, len(r))
	for i, leg := range r {
		route[i] = chess.Leg{Start: chess.Square(leg.Start), Times: leg.Times}
		for _, step := range leg.Steps {
			offset := chess.Offset{Rows: step.RowDelta, Columns: step.ColumnDelta}
			route[i].Steps = append(route[i].Steps, chess.Step{Piece: step.Piece, Offset: offset})
		}
	}
	return route
}

func routeOf(legs []*pb.Leg) Route {
	var route Route
	for _, leg := range legs {
		steps := make([]Step, len(leg.GetSteps()))
		for i, step := range leg.GetSteps() {
			steps[i] = Step{step.GetPiece(), step.GetRowDelta(), step.GetColumnDelta()}
		}
		route = append(route, Leg{squareOf(leg.GetStart()), steps, leg.GetTimes()})
	}
	return route
}
