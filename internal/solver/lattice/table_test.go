package lattice

import (
	"context"
	"errors"
	"testing"

	"github.com/knightly/knightly/internal/solver/budget"
)

func TestBytesCoverEveryGrid(t *testing.T) {
	for _, notation := range append([]string{"(8,7)", "(5,2)NN", "ffNNbW"}, samplePieces...) {
		table := compile(t, parse(t, notation))
		var grids int64
		for _, l := range table.layers {
			grids += int64(2*cap(l.grid.marks) + cap(l.grid.lastRays))
		}
		if least := grids + layerBytes*int64(len(table.layers)); table.Bytes() < least {
			t.Errorf("%s: Bytes is %d, but the layers hold %d", notation, table.Bytes(), least)
		}
	}
}

func TestCompileKeepsToItsBudget(t *testing.T) {
	for _, notation := range []string{"(8,7)", "(5,2)NN"} {
		piece := parse(t, notation)
		for _, limit := range []budget.Budget{
			{Probes: 1000, Bytes: ampleBudget.Bytes},
			{Probes: ampleBudget.Probes, Bytes: compile(t, piece).Bytes() / 2},
		} {
			if _, err := Compile(piece, budget.NewMeter(limit, t.Context().Err)); !errors.Is(err, budget.ErrExceeded) {
				t.Errorf("%s within %+v: got %v, want ErrExceeded", notation, limit, err)
			}
		}
	}
}

func TestCompileStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compile(parse(t, "(8,7)"), budget.NewMeter(ampleBudget, ctx.Err)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want Canceled", err)
	}
}
