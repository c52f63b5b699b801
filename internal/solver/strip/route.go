package strip

import (
	"cmp"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/search"
)

// Find returns the distance to an open square, with its route if there is one and it is wanted.
func (s *Strip) Find(target chess.Square, withRoute bool) (found search.Found, err error) {
	found.Distance, err = s.To(target)
	if err == nil && withRoute && found.Distance < chess.TooFar {
		found.Runs, err = s.runs(target, found.Distance)
	}
	return found, err
}

// A phase is a square's file, and its rank within a period. All squares of one phase have the same last move.
type phase struct{ file, rank int64 }

// runs traces a route back from its target. Where the distances
// repeat, it soon comes to a phase for the second time, and then repeats the moves between.
func (s *Strip) runs(at chess.Square, moves chess.Distance) ([]chess.Run, error) {
	const runBytes = 112
	var runs []chess.Run
	var stretchInHand *stretch
	runsAt := map[phase]int{} // has how many runs there were, when the route was last at each phase of that stretch
	for moves > 0 {
		place := s.repeatingPlaceOf(at)
		if place.stretch != stretchInHand {
			stretchInHand = place.stretch
			clear(runsAt)
		}
		if place.stretch != nil {
			now := phase{dot(s.start.To(at), s.across), place.rank % place.stretch.period}
			if first, isAgain := runsAt[now]; isAgain {
				cycle := repeatedCycle(runs[first:], place)
				runs = append(runs[:first], cycle)
				at = at.Plus(cycle.Shift().Times(1 - cycle.Times))
				moves -= chess.Distance((cycle.Times - 1) * int64(len(cycle.Offsets)))
				clear(runsAt)
			}
			runsAt[now] = len(runs)
		}
		step, leap, probes := s.lastMove(at, moves)
		runs = append(runs, chess.Run{Offsets: []chess.Offset{step}, Times: 1, Leap: leap})
		at, moves = at.Plus(step.Times(-1)), moves-1
		if err := cmp.Or(s.meter.Spend(probes), s.meter.Hold(runBytes)); err != nil {
			return nil, err
		}
	}
	var forwards []chess.Run
	for _, run := range slices.Backward(runs) {
		forwards = chess.AppendRun(forwards, run)
	}
	return forwards, nil
}

// repeatedCycle returns the run that plays some single moves, latest first,
// which start at a place. It plays them as often as they fit in the place's part before that.
func repeatedCycle(moves []chess.Run, place repeatingPlace) chess.Run {
	var cycle chess.Run
	var ranks, lowest int64
	for _, move := range slices.Backward(moves) {
		cycle.Offsets = append(cycle.Offsets, move.Offsets[0])
		ranks += dot(move.Offsets[0], place.outward)
		lowest = min(lowest, ranks)
	}
	cycle.Times = 1 + (place.rank+lowest-place.stretch.fold)/ranks
	return cycle
}

// lastMove returns a move to a square from one that is a move nearer the start: the one that goes least across.
func (s *Strip) lastMove(at chess.Square, moves chess.Distance) (step, leap chess.Offset, probes int64) {
	for _, m := range s.piece.Moves() {
		from, isFound, squares := s.originBy(m, at, moves)
		probes += squares * (1 + m.Path.Length(m.Leap))
		d := from.To(at)
		if isFound && (step == chess.Offset{} || chess.Abs(dot(d, s.across)) < chess.Abs(dot(step, s.across))) {
			step, leap = d, m.Leap
		}
	}
	return step, leap, probes
}

// originBy looks back along one move for a square that is nearer than the given moves, and counts the squares it sees.
func (s *Strip) originBy(
	m chess.Move, from chess.Square, moves chess.Distance,
) (_ chess.Square, isFound bool, squares int64) {
	back := m.Leap.Times(-1)
	var entered repeatingPlace
	for squares = 1; squares <= m.Range; squares++ {
		from = from.Plus(back)
		if !s.board.Open(from) || s.board.BlocksPath(from, m) {
			break
		}
		// A ride from beyond a further square would reach that square in time too.
		if distance := s.distance(from); distance != moves {
			return from, distance < moves, squares
		}
		if !isEndless(m, s.across) {
			continue
		}
		// Once the ride has crossed one period, the others have nothing new.
		switch place := s.repeatingPlaceOf(from); {
		case place.stretch != entered.stretch:
			entered = place
		case place.stretch != nil && chess.Abs(place.rank-entered.rank) >= place.stretch.period:
			from = from.Plus(back.Times(place.periodsTowards(back) * (place.stretch.period / back.Reach())))
		}
	}
	return from, false, squares
}
