package solver

import (
	"sync"

	"github.com/knightly/knightly/internal/chess"
)

// A ledger keeps account of the work that queries have done on one terrain. All its numbers are probes.
//
// No one way is the quickest on every board: A* wins in the open, waves in a maze, and the index once it has enough
// hubs. So the ledger keeps each way's recent cost, for wayFor's choice. It also decides when the index grows.
// Nobody knows how many queries will come, so the index gets work in proportion to what they have cost so far.
type ledger struct {
	mu sync.Mutex

	costs     [wayCount]int64 // is a running mean of each way's work for a query
	trialFund int64           // is what may be spent on ways that seem slower, since costs change
	lastTrial way

	streaks [2]streak // by end

	credit int64 // is what the index may spend
	debt   int64 // is what the credit starts below 0, and falls back to when the index cannot grow
}

// A streak is the work of the latest queries, for as long as they have had one same square at an end.
type streak struct {
	square chess.Square
	probes int64
}

const (
	// growthRatio is the index's work for each unit that queries spend. A batch that ends before its index has helped
	// thus takes up to four times as long as it might, and a long one a third longer than if it had been indexed first.
	growthRatio = 3

	// lookUpProbes is about the cost of a query to a complete index. Only a search's work beyond that earns credit.
	lookUpProbes = 512

	// trialShare is how many units of work are spent on the best way for each unit spent on the others.
	trialShare = 24
)

// meanOf is about how many queries each way's mean covers. Their costs vary widely, but only the index's falls.
var meanOf = [wayCount]int64{aimedWay: 24, wavesWay: 16, indexWay: 6, sharedWay: 1}

// expect sets what a way is taken to cost before it has been tried.
func (l *ledger) expect(w way, probes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.costs[w] = probes
}

// open starts the account of an index whose first hub takes the given work. Queries must first spend six times that.
func (l *ledger) open(preparationProbes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.debt = 6 * growthRatio * preparationProbes
	l.credit = -l.debt
}

// cheapest returns the way among some that has lately cost least, and that cost.
func (l *ledger) cheapest(ways []way) (best way, probes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	best = ways[0]
	for _, w := range ways[1:] {
		if l.costs[w] < l.costs[best] {
			best = w
		}
	}
	return best, l.costs[best]
}

// trial returns another of some ways than the best, if it is time to try one, and otherwise the best.
func (l *ledger) trial(best way, ways []way) way {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range ways {
		w := ways[(int(l.lastTrial)+1+i)%len(ways)]
		if w != best && l.trialFund > l.costs[w] {
			l.trialFund -= l.costs[w]
			l.lastTrial = w
			return w
		}
	}
	return best
}

// streaksOf returns the work of the latest queries that had the same start as q, and the same target.
func (l *ledger) streaksOf(q *chess.Question) (probes [2]int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for end, square := range endsOf(q) {
		if l.streaks[end].square == square {
			probes[end] = l.streaks[end].probes
		}
	}
	return probes
}

func endsOf(q *chess.Question) [2]chess.Square {
	return [2]chess.Square{fromStart: q.From, fromTarget: q.To}
}

// record counts the work of a query.
func (l *ledger) record(q *chess.Question, w way, probes int64, need need) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.costs[w] += (probes - l.costs[w]) / meanOf[w]
	l.trialFund += probes / trialShare

	for end, square := range endsOf(q) {
		if l.streaks[end].square != square {
			l.streaks[end] = streak{square: square}
		}
		l.streaks[end].probes += probes
	}
	switch {
	case need == needRoute, q.Board.HasMen(): // An index would not have helped.
	case w == indexWay: // A complete one would also spare each query its own admission.
		l.credit += growthRatio * probes
	default:
		l.credit = max(-l.debt, l.credit+growthRatio*(probes-lookUpProbes))
	}
}

// withdraw takes the work that the index may now do, or 0 if that is too little to start on.
func (l *ledger) withdraw() (probes int64) {
	const least, most = 1 << 16, 1 << 24
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.credit < least {
		return 0
	}
	probes = min(l.credit, most)
	l.credit -= probes
	return probes
}

// deposit adds to the credit, as when work was withdrawn and not spent. That may be less than nothing.
func (l *ledger) deposit(probes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.credit += probes
}

// postpone puts off growth until queries have again spent as much as before it first started.
func (l *ledger) postpone() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.credit = -l.debt
}
