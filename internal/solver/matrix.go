package solver

import (
	"context"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/index"
	"github.com/knightly/knightly/internal/solver/wave"
)

// bandDistances is about how many distances a matrix gives its caller at a time.
const bandDistances = 1 << 16

func rowsInBand(v *chess.Survey) int { return min(len(v.Starts), max(1, bandDistances/len(v.Targets))) }

// MatrixBytes returns the most memory that Matrix holds while it is not at work, and the most distances in a band.
func (s *Solver) MatrixBytes(v *chess.Survey) (bytes int64, distances int) {
	distances = rowsInBand(v) * len(v.Targets)
	return int64(4*s.planMatrix(v).rowsInBlock*len(v.Targets) + 8*distances), distances
}

// Matrix gives send the moves from each of v's starts to each of its targets, or
// chess.MapUnreachable, in bands of whole rows. send may wait, and may keep its slice.
func (s *Session) Matrix(ctx context.Context, v *chess.Survey, send func(moves []int64) error) error {
	defer s.Pause()
	plan, rows := s.planMatrix(v), *v
	for rows.Starts = range slices.Chunk(v.Starts, plan.rowsInBlock) {
		var err error
		if plan.searches {
			err = s.sendSearchedRows(ctx, &rows, plan.end, send)
		} else {
			err = s.sendSolvedRows(ctx, &rows, send)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sendSolvedRows answers each pair as a query.
func (s *Session) sendSolvedRows(ctx context.Context, v *chess.Survey, send func([]int64) error) error {
	band, estimate := make([]int64, 0, len(v.Starts)*len(v.Targets)), plainEstimate(v.Piece)
	q := v.Query(chess.Square{}, chess.Square{})
	for _, q.From = range v.Starts {
		for _, q.To = range v.Targets {
			switch distance, err := s.distanceOfPair(ctx, &q, v.MaxMoves, estimate); {
			case err != nil:
				return aboutPair(&q, err)
			case distance == chess.TooFar:
				return aboutPair(&q, chess.ErrOverflow)
			default:
				band = append(band, int64(distance)) // NoRoute becomes MapUnreachable.
			}
		}
	}
	s.Pause()
	return send(band)
}

func (s *Session) sendSearchedRows(ctx context.Context, v *chess.Survey, end end, send func([]int64) error) error {
	t, err := s.preparedFor(ctx, v)
	if err != nil {
		return err
	}
	b := newBlock(v, end, t)
	if err := s.runSearches(ctx, v, len(b.sources), b.workBytes(), b.fill); err != nil {
		return err
	}
	s.indexedQueries.Add(b.lookUps)
	t.ledger.deposit(b.indexCredit)
	for s.growIndex(ctx, t) {
	}
	s.Pause()

	for part := range slices.Chunk(b.moves, rowsInBand(v)*len(v.Targets)) {
		band := make([]int64, len(part))
		for i, moves := range part {
			band[i] = int64(moves)
		}
		if err := send(band); err != nil {
			return err
		}
	}
	return nil
}

// A block is some rows of a matrix on a searchable board. It is filled a line
// at a time: a row from each start, or else a column from each target.
type block struct {
	survey  *chess.Survey
	terrain *terrain
	index   *index.Index // is nil unless a complete one serves the survey

	end             end
	sources, others []chess.Square
	moves           []int32

	lookUps     int64
	indexCredit int64 // is the work that a complete index would have saved
}

func newBlock(v *chess.Survey, end end, t *terrain) *block {
	b := &block{survey: v, terrain: t, end: end, sources: v.Starts, others: v.Targets}
	if end == fromTarget {
		b.sources, b.others = v.Targets, v.Starts
	}
	if x := t.indexFor(v.Board); x != nil && x.IsComplete() {
		b.index = x
	}
	b.moves = make([]int32, len(v.Starts)*len(v.Targets))
	return b
}

func (b *block) workBytes() int64 {
	grid := b.terrain.grid
	bytes := wave.Bytes(grid.Tiles()) + wave.GoalsBytes(grid, len(b.others)) + grid.AmongBytes(b.survey.Board)
	if b.index != nil {
		bytes += b.index.ReaderBytes()
	}
	return bytes
}

func (b *block) set(source, other int, moves int32) {
	if b.end == fromStart {
		b.moves[source*len(b.others)+other] = moves
	} else {
		b.moves[other*len(b.sources)+source] = moves
	}
}

func (b *block) fill(meter *budget.Meter) error {
	grid := b.terrain.grid.Among(b.survey.Board)
	goals := wave.NewGoals(grid, b.others)
	byGoal := make([]int32, goals.Count)
	searchProbes := expectedLineProbes(b.survey)
	for source := range b.sources {
		saving := lookUpSaving(searchProbes, len(b.others))
		if b.index != nil && saving > 0 {
			return b.lookUpLines(source, meter)
		}
		before := meter.Used().Probes
		if err := b.searchLine(source, grid, goals, byGoal, meter); err != nil {
			return err
		}
		searchProbes = meter.Used().Probes - before
		if !b.survey.Board.HasMen() {
			b.indexCredit += max(0, lookUpSaving(searchProbes, len(b.others)))
		}
	}
	return nil
}

// searchLine fills one source's line. byGoal is its working memory.
func (b *block) searchLine(source int, grid *wave.Grid, goals *wave.Goals, byGoal []int32, meter *budget.Meter) error {
	for goal := range byGoal {
		byGoal[goal] = chess.MapUnreachable
	}
	from := b.sources[source]
	found := func(goal, moves int32) { byGoal[goal] = moves }
	seek := func(g *wave.Grid) error { return goals.Seek(g, from, goals.Count, b.survey.MaxMoves, meter, found) }
	var err error
	if b.end == fromStart {
		err = asMover(b.survey, grid, from, func() error { return seek(grid) })
	} else {
		err = seek(grid.Reversed())
	}
	if err != nil {
		return err
	}
	for other, goal := range goals.Numbers {
		b.set(source, other, byGoal[goal])
	}
	return meter.Spend(int64(len(b.others)))
}

// lookUpLines fills the lines from the given one on.
func (b *block) lookUpLines(first int, meter *budget.Meter) error {
	reader := b.index.NewReader()
	defer reader.Release()
	for source := first; source < len(b.sources); source++ {
		for other := range b.others {
			from, to := b.sources[source], b.others[other]
			if b.end == fromTarget {
				from, to = to, from
			}
			distance, err := reader.Distance(from, to, meter)
			if err != nil {
				return err
			}
			if distance > b.survey.MaxMoves {
				distance = chess.NoRoute
			}
			b.set(source, other, int32(distance)) // NoRoute becomes MapUnreachable.
			b.lookUps++
		}
	}
	return nil
}
