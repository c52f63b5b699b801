package strip

import "github.com/knightly/knightly/internal/chess"

// A stretch is a long run of empty ranks. Its own ranks count from 1, outwards from the start.
type stretch struct {
	after int64 // is how far from the start the rank before its first is
	ranks int64

	// The copy leaves out some of its ranks, and some of the stretches that are nearer the start.
	leftOut, leftOutBefore int64
	multiple               int64 // divides leftOut

	// From the rank fold on, a square that is period ranks further is rise moves further.
	fold, period, rise int64
	movesBefore        chess.Distance // is what the nearer stretches' missing periods add
}

// usualPeriods is a multiple of most pieces' periods, which spares them a second search.
const usualPeriods = 12

// shorten decides how many ranks to leave out, so that about keep are left, and returns that.
func (t *stretch) shorten(keep, leftOutBefore int64) int64 {
	t.leftOut, t.leftOutBefore = 0, leftOutBefore
	if t.ranks > 2*keep {
		t.leftOut = (t.ranks - keep) / t.multiple * t.multiple
	}
	return t.leftOut
}

// movesWith returns what the copy's distances lack after some of t's missing periods.
func (t *stretch) movesWith(periods int64) chess.Distance {
	if high, low := chess.Multiply(periods, t.rise); high != 0 || int64(low) < 0 {
		return chess.TooFar
	}
	return t.movesBefore.Plus(periods * t.rise)
}

// findPeriods reports whether each shortened stretch repeats, and whether each also
// has whole periods left out. It makes the next copy leave out whole periods of those that repeat.
func (s *Strip) findPeriods(keep int64) (repeats, fits bool, err error) {
	fits = true
	for side, stretches := range s.sides {
		for i := range stretches {
			t := &stretches[i]
			if repeats, err := s.findPeriod(t, side, keep); !repeats {
				return false, false, err
			}
			if t.leftOut%t.period != 0 {
				fits, t.multiple = false, chess.LCM(t.multiple, t.period)
			}
		}
	}
	return true, fits, nil
}

// findPeriod reports whether a stretch repeats from the middle of what is kept of it, or has not been shortened.
func (s *Strip) findPeriod(t *stretch, side int, keep int64) (repeats bool, err error) {
	t.fold, t.period, t.rise = keep/2, s.rideMultiple, 0
	if t.leftOut == 0 {
		return true, nil
	}
	for ; t.fold+2*t.period+s.reach <= t.ranks-t.leftOut && err == nil; t.period += s.rideMultiple {
		repeats, ranks := s.repeats(t, side)
		if repeats {
			return true, nil
		}
		err = s.meter.Spend(ranks * s.board.Width())
	}
	return false, err
}

// repeats sets a stretch's rise, and reports whether that holds for one period and a move
// beyond each end. Then a period can be put in, and every square has the neighbours of one on the copy.
// It also returns how many ranks it has looked at.
func (s *Strip) repeats(t *stretch, side int) (_ bool, ranks int64) {
	t.rise = 0
	outward := s.outward(side)
	edge := s.shortStart.Plus(s.across.Times(-s.board.Room(s.start, s.across.Times(-1))))
	edge = edge.Plus(outward.Times(t.after - t.leftOutBefore))
	var hasSeenDistance bool
	for rank := t.fold - s.reach; rank < t.fold+t.period+s.reach; rank++ {
		ranks++
		for file := range s.board.Width() {
			x := edge.Plus(outward.Times(rank)).Plus(s.across.Times(file))
			near, far := s.short.Distance(x), s.short.Distance(x.Plus(outward.Times(t.period)))
			if !hasSeenDistance && near <= far && far != chess.NoRoute {
				t.rise, hasSeenDistance = int64(far-near), true
			}
			if far != near.Plus(t.rise) {
				return false, ranks
			}
		}
	}
	return true, ranks
}

func (s *Strip) addUpRises() {
	for _, stretches := range s.sides {
		for i := 1; i < len(stretches); i++ {
			before := &stretches[i-1]
			stretches[i].movesBefore = before.movesWith(before.leftOut / before.period)
		}
	}
}

// A repeatingPlace is where a square lies in the part of a stretch that is known to repeat.
type repeatingPlace struct {
	stretch *stretch // is nil if the square lies in no such part
	outward chess.Offset
	rank    int64
}

func (s *Strip) repeatingPlaceOf(x chess.Square) repeatingPlace {
	t, side, rank := s.stretchBefore(x)
	if t == nil || t.leftOut == 0 || rank < t.fold || rank >= t.fold+t.leftOut+t.period {
		return repeatingPlace{}
	}
	return repeatingPlace{t, s.outward(side), rank}
}

// periodsTowards returns how many whole periods of its part lie beyond p, in the direction of d.
func (p repeatingPlace) periodsTowards(d chess.Offset) int64 {
	t := p.stretch
	if dot(d, p.outward) > 0 {
		return (t.fold + t.leftOut + t.period - 1 - p.rank) / t.period
	}
	return (p.rank - t.fold) / t.period
}
