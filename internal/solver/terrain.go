package solver

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/astar"
	"github.com/knightly/knightly/internal/solver/index"
	"github.com/knightly/knightly/internal/solver/wave"
)

// A terrain is what the cache keeps for one piece among the walls of one searchable board, for all callers
// to share: the board as the searches need it, the closed regions that they have found, the index, and
// the ledger of what each has cost. It knows of no men, so it lasts while they move.
type terrain struct {
	piece *chess.Piece
	board chess.Board

	preparation sync.Once
	isPrepared  atomic.Bool
	grid        *wave.Grid
	finder      *astar.Finder // is nil if A* does not serve the piece

	// index is nil if none serves the piece, and once the terrain has left the cache.
	index atomic.Pointer[index.Index]

	regions      atomic.Pointer[[]wave.Region]
	addingRegion sync.Mutex

	ledger ledger
}

const (
	mostRegions = 32

	// regionWords is how many words a terrain's regions may take in all, for each tile.
	regionWords = 4
)

func terrainKey(q *chess.Question) workKey {
	return workKey{piece: q.Piece.Key(), board: q.Board.Walls().Key(), isTerrain: true}
}

// keptTerrain returns the terrain of q's piece and board, or nil if the cache has none.
func (s *Solver) keptTerrain(q *chess.Question) *terrain {
	kept, _ := s.cache.get(terrainKey(q))
	return kept.terrain
}

// terrainOf returns the terrain of q's piece and board, which it makes if need be.
func (s *Solver) terrainOf(q *chess.Question) *terrain {
	if t := s.keptTerrain(q); t != nil {
		return t
	}
	t := &terrain{piece: q.Piece, board: q.Board.Walls()}
	return s.cache.putIfAbsent(terrainKey(q), keptWork{terrain: t}, t.bytes()).terrain
}

// question returns a query on t that has no squares.
func (t *terrain) question() *chess.Question {
	return &chess.Question{Kind: chess.Query, Piece: t.piece, Board: t.board}
}

// bytes returns the most memory that t holds, without its index.
func (t *terrain) bytes() int64 {
	const fixedBytes = 2048
	tiles := wave.Tiles(t.piece, t.board)
	preparedBytes := wave.GridBytes(t.piece, tiles) + astar.FinderBytes(t.piece, t.board)
	return fixedBytes + t.piece.Bytes() + t.board.Bytes() + preparedBytes + 8*regionWords*int64(tiles)
}

// prepare readies a terrain for searches, unless that has been done.
func (s *Session) prepare(ctx context.Context, t *terrain) error {
	if t.isPrepared.Load() {
		return nil
	}
	const squaresPerProbe = 8
	if err := s.startWork(ctx, int64(t.board.Area())/squaresPerProbe, 0); err != nil {
		return err
	}
	defer s.endWork()
	s.prepareNow(t)
	return nil
}

// prepareNow is prepare for work that has been admitted.
func (s *Solver) prepareNow(t *terrain) {
	t.preparation.Do(func() {
		t.grid = wave.NewGrid(t.piece, t.board)
		t.ledger.expect(wavesWay, wholeSearchProbes(t.question())/wavesInWholeSearch)
		if astar.Serves(t.piece) {
			t.finder = astar.NewFinder(t.piece, t.board)
		}
		if x := index.New(t.piece, t.grid, s.roomFor(t)); x != nil {
			t.ledger.open(x.PreparationProbes())
			t.index.Store(x)
		}
		t.isPrepared.Store(true)
	})
}

// indexFor returns t's index if that can answer queries on a board with t's walls, and otherwise nil.
func (t *terrain) indexFor(board chess.Board) *index.Index {
	if x := t.index.Load(); x != nil && x.IsReady() && !board.HasMen() {
		return x
	}
	return nil
}

func (t *terrain) knownRegions() []wave.Region {
	if regions := t.regions.Load(); regions != nil {
		return *regions
	}
	return nil
}

// separates reports whether a known region has q's start and not its target, so that there is no way.
func (t *terrain) separates(q *chess.Question) bool {
	return slices.ContainsFunc(t.knownRegions(), func(r wave.Region) bool {
		return r.Has(t.grid.Cell(q.From)) && !r.Has(t.grid.Cell(q.To))
	})
}

func (t *terrain) hasRoomForRegion() bool {
	known := t.knownRegions()
	var bytes int64
	for _, r := range known {
		bytes += r.Bytes()
	}
	return len(known) < mostRegions && bytes <= 8*(regionWords-1)*int64(t.grid.Tiles())
}

// addRegion keeps the region of q's start, unless another caller has
// meanwhile taken the room or shown q to have no way.
func (t *terrain) addRegion(region wave.Region, q *chess.Question) {
	t.addingRegion.Lock()
	defer t.addingRegion.Unlock()
	if t.hasRoomForRegion() && !t.separates(q) {
		more := append(slices.Clip(t.knownRegions()), region)
		t.regions.Store(&more)
	}
}
