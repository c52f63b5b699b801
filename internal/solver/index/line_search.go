package index

import (
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
)

// A lineWorker is the worker of lineLabels. Its search is breadth first,
// and stops at each line to which the hubs already give the distance from its roots.
type lineWorker struct {
	*lineLabels
	rootMoves  hubMoves
	rootLabels [][]entry

	searches uint32   // counts its searches
	seenBy   []uint32 // by line: the count at the last search that reached it
	hints    []int32  // by line: the index of the entry that last pruned it, and so may again
	queue    []int32
	drafts   []lineDraft
}

// A lineDraft is an entry that a new hub is to have.
type lineDraft struct{ line, changes int32 }

const lineWorkerBytes, lineDraftBytes = 16, 8 // for each line

var spareLineWorkers scratch.Pool[lineWorker]

func (l *lineLabels) newWorker() worker {
	w := spareLineWorkers.Get(l.lineCount)
	w.lineLabels = l
	w.rootMoves = scratch.Fit(w.rootMoves, l.lineCount)
	w.seenBy, w.hints = scratch.Fit(w.seenBy, l.lineCount), scratch.Fit(w.hints, l.lineCount)
	return w
}

func (w *lineWorker) release() {
	w.lineLabels = nil
	spareLineWorkers.Put(len(w.seenBy), w)
}

// loadRoots puts the labels of some lines in rootMoves, and returns the work. forgetRoots must follow.
func (w *lineWorker) loadRoots(roots []int32, hubs int32) (probes int64) {
	for _, root := range roots {
		entries := w.labels[root].entriesBefore(hubs)
		w.rootLabels = append(w.rootLabels, entries)
		for _, e := range entries {
			w.rootMoves.lower(e.hub(), e.moves())
		}
		probes += int64(len(entries))
	}
	return probes
}

func (w *lineWorker) forgetRoots() {
	for _, entries := range w.rootLabels {
		w.rootMoves.forget(entries)
	}
	clear(w.rootLabels)
	w.rootLabels = w.rootLabels[:0]
}

func (w *lineWorker) distance(
	from, to chess.Square, hubs int32, isComplete bool, meter *budget.Meter,
) (chess.Distance, error) {
	starts, targets := w.through[w.indexOf(from)][:], w.through[w.indexOf(to)][:]
	probes := w.loadRoots(starts, hubs)
	defer w.forgetRoots()

	least, rootMoves := int32(far), w.rootMoves
	for _, target := range targets {
		entries := w.labels[target].entries()
		for _, e := range entries {
			least = min(least, rootMoves.get(e.hub())+e.moves())
		}
		probes += int64(len(entries)) / 2
	}
	err := meter.Spend(probes)
	if err == nil && !isComplete {
		err = w.search(starts, least, meter, func(line, changes int32) (goesOn bool) {
			if slices.Contains(targets, line) {
				least = changes
			}
			return changes < least
		})
	}
	return chess.DistanceOf(int64(least)+1, least < far), err
}

func (w *lineWorker) draft(place, hubs int32, meter *budget.Meter) error {
	const commitProbes = 32
	roots := []int32{place}
	probes := w.loadRoots(roots, hubs)
	defer w.forgetRoots()
	w.drafts = w.drafts[:0]
	err := w.search(roots, far, meter, func(line, changes int32) (goesOn bool) {
		w.drafts = append(w.drafts, lineDraft{line, changes})
		return true
	})
	if err != nil {
		return err
	}
	return meter.Spend(probes + commitProbes*int64(len(w.drafts)))
}

// search visits each line that it does not prune and that is fewer than limit changes from
// the roots, nearest first, until visit returns false. The roots' labels must be loaded.
func (w *lineWorker) search(
	roots []int32, limit int32, meter *budget.Meter, visit func(line, changes int32) (goesOn bool),
) error {
	w.startSearch()
	for _, root := range roots {
		w.enqueue(root)
	}
	for head, changes := 0, int32(0); changes < limit && head < len(w.queue); changes++ {
		for end := len(w.queue); head < end; head++ {
			line := w.queue[head]
			isCovered, probes := w.isCovered(line, changes)
			if !isCovered && !visit(line, changes) {
				return nil
			}
			if !isCovered && changes+1 < limit {
				probes += w.enqueueCrossings(line)
			}
			if err := meter.Spend(probes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *lineWorker) startSearch() {
	if w.searches == math.MaxUint32 {
		clear(w.seenBy[:cap(w.seenBy)])
		w.searches = 0
	}
	w.searches++
	w.seenBy[noLine], w.queue = w.searches, w.queue[:0]
}

func (w *lineWorker) enqueue(line int32) {
	if w.seenBy[line] != w.searches {
		w.seenBy[line] = w.searches
		w.queue = append(w.queue, line)
	}
}

func (w *lineWorker) enqueueCrossings(line int32) (probes int64) {
	seenBy, search, queue := w.seenBy, w.searches, w.queue
	for lines := range w.crossings(line) {
		for _, crossing := range lines {
			if seenBy[crossing] != search {
				seenBy[crossing] = search
				queue = append(queue, crossing)
			}
		}
	}
	w.queue = queue
	return w.crossingProbes(line)
}

// isCovered reports whether the hubs give a way from the roots to a line with at most the given changes.
func (w *lineWorker) isCovered(line, changes int32) (_ bool, probes int64) {
	const lineProbes = 12
	entries, rootMoves := w.labels[line].entries(), w.rootMoves
	covers := func(e entry) bool { return rootMoves.get(e.hub())+e.moves() <= changes }
	if hint := w.hints[line]; int(hint) < len(entries) && covers(entries[hint]) {
		return true, lineProbes
	}
	for i, e := range entries {
		if covers(e) {
			w.hints[line] = int32(i)
			return true, lineProbes + int64(i)/2
		}
	}
	return false, lineProbes + int64(len(entries))/2
}

func (w *lineWorker) draftBytes() (bytes int64, fits bool) {
	for _, d := range w.drafts {
		bytes += w.labels[d.line].growthBytes()
	}
	return bytes, true
}

func (w *lineWorker) commit(hub int32) {
	for _, d := range w.drafts {
		w.entryBytes += w.labels[d.line].add(newEntry(hub, d.changes, 0))
	}
}
