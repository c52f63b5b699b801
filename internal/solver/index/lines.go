package index

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
)

// lineLabels is the labelling for a piece that rides along lines. Its hubs are lines, and each line
// has a label. An entry counts the changes of line between the two, which is one less than the moves.
//
// The hubs are all the lines, in the order of their traffic in some sample trees of shortest routes.
type lineLabels struct {
	lineGraph
	lineCount  int
	labels     []label // by line
	entryBytes int64

	// These serve only to choose the order.
	rng    *rand.Rand
	scores []float32 // by line
	trees  int
}

const lineTrees = 16

func newLineLabels(piece *chess.Piece, board chess.Board) *lineLabels {
	return &lineLabels{lineGraph: newLineGraph(piece, board), rng: rand.New(rand.NewPCG(1, 1))}
}

func (l *lineLabels) prepare(meter *budget.Meter) (order []int32, isDone bool, err error) {
	switch {
	case l.lineCount == 0:
		count, err := l.countLines(meter)
		if err == nil {
			l.lineCount = count
		}
		return nil, false, err
	case l.lines == nil:
		l.scores = make([]float32, l.lineCount)
		return nil, false, l.findLines(l.lineCount, meter)
	case l.trees < lineTrees && l.lineCount > 1:
		return nil, false, l.sampleTree(meter)
	default:
		if order, err = l.sortedLines(meter); err != nil {
			return nil, false, err
		}
		l.scores, l.labels = nil, make([]label, l.lineCount)
		return order, true, nil
	}
}

// sampleTree adds to each line's score how many lines lie beyond it, in a tree from a random root.
func (l *lineLabels) sampleTree(meter *budget.Meter) error {
	root := 1 + l.rng.Int32N(int32(l.lineCount-1))
	parents, reached := make([]int32, l.lineCount), append(make([]int32, 0, l.lineCount), root)
	parents[noLine], parents[root] = root, root
	for i := 0; i < len(reached); i++ {
		for lines := range l.crossings(reached[i]) {
			for _, crossing := range lines {
				if parents[crossing] == noLine {
					parents[crossing] = reached[i]
					reached = append(reached, crossing)
				}
			}
		}
		if err := meter.Spend(l.crossingProbes(reached[i])); err != nil {
			return err
		}
	}
	// The lines near the root owe their traffic to the root, so no tree may add much.
	beyond, most := make([]float32, l.lineCount), float32(len(reached))/8
	for _, number := range slices.Backward(reached[1:]) {
		beyond[parents[number]] += beyond[number] + 1
		l.scores[number] += min(beyond[number], most)
	}
	l.trees++
	return nil
}

// sortedLines returns the lines, busiest first.
func (l *lineLabels) sortedLines(meter *budget.Meter) (order []int32, err error) {
	scores, order := slices.Clone(l.scores), make([]int32, 0, l.lineCount-1)
	for number := int32(1); int(number) < l.lineCount; number++ {
		crossings := float32(l.lines[number].squares) * float32(len(l.leaps)-1)
		// Without the noise, a corridor's lines would come one after another, and each would be in most of its labels.
		scores[number] = (scores[number] + crossings) * (1 + l.rng.Float32())
		order = append(order, number)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if err != nil {
			return 0 // A sort of equal elements soon ends.
		}
		err = meter.Spend(2)
		return cmp.Compare(scores[b], scores[a])
	})
	return order, err
}

func (l *lineLabels) bytes() int64 {
	const scoreBytes = 4
	throughBytes := 4 * mostDirections * int64(l.indexCount())
	return throughBytes + (lineBytes+labelBytes+scoreBytes)*int64(l.lineCount) + l.entryBytes
}

func (l *lineLabels) finish() {}

func (l *lineLabels) preparation() (bytes, probes int64) {
	// A line has two squares, and starts at an edge or just after a blocked square.
	var mostLines int64
	for _, leap := range l.leaps {
		edges := leap.Rows*l.board.Columns() + chess.Abs(leap.Columns)*l.board.Rows()
		mostLines += min(openSquares(l.board)/2, l.board.BlockedCount()+edges)
	}
	// A tree has three numbers for each line. It looks at each square once in each direction, as do the two walks.
	const treeBytesPerLine, treeProbes, walkProbes = 12, 3, 4
	crossings := int64(len(l.leaps)) * openSquares(l.board)
	return treeBytesPerLine * mostLines, (lineTrees*treeProbes + 2*walkProbes) * crossings
}

func (l *lineLabels) workerBytes() (reading, drafting int64) {
	return lineWorkerBytes * int64(l.lineCount), lineDraftBytes * int64(l.lineCount)
}
