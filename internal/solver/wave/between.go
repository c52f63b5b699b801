package wave

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/scratch"
)

var spareWaves scratch.Pool[Wave]

// Borrow returns a wave that is ready for a search of g. Release must follow.
func Borrow(g *Grid) *Wave {
	w := spareWaves.Get(g.count)
	w.Reset(g)
	return w
}

// Release gives back a wave from Borrow.
func (w *Wave) Release() {
	w.Reset(nil)
	spareWaves.Put(len(w.tiles), w)
}

// Between returns the distance between two open squares. It uses two waves, one from each, and
// always moves the smaller front. So it soon finds out an end that is walled in.
func Between(g *Grid, from, to chess.Square, meter *budget.Meter) (chess.Distance, error) {
	moving, waiting := Borrow(g), Borrow(g)
	defer moving.Release()
	defer waiting.Release()
	moving.Start(g, g.Cell(from))
	waiting.Start(g.reversed, g.Cell(to))

	// While the waves have no square in common, every route is longer than their levels together.
	// They cannot meet on a man, unless he is on one of the two squares.
	forwards, backwards := moving, waiting
	haveMet := func() bool {
		return moving.Meets(waiting) || forwards.HasSeen(g.Cell(to)) || backwards.HasSeen(g.Cell(from))
	}
	var levels chess.Distance
	for ; !haveMet(); levels++ {
		if len(moving.Front) == 0 {
			return chess.NoRoute, nil
		}
		if len(waiting.Front) < len(moving.Front) {
			moving, waiting = waiting, moving
		}
		if err := moving.Step(meter); err != nil {
			return 0, err
		}
	}
	return levels, nil
}
