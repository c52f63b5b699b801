package chess

// An Outcome says how a game or a query came out. The values are the API's.
type Outcome uint8

// The outcomes.
const (
	Failed Outcome = iota
	Win
	Stalemate
	Loss
	Reachable
	Unreachable

	OutcomeCount = iota
)

func (o Outcome) String() string {
	if o >= OutcomeCount {
		return "unknown"
	}
	return [...]string{"error", "win", "stalemate", "loss", "reachable", "unreachable"}[o]
}

// HasMoves reports whether o comes with a number of moves.
func (o Outcome) HasMoves() bool { return o != Failed && o != Unreachable }

// HasRoute reports whether a route can show o.
func (o Outcome) HasRoute() bool { return o == Win || o == Stalemate || o == Reachable }

// An Answer is the exact answer to a Question.
type Answer struct {
	Outcome Outcome
	Moves   int64 // 0 unless Outcome.HasMoves
}

// Reached returns the answer to a query.
func Reached(moves int64, reachable bool) Answer {
	if !reachable {
		return Answer{Outcome: Unreachable}
	}
	return Answer{Reachable, moves}
}

// Options say what is wanted beyond a question's answer.
type Options struct {
	Route bool
}

// WantsRouteOf reports whether a route is asked for, and answer has one.
func (o Options) WantsRouteOf(answer Answer) bool { return o.Route && answer.Outcome.HasRoute() }

// A Result is an answer, with whatever the options asked for.
type Result struct {
	Answer
	Route Route
}
