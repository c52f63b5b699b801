// Package index answers many queries of one piece on one board, by hub labels that grow a hub at a time.
//
// A hub is a place that many shortest routes pass. A place's label lists some hubs, with its distance
// from or to each. The least sum over the hubs that two labels share is the length of a real route. It is the
// distance if any shortest route passes a hub. A new hub's search stops wherever earlier hubs
// already give the distance, so all but the first few hubs reach very few labels.
//
// Until all the hubs are in, a query also makes that pruned search, for the routes that pass no hub.
// So an index is exact at every stage, and may stop growing at any. The places are squares for
// a leaper, whose labels are kept by tile, and unbroken lines for a piece like the rook.
//
// docs/correctness.md has the argument, which needs two more facts. A hub counts as in only once all its entries are,
// and a query uses the hubs that are in as it starts. And a ride may end at any square that its search has seen at an
// earlier level, even one at which the search stopped. That loses no shortest route: the square would be on one too,
// and so would not have been a stop.
package index

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
)

// An Index is safe for concurrent use. Its readers take no lock, and several callers can grow it at once.
type Index struct {
	labelling labelling
	room      Room

	isReady   atomic.Bool  // The order of the hubs has been chosen.
	hubs      atomic.Int32 // counts the hubs that are in, which are numbered from 0 as they come in
	order     []int32      // has the places that are to be hubs, and does not change once the index is ready
	preparing sync.Mutex

	mu           sync.Mutex
	taken        int     // counts the places of order that have been handed to a search
	abandoned    []int32 // has those of them whose search was stopped
	grantedBytes int64
}

// A Room is asked before an index grows to a given size in all, and reports whether it may.
type Room func(bytes int64) bool

// ErrNoRoom is the error of an index that may not grow.
var ErrNoRoom = errors.New("the index has no room to grow")

// A labelling is one kind of index.
type labelling interface {
	// prepare takes the next short step towards the order of the hubs, and returns that with the last step.
	prepare(meter *budget.Meter) (order []int32, isDone bool, err error)
	// bytes returns the memory that it holds, or may hold before it is ready.
	bytes() int64
	// finish frees what only growth needs.
	finish()
	// preparation returns the working memory for a step of prepare, and about the work of all its steps.
	preparation() (bytes, probes int64)
	// workerBytes returns the working memory of a worker, and the more that it needs for drafts. It must be ready.
	workerBytes() (reading, drafting int64)
	newWorker() worker
}

// A worker is one goroutine's working memory for a labelling.
// Its methods that take a count of hubs ignore the entries of any later hub.
type worker interface {
	distance(from, to chess.Square, hubs int32, isComplete bool, meter *budget.Meter) (chess.Distance, error)
	// draft searches from a new hub, and keeps the entries that it would add.
	draft(place, hubs int32, meter *budget.Meter) error
	// draftBytes returns about how much those entries would add, or false if the labelling cannot hold them.
	draftBytes() (bytes int64, fits bool)
	// commit adds them. Only one worker at a time may call it or draftBytes.
	commit(hub int32)
	release()
}

// New returns an empty index for a piece and its grid, or nil if no kind of index serves the piece.
func New(piece *chess.Piece, grid *wave.Grid, room Room) *Index {
	switch {
	case !piece.Rides():
		return &Index{labelling: newTileLabels(piece, grid), room: room}
	case ridesAlongLines(piece):
		return &Index{labelling: newLineLabels(piece, grid.Board()), room: room}
	default:
		return nil
	}
}

// PreparationProbes returns about the work that x needs before its first hub.
func (x *Index) PreparationProbes() int64 {
	_, probes := x.labelling.preparation()
	return probes
}

// ReaderBytes returns the working memory of a Reader, for an index that is ready.
func (x *Index) ReaderBytes() int64 {
	reading, _ := x.labelling.workerBytes()
	return reading
}

// GrowthBytes returns the working memory for the next call of Grow.
func (x *Index) GrowthBytes() int64 {
	if !x.IsReady() {
		bytes, _ := x.labelling.preparation()
		return bytes
	}
	reading, drafting := x.labelling.workerBytes()
	return reading + drafting
}

// IsReady reports whether x can have readers.
func (x *Index) IsReady() bool { return x.isReady.Load() }

// IsComplete reports whether all the hubs are in.
func (x *Index) IsComplete() bool { return x.IsReady() && int(x.hubs.Load()) == len(x.order) }

// A Reader answers queries from an index. Only one goroutine may use it.
type Reader struct {
	index  *Index
	worker worker
}

// NewReader returns a reader of an index that is ready. Release must follow.
func (x *Index) NewReader() Reader { return Reader{x, x.labelling.newWorker()} }

// Release gives back r's working memory.
func (r Reader) Release() { r.worker.release() }

// Distance returns the distance between two open squares.
func (r Reader) Distance(from, to chess.Square, meter *budget.Meter) (chess.Distance, error) {
	if from == to {
		return 0, nil
	}
	hubs := r.index.hubs.Load()
	return r.worker.distance(from, to, hubs, int(hubs) == len(r.index.order), meter)
}

// Grow works on x until the meter has counted the given probes, and finishes the step in hand.
// It returns early once x has become ready, since hubs need other memory, or if what is
// left is in other callers' hands. An error loses only the step in hand.
func (x *Index) Grow(probes int64, meter *budget.Meter) error {
	if !x.IsReady() {
		return x.prepare(probes, meter)
	}
	w := x.labelling.newWorker()
	defer w.release()
	for meter.Used().Probes < probes {
		place, isLeft := x.takePlace()
		if !isLeft {
			break
		}
		err := w.draft(place, x.hubs.Load(), meter)
		if err == nil {
			err = x.commit(w)
		}
		if err != nil {
			x.abandon(place)
			return err
		}
	}
	return nil
}

func (x *Index) prepare(probes int64, meter *budget.Meter) error {
	if !x.preparing.TryLock() {
		return nil
	}
	defer x.preparing.Unlock()
	for !x.IsReady() && meter.Used().Probes < probes {
		// Until x is ready, no other goroutine can commit, so this needs no other lock.
		if !x.makeRoom(0) {
			return ErrNoRoom
		}
		order, isDone, err := x.labelling.prepare(meter)
		if err != nil {
			return err
		}
		x.order = order
		x.isReady.Store(isDone)
	}
	return nil
}

func (x *Index) takePlace() (place int32, isLeft bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if last := len(x.abandoned) - 1; last >= 0 {
		place, x.abandoned = x.abandoned[last], x.abandoned[:last]
		return place, true
	}
	if x.taken == len(x.order) {
		return 0, false
	}
	x.taken++
	return x.order[x.taken-1], true
}

func (x *Index) abandon(place int32) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.abandoned = append(x.abandoned, place)
}

// commit makes a worker's draft the next hub. Readers use its entries only once all of them are in.
func (x *Index) commit(w worker) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	hub := x.hubs.Load()
	if bytes, fits := w.draftBytes(); !fits || hub > maxHub || !x.makeRoom(bytes) {
		return ErrNoRoom
	}
	w.commit(hub)
	x.hubs.Store(hub + 1)
	if x.IsComplete() {
		x.labelling.finish()
		x.grantedBytes = 0
		x.makeRoom(0)
	}
	return nil
}

// makeRoom reports whether x may grow by the given bytes. It asks for a little more, so as to ask seldom.
func (x *Index) makeRoom(more int64) bool {
	needed := x.labelling.bytes() + 4*int64(cap(x.order)) + more
	if needed <= x.grantedBytes {
		return true
	}
	asked := needed + needed/128
	if !x.room(asked) {
		return false
	}
	x.grantedBytes = asked
	return true
}
