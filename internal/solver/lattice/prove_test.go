package lattice

import (
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var ampleBudget = budget.Budget{Probes: 1e8, Bytes: 32 << 20}

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t fataler, notation string) *chess.Piece {
	t.Helper()
	piece, err := betza.Parse(notation)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return piece
}

func ampleMeter() *budget.Meter {
	return budget.NewMeter(ampleBudget, context.Background().Err)
}

func compile(t fataler, piece *chess.Piece) *Table {
	t.Helper()
	table, err := Compile(piece, ampleMeter())
	if err != nil {
		t.Fatalf("%v: %v", piece.Moves(), err)
	}
	return table
}

// slackOf counts the cones outside the octant too, which a built symmetric layer has dropped.
func slackOf(l *layer) map[chess.Offset]int64 {
	whole := layer{leaps: l.leaps, rays: l.rays, cones: l.findCones()}
	return whole.slack()
}

// isProved reports whether the prover accepts every cone of l.
func isProved(t fataler, l *layer, slack map[chess.Offset]int64) bool {
	t.Helper()
	for _, c := range l.cones {
		_, holds, err := l.prove(c, slack, ampleMeter())
		if err != nil {
			t.Fatalf("%v", err)
		}
		if !holds {
			return false
		}
	}
	return true
}

func offsetsWithin(radius int64) iter.Seq[chess.Offset] {
	return func(yield func(chess.Offset) bool) {
		side := 2*radius + 1
		for i := range side * side {
			if !yield(chess.Offset{Rows: i/side - radius, Columns: i%side - radius}) {
				return
			}
		}
	}
}

// hasShortcut reports whether some move from within radius beats l's rule. It
// is the prover's check, made on a plain square with no cones and no slack.
func hasShortcut(l *layer, radius int64) bool {
	for x := range offsetsWithin(radius) {
		here := l.cost(x)
		for _, leap := range l.leaps {
			if here != noRoute && l.cost(x.Plus(leap)) > here+1 {
				return true
			}
		}
		if slices.ContainsFunc(l.rays, func(ray chess.Offset) bool { return l.cost(x.Plus(ray)) > here }) {
			return true
		}
	}
	return false
}

// samplePieces have symmetric and lopsided leaps, rays, and layers with no, one and two free lines.
var samplePieces = []string{"N", "C", "K", "fN", "ffNbW", "frNblWlD", "NvR", "fNDD", "fRbN"}

func TestProverRejectsEveryMarkThatIsTooHigh(t *testing.T) {
	for _, notation := range samplePieces {
		rejected := 0
		for _, l := range compile(t, parse(t, notation)).layers {
			rejected += corruptEachMark(t, notation, l)
		}
		if rejected == 0 {
			t.Errorf("%s: no corrupt table was rejected", notation)
		}
	}
}

// corruptEachMark raises and then erases each mark of l in turn, and returns how often
// the prover objects. It must object just when the rule reads that mark.
func corruptEachMark(t *testing.T, notation string, l *layer) (rejected int) {
	t.Helper()
	isRead := map[int64]bool{}
	for x := range offsetsWithin(20) {
		if c, s := l.split(x); c != nil {
			isRead[l.grid.index(l.cell(s.rest))] = true
		}
	}
	slack := slackOf(l)
	for i, mark := range l.grid.marks {
		if mark <= 1 {
			continue // unreached, or the origin, whose cost of 0 the proof assumes
		}
		for _, corrupt := range []uint16{mark + 1, 0} {
			l.grid.marks[i] = corrupt
			proved := isProved(t, l, slack)
			if proved == isRead[int64(i)] {
				t.Fatalf("%s, span %v: with mark %d changed from %d to %d, proved is %v", notation, l.span, i, mark, corrupt, proved)
			}
			if !proved {
				rejected++
			}
		}
		l.grid.marks[i] = mark
	}
	return rejected
}

// withKeep returns an unproved layer that rides all of a piece's rays and no line, whose axes all keep the same.
func withKeep(t fataler, piece *chess.Piece, keep uint64) *layer {
	t.Helper()
	leaps, _, rays := sortMoves(piece)
	l := &layer{leaps: leaps, rays: rays, symmetric: symmetric(leaps) && len(rays) == 0}
	l.cones = l.findCones()
	if l.symmetric {
		l.cones = meetingOctant(l.cones)
	}
	for k := range l.cones {
		l.cones[k].keepU, l.cones[k].keepV = keep, keep
	}
	if err := l.fillGrid(ampleMeter()); err != nil {
		t.Fatalf("%v", err)
	}
	return l
}

func TestProverRejectsAKeepThatIsTooSmall(t *testing.T) {
	verdicts := map[bool]int{}
	for _, notation := range []string{"N", "C", "Z", "(4,1)", "(5,2)", "NZ", "GW", "fN", "ffNbW", "frNblWlD", "ffNNfR", "ffNNfBbW", "fDDZ"} {
		for keep := uint64(1); keep <= 4; keep++ {
			l := withKeep(t, parse(t, notation), keep)
			proved := isProved(t, l, slackOf(l))
			if proved == hasShortcut(l, 60) {
				t.Errorf("%s, keeping %d: proved is %v, but a plain check disagrees", notation, keep, proved)
			}
			verdicts[proved]++
		}
	}
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("the cases do not cover both verdicts: %v", verdicts)
	}
}

func TestEveryCompiledLayerHoldsInEveryCone(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		for _, l := range compile(t, chesstest.Piece(3, true).Draw(t, "piece")).layers {
			if !isProved(t, l, slackOf(l)) || hasShortcut(l, 8) {
				t.Fatalf("the layer with span %v is wrong", l.span)
			}
		}
	})
}

// The slack of an axis is M(u) of prove.go: the most by which a
// leap's coefficient falls below 0 in either cone at u, rounded up.
func TestSlackIsWhatTheProofNeeds(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		for _, l := range compile(t, chesstest.Piece(3, true).Draw(t, "piece")).layers {
			want := map[chess.Offset]int64{}
			for _, c := range l.findCones() {
				for _, leap := range slices.Concat(l.leaps, l.rays) {
					coefficients := []float64{float64(leap.Cross(c.v)) / float64(c.area), float64(c.u.Cross(leap)) / float64(c.area)}
					for i, axis := range []chess.Offset{c.u, c.v}[:c.boundAxes] {
						want[axis] = max(want[axis], int64(math.Ceil(-coefficients[i])))
					}
				}
			}
			if got := slackOf(l); !maps.Equal(got, want) {
				t.Fatalf("span %v: got %v, want %v", l.span, got, want)
			}
		}
	})
}

// probesToProve counts the work that the argument in prove.go asks for in a layer
// that is not symmetric: a probe for each x with a < K(u)+1+M(u) and
// b < K(v)+1+M(v), and one for each leap from such an x that can be reached.
func probesToProve(l *layer) (probes int64) {
	slack := slackOf(l)
	for _, c := range l.cones {
		endU := (int64(c.keepU) + 1 + slack[c.u]) * int64(c.area)
		endV := (int64(c.keepV) + 1 + slack[c.v]) * int64(c.area)
		for x := range offsetsWithin(60) {
			a, b := x.Cross(c.v), c.u.Cross(x)
			if a < 0 || a >= endU || b < 0 || b >= endV {
				continue
			}
			probes++
			if l.cost(x) != noRoute {
				probes += int64(len(l.leaps))
			}
		}
	}
	return probes
}

// A proof with too little slack is unsound, yet its tables are nearly always
// right. So this test counts what is checked instead of comparing distances.
func TestBuildChecksAsFarAsTheSlackRequires(t *testing.T) {
	// These are proved at the first attempt, so no probe goes to one that fails.
	for _, notation := range []string{"FfW", "fFbW", "ffNbW", "vWsD"} {
		leaps := parse(t, notation).Leaps()
		filling, building := ampleMeter(), ampleMeter()
		unproved := &layer{leaps: leaps}
		unproved.cones = unproved.findCones()
		if err := unproved.fillGrid(filling); err != nil {
			t.Fatal(err)
		}
		built := &layer{leaps: leaps}
		if err := built.build(building); err != nil {
			t.Fatal(err)
		}
		if got, want := building.Used().Probes-filling.Used().Probes, probesToProve(built); got != want {
			t.Errorf("%s: the proof took %d probes, want %d", notation, got, want)
		}
	}
}
