package empty

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/straight"
)

// firstLookahead is how many steps a pattern may have, until none of that length will do.
const firstLookahead = 8

// runs returns a shortest route to a target that is the given number of moves away. Going back from
// the target, it takes a few steps near the straight line, and then repeats as
// many of them as get furthest while each still brings the start a move nearer.
func (f *Field) runs(target chess.Square, moves int64) ([]chess.Run, error) {
	var runs []chess.Run
	for at, lookahead := target, int64(firstLookahead); moves > 0; {
		steps, err := f.stepsBack(at, moves, min(lookahead, moves))
		if err != nil {
			return nil, err
		}
		run, err := f.longestRepeat(at, moves, steps)
		if err != nil {
			return nil, err
		}
		// A repeat that makes little way may only drift from wall to wall.
		makesWay := run.Times*int64(len(run.Offsets)) >= max(moves/4, lookahead+1)
		run.Times, err = f.openTimes(at, run)
		if err != nil {
			return nil, err
		}
		if makesWay && run.Times > 1 {
			runs = append(runs, run)
		} else {
			run = chess.Repeat(1, steps...)
			for _, step := range steps {
				runs = chess.Extend(runs, step)
			}
		}
		if !makesWay {
			lookahead = min(2*lookahead, max(firstLookahead, moves/8))
		}
		if len(runs) > chess.MaxRouteSteps {
			return nil, chess.ErrRouteTooLong
		}
		at = at.Plus(run.Shift().Times(-run.Times))
		moves -= run.Times * int64(len(run.Offsets))
	}
	slices.Reverse(runs)
	for _, run := range runs {
		slices.Reverse(run.Offsets)
	}
	return runs, nil
}

// stepsBack returns the last steps of a route to a square that is the given number of moves away, latest first.
func (f *Field) stepsBack(end chess.Square, moves, count int64) ([]chess.Offset, error) {
	steps := make([]chess.Offset, count)
	at := end
	for i := range steps {
		var least float64
		for origin := range f.Origins(at, moves) {
			stray := straight.Stray(f.start.To(end), end.To(origin))
			if steps[i] != (chess.Offset{}) && stray >= least {
				continue
			}
			distance, err := f.To(origin)
			if err != nil {
				return nil, err
			}
			if distance == chess.Distance(moves-1) && f.isOpen(at, chess.Repeat(1, origin.To(at))) {
				steps[i], least = origin.To(at), stray
			}
		}
		if steps[i] == (chess.Offset{}) {
			return nil, budget.ErrUnproved
		}
		if err := f.meter.Spend(min(f.obstacles.BlockedCount(), steps[i].Reach())); err != nil {
			return nil, err
		}
		at = at.Plus(steps[i].Times(-1))
		moves--
	}
	return steps, nil
}

// longestRepeat returns the run of the first few steps that covers the most moves of a shortest route to end.
func (f *Field) longestRepeat(end chess.Square, moves int64, steps []chess.Offset) (best chess.Run, err error) {
	var covered int64
	for length := int64(1); length <= min(int64(len(steps)), moves/2); length++ {
		run := chess.Repeat(0, steps[:length:length]...)
		run.Times, err = f.mostTimes(end, moves, run, covered/length+1)
		if err != nil {
			return chess.Run{}, err
		}
		if run.Times > 0 {
			best, covered = run, run.Times*length
		}
	}
	return best, nil
}

// mostTimes returns how often run can be played back from end on a shortest route, or 0
// if that is under least. Any part of a shortest route is one, so binary search finds it.
// A board is convex, so the repeats are on it if the first and the last are.
func (f *Field) mostTimes(end chess.Square, moves int64, run chess.Run, least int64) (int64, error) {
	back, length := run.Shift().Times(-1), int64(len(run.Offsets))
	most := moves / length
	at := end
	for _, step := range run.Offsets {
		at = at.Plus(step.Times(-1))
		most = min(most, 1+f.board.Room(at, back))
	}

	var best int64
	for times := least; least <= most; times = least + (most-least)/2 {
		distance, err := f.To(end.Plus(back.Times(times)))
		switch {
		case err != nil:
			return 0, err
		case distance == chess.Distance(moves-times*length):
			best, least = times, times+1
		default:
			most = times - 1
		}
	}
	return best, nil
}

// openTimes returns how often, up to its own number, a run can be
// played back from end before a blocked square is in the way.
func (f *Field) openTimes(end chess.Square, run chess.Run) (int64, error) {
	if f.obstacles.Empty() {
		return run.Times, nil
	}
	var open int64
	for most := run.Times; open < most; {
		if err := f.meter.Spend(int64(len(run.Offsets)) * f.obstacles.BlockedCount()); err != nil {
			return 0, err
		}
		run.Times = most - (most-open)/2
		if f.isOpen(end, run) {
			open = run.Times
		} else {
			most = run.Times - 1
		}
	}
	return open, nil
}

// isOpen reports whether a run that is played back from an open square meets no blocked one.
func (f *Field) isOpen(end chess.Square, run chess.Run) bool {
	if f.obstacles.Empty() {
		return true
	}
	for _, step := range run.Offsets {
		m := f.piece.MoveFor(step, chess.Offset{})
		back := m.Reversed()
		end = end.Plus(step.Times(-1))
		if f.obstacles.Obstructs(chess.Sweep{Landing: end, Shift: run.Shift().Times(-1), Times: run.Times, Leap: back.Leap, Leaps: m.Leaps(step), Path: back.Path}) {
			return false
		}
	}
	return true
}
